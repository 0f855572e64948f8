#include "connectors/kafka.h"

#include <fmt/format.h>
#include <librdkafka/rdkafka.h>
#include <sys/socket.h>

#include <array>
#include <atomic>
#include <cerrno>

#include "base/text.h"
#include "net/trust.h"

namespace varve::connectors {
namespace {

constexpr int kAttempts = 10;
constexpr int kAttemptMilliseconds = 1'000;

template <class T, auto kDestroy>
using Owned = std::unique_ptr<T, decltype([](T* owned) { kDestroy(owned); })>;
using Metadata = Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy>;

std::map<std::string, std::string> SettingsFor(const Endpoint& endpoint) {
  const Location& location = endpoint.location;
  std::vector<std::string> servers;
  servers.reserve(location.servers.size());
  for (const auto& [host, port] : location.servers) {
    servers.push_back(fmt::format("{}:{}", host.contains(':') ? "[" + host + "]" : host, port));
  }
  const std::string tls =
      location.Option("tls", location.options.contains("ca_file") ? "true" : "false");
  const std::string mechanism = Lower(location.Option("mechanism", "plain"));
  static const std::map<std::string, std::string> mechanisms = {
      {"plain", "PLAIN"}, {"scram-sha-256", "SCRAM-SHA-256"}, {"scram-sha-512", "SCRAM-SHA-512"}};
  if ((tls != "true" && tls != "false") || !mechanisms.contains(mechanism)) {
    throw Refusal("bad_location", "The address has an unknown tls or mechanism.",
                  "tls is true or false, and mechanism is PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.");
  }
  std::map<std::string, std::string> settings = {
      {"bootstrap.servers", Join(servers, ",")},
      {"client.id", "varve"},
      {"security.protocol", fmt::format("{}{}", location.user.empty() ? "" : "sasl_",
                                        tls == "true" ? "ssl" : "plaintext")},
      {"enable.auto.commit", "false"},
      {"enable.auto.offset.store", "false"},
      {"auto.commit.enable", "false"},
      {"enable.partition.eof", "true"},
      {"enable.metrics.push", "false"},
      {"auto.offset.reset", "error"},
      {"isolation.level", "read_committed"},
      {"fetch.wait.max.ms", "100"},  // Asking for the end waits behind a fetch.
      {"fetch.queue.backoff.ms", "10"},
      {"queued.max.messages.kbytes", "32768"}};
  if (tls == "true")
    settings["ssl.ca.location"] = location.Option("ca_file", net::TrustedCertificates());
  if (!location.user.empty()) {
    settings["sasl.mechanism"] = mechanisms.at(mechanism);
    settings["sasl.username"] = location.user;
    settings["sasl.password"] = endpoint.secrets.password;
  }
  return settings;
}

class Client {
 public:
  explicit Client(Endpoint endpoint) : endpoint_(std::move(endpoint)) {
    std::array<char, 512> why{};
    Owned<rd_kafka_conf_t, rd_kafka_conf_destroy> settings(rd_kafka_conf_new());
    for (const auto& [name, value] : SettingsFor(endpoint_)) {
      if (rd_kafka_conf_set(settings.get(), name.c_str(), value.c_str(), why.data(), why.size()) !=
          RD_KAFKA_CONF_OK) {
        throw endpoint_.Unreachable(why.data());
      }
    }
    rd_kafka_conf_set_opaque(settings.get(), this);
    rd_kafka_conf_set_connect_cb(settings.get(), Connect);
    rd_kafka_conf_set_error_cb(settings.get(), NoteError);
    rd_kafka_conf_set_log_cb(settings.get(),
                             [](const rd_kafka_t*, int, const char*, const char*) {});
    client_.reset(rd_kafka_new(RD_KAFKA_CONSUMER, settings.get(), why.data(), why.size()));
    if (!client_) throw endpoint_.Unreachable(why.data());
    std::ignore = settings.release();
  }

  rd_kafka_t* get() const { return client_.get(); }
  const Endpoint& endpoint() const { return endpoint_; }

  void Insist(const std::function<rd_kafka_resp_err_t()>& ask) {
    for (int attempt = 1;; ++attempt) {
      endpoint_.StopIfAbandoned();
      last_error_.clear();
      const rd_kafka_resp_err_t failure = ask();
      while (rd_kafka_poll(get(), 0) > 0) {
      }
      if (failure == RD_KAFKA_RESP_ERR_NO_ERROR) return;
      if (was_barred_)
        throw endpoint_.reach.Refuse("A broker of " + endpoint_.location.server().host);
      if (attempt == kAttempts || was_turned_away_)
        throw endpoint_.Unreachable(last_error_.empty() ? rd_kafka_err2str(failure) : last_error_);
      if (failure != RD_KAFKA_RESP_ERR__TIMED_OUT && failure != RD_KAFKA_RESP_ERR__TRANSPORT)
        rd_kafka_poll(get(), kAttemptMilliseconds / 2);
    }
  }

