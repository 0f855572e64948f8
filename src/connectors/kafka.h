// Reads a Kafka topic from given offsets. It joins no group, and commits nothing to the broker.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/endpoint.h"

namespace varve::connectors {

struct Message {
  int32_t partition = 0;
  int64_t offset = 0;
  std::optional<std::string_view> key;
  std::optional<std::string_view> value;  // Nothing in a tombstone.
};

// By partition, the offset of the next message.
using Offsets = std::map<int32_t, int64_t>;

// For one thread at a time. It sees only committed messages.
class TopicReader {
 public:
  // A partition that is not in `from` is read from its start. With `skips_lost`, so is one whose
  // next messages have been deleted by now.
  TopicReader(const Endpoint& endpoint, const std::string& topic, const std::string& id,
              Offsets from, bool skips_lost);
  ~TopicReader();

  // Asks where each partition ends now, and starts on any new one.
  void MarkEnd();

  // How many offsets lie between here and that mark.
  int64_t Behind() const;

  // Visits up to `most` messages. Refuses with `offsets_lost` if the next ones have been deleted.
  void Poll(size_t most, std::chrono::milliseconds patience,
            const std::function<void(const Message&)>& visit);

  // Differs once the topic has been made anew; empty if the brokers give none.
  const std::string& id() const;
  const Offsets& offsets() const;

 private:
  class Consumer;
  std::unique_ptr<Consumer> consumer_;
};

// By name, without Kafka's own.
std::vector<std::string> ListTopics(const Endpoint& endpoint);

}  // namespace varve::connectors
