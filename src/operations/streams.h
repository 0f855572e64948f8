// A server's care of feeds: it queues the syncs that are due, and follows each stream on a thread.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>

#include "operations/context.h"

namespace varve::operations {

constexpr std::string_view kSyncOperation = "feeds.sync";

// For one thread. Ending it stops them all.
class Streams {
 public:
  // Runs `work` on the calling thread as the server itself, and logs what it throws.
  using AsServer = std::function<void(const std::function<bool()>& abandoned,
                                      const std::function<void(const Context&)>& work)>;

  explicit Streams(AsServer as_server) : as_server_(std::move(as_server)) {}

  // Starts and stops what has to be.
  void Tend(const Context& context);

 private:
  struct Followed {
    std::string state;  // Of the feed when it was started.
    std::atomic<bool> has_ended = false;
    std::jthread thread;
  };

  void Start(const catalog::Entry& entry, std::string state);

  AsServer as_server_;
  std::map<std::string, Followed> followed_;  // By dataset.
};

}  // namespace varve::operations