  // Of all topics, if none is given.
  Metadata MetadataOf(rd_kafka_topic_t* topic) {
    const rd_kafka_metadata_t* metadata = nullptr;
    Insist([&] {
      return rd_kafka_metadata(get(), topic == nullptr ? 1 : 0, topic, &metadata,
                               kAttemptMilliseconds);
    });
    return Metadata(metadata);
  }

 private:
  // Brokers name each other, so every address is checked as it is connected to.
  static int Connect(int socket, const sockaddr* address, int size, const char* id, void* self) {
    auto& client = *static_cast<Client*>(self);
    const std::string_view name = id;
    if (!client.endpoint_.reach.Permits(name.substr(0, name.rfind(':')),
                                        net::AddressText(*address))) {
      client.was_barred_ = true;
      return EACCES;
    }
    return connect(socket, address, size) == 0 || errno == EINPROGRESS ? 0 : errno;
  }

  static void NoteError(rd_kafka_t*, int failure, const char* why, void* self) {
    auto& client = *static_cast<Client*>(self);
    if (failure != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) client.last_error_ = why;
    client.was_turned_away_ |=
        failure == RD_KAFKA_RESP_ERR__AUTHENTICATION || failure == RD_KAFKA_RESP_ERR__SSL;
  }

  Endpoint endpoint_;
  std::atomic<bool> was_barred_ = false;
  bool was_turned_away_ = false;
  std::string last_error_;
  Owned<rd_kafka_t, rd_kafka_destroy> client_;
};

std::optional<std::string_view> BytesAt(const void* data, size_t size) {
  if (data == nullptr) return std::nullopt;
  return std::string_view(static_cast<const char*>(data), size);
}

}  // namespace

class TopicReader::Consumer {
 public:
  Consumer(const Endpoint& endpoint, const std::string& name, Offsets from, bool skips_lost)
      : next(std::move(from)),
        skips_lost_(skips_lost),
        name_(name),
        client_(endpoint),
        topic_(rd_kafka_topic_new(client_.get(), name.c_str(), nullptr)),
        queue_(rd_kafka_queue_new(client_.get())) {
    if (!topic_) throw endpoint.Refused("that is no topic's name", "Check --topic.");
  }

  ~Consumer() {
    for (const auto& [partition, end] : ends) rd_kafka_consume_stop(topic_.get(), partition);
  }

  std::string TopicId() {
    client_.MetadataOf(topic_.get());
    std::string text;
    client_.Insist([&] {
      const char* name = name_.c_str();
      const Owned<rd_kafka_TopicCollection_t, rd_kafka_TopicCollection_destroy> topics(
          rd_kafka_TopicCollection_of_topic_names(&name, 1));
      const Owned<rd_kafka_queue_t, rd_kafka_queue_destroy> answers(
          rd_kafka_queue_new(client_.get()));
      rd_kafka_DescribeTopics(client_.get(), topics.get(), nullptr, answers.get());
      const Owned<rd_kafka_event_t, rd_kafka_event_destroy> answer(
          rd_kafka_queue_poll(answers.get(), 2 * kAttemptMilliseconds));
      if (!answer) return RD_KAFKA_RESP_ERR__TIMED_OUT;
      if (rd_kafka_event_error(answer.get()) != RD_KAFKA_RESP_ERR_NO_ERROR)
        return rd_kafka_event_error(answer.get());
      size_t count = 0;
      const auto* const* found = rd_kafka_DescribeTopics_result_topics(
          rd_kafka_event_DescribeTopics_result(answer.get()), &count);
      const rd_kafka_Uuid_t* uuid =
          count == 1 && rd_kafka_TopicDescription_error(found[0]) == nullptr
              ? rd_kafka_TopicDescription_topic_id(found[0])
              : nullptr;
      if (uuid != nullptr && rd_kafka_Uuid_most_significant_bits(uuid) != 0)
        text = rd_kafka_Uuid_base64str(uuid);
      return RD_KAFKA_RESP_ERR_NO_ERROR;
    });
    return text;
  }

  void CheckIdentity(const std::string& expected) {
    id = TopicId();
    if (expected.empty() || id.empty() || id == expected) return;
    if (!skips_lost_) throw OffsetsLost(0);
    next.clear();
  }

  void MarkEnd() {
    const Metadata metadata = client_.MetadataOf(topic_.get());
    const rd_kafka_metadata_topic_t& topic = metadata->topics[0];
    if (topic.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      throw client_.endpoint().Refused(
          fmt::format("the topic {}: {}", name_, rd_kafka_err2str(topic.err)),
          "Check the topic's name, and that the connection's user may read it.");
    }
    const Offsets lasts = OffsetsAt(RD_KAFKA_OFFSET_END, topic.partition_cnt);
    if (lasts.size() > ends.size()) {
      for (const auto& [partition, first] :
           OffsetsAt(RD_KAFKA_OFFSET_BEGINNING, topic.partition_cnt)) {
        if (!ends.contains(partition)) Start(partition, first);
      }
    }
    for (const auto& [partition, end] : lasts) ends[partition] = end;
  }

  void Poll(size_t most, std::chrono::milliseconds patience,
            const std::function<void(const Message&)>& visit) {
    client_.endpoint().StopIfAbandoned();
    std::vector<rd_kafka_message_t*> taken(most);
    taken.resize(std::max<ssize_t>(
        0, rd_kafka_consume_batch_queue(queue_.get(), static_cast<int>(patience.count()),
                                        taken.data(), most)));
    const std::vector<Owned<rd_kafka_message_t, rd_kafka_message_destroy>> messages(taken.begin(),
                                                                                    taken.end());
    for (const auto& message : messages) {
      if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
        visit({message->partition, message->offset, BytesAt(message->key, message->key_len),
               BytesAt(message->payload, message->len)});
        next[message->partition] = message->offset + 1;
      } else if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
        // The markers of transactions take up offsets too.
        next[message->partition] = std::max(next[message->partition], message->offset);
      } else if (message->err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
        throw OffsetsLost(message->partition);
      } else {
        throw client_.endpoint().Unreachable(rd_kafka_message_errstr(message.get()));
      }
    }
  }

  std::string id;
  Offsets next;
  Offsets ends;

 private:
  Offsets OffsetsAt(int64_t moment, int32_t partitions) {
    Offsets offsets;
    client_.Insist([&] {
      const Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy> list(
          rd_kafka_topic_partition_list_new(partitions));
      for (int32_t i = 0; i < partitions; ++i)
        rd_kafka_topic_partition_list_add(list.get(), name_.c_str(), i)->offset = moment;
      rd_kafka_resp_err_t failure =
          rd_kafka_offsets_for_times(client_.get(), list.get(), kAttemptMilliseconds);
      for (const rd_kafka_topic_partition_t& each : std::span(list->elems, list->cnt)) {
        if (failure == RD_KAFKA_RESP_ERR_NO_ERROR) failure = each.err;
        offsets[each.partition] = each.offset;
      }
      return failure;
    });
    return offsets;
  }

  void Start(int32_t partition, int64_t first) {
    int64_t& from = next.try_emplace(partition, first).first->second;
    if (from < first && !skips_lost_) throw OffsetsLost(partition);
    from = std::max(from, first);
    if (rd_kafka_consume_start_queue(topic_.get(), partition, from, queue_.get()) != 0) {
      throw client_.endpoint().Unreachable(rd_kafka_err2str(rd_kafka_last_error()));
    }
    ends[partition] = from;
  }

  Error OffsetsLost(int32_t partition) {
    return Refusal("offsets_lost",
                   fmt::format("Partition {} of {} no longer has offset {}: messages expired "
                               "unread, or the topic was made anew.",
                               partition, name_, next[partition]),
                   "Give the feed --skip-lost to go on from the oldest that is left, or replace "
                   "all rows with `varve feeds reset`.");
  }

  bool skips_lost_;
  std::string name_;
  Client client_;
  Owned<rd_kafka_topic_t, rd_kafka_topic_destroy> topic_;
  Owned<rd_kafka_queue_t, rd_kafka_queue_destroy> queue_;
};

TopicReader::TopicReader(const Endpoint& endpoint, const std::string& topic, const std::string& id,
                         Offsets from, bool skips_lost)
    : consumer_(std::make_unique<Consumer>(endpoint, topic, std::move(from), skips_lost)) {
  consumer_->CheckIdentity(id);
}

TopicReader::~TopicReader() = default;

void TopicReader::MarkEnd() { consumer_->MarkEnd(); }

int64_t TopicReader::Behind() const {
  int64_t behind = 0;
  for (const auto& [partition, end] : consumer_->ends)
    behind += std::max<int64_t>(0, end - consumer_->next.at(partition));
  return behind;
}

void TopicReader::Poll(size_t most, std::chrono::milliseconds patience,
                       const std::function<void(const Message&)>& visit) {
  consumer_->Poll(most, patience, visit);
}

const std::string& TopicReader::id() const { return consumer_->id; }
const Offsets& TopicReader::offsets() const { return consumer_->next; }

std::vector<std::string> ListTopics(const Endpoint& endpoint) {
  Client client(endpoint);
  const Metadata metadata = client.MetadataOf(nullptr);
  std::vector<std::string> names;
  for (const rd_kafka_metadata_topic_t& topic : std::span(metadata->topics, metadata->topic_cnt)) {
    if (!std::string_view(topic.topic).starts_with("__")) names.emplace_back(topic.topic);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace varve::connectors
