#include "mcp/stdio.h"

#include <fmt/format.h>

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "base/text.h"
#include "mcp/protocol.h"

namespace varve::mcp {
namespace {

constexpr size_t kWaitingMessages = 64;  // Past this, no more is read for a while.
constexpr size_t kOpenQuestions = 64;    // Past this, the oldest is forgotten.

// Keeps one byte more than a message may have, and passes over the rest.
bool ReadLine(std::string& line) {
  line.clear();
  for (int byte = 0; (byte = getchar_unlocked()) != '\n';) {  // NOLINT(concurrency-mt-unsafe)
    if (byte == EOF) return !line.empty();
    if (line.size() <= kMessageBytes) line += static_cast<char>(byte);
  }
  return true;
}

class Conversation {
 public:
  Conversation(const Responder& respond, const std::function<void(std::string_view)>& write)
      : respond_(respond), write_(write) {}

  void Hear(const std::string& line) {
    if (line.size() > kMessageBytes) {
      return Send(FaultMessage({}, Fault::kBadRequest,
                               fmt::format("A message has at most {} MiB.", kMessageBytes >> 20U)));
    }
    Json message;
    try {
      message = Json::Parse(line, "The message");
    } catch (const Error& error) {
      return Send(FaultMessage({}, Fault::kNotJson, error.message));
    }
    const std::string& method = message["method"].text();
    if (method == "ping" && !message["id"].is_null() && VersionIn(message).is_null()) {
      return Send(
          Json::Object({{"jsonrpc", "2.0"}, {"id", message["id"]}, {"result", Json::Object()}}));
    }
    if (method == "notifications/cancelled") return Cancel(message["params"]["requestId"]);
    std::unique_lock lock(mutex_);
    if (method.empty()) TakeReply(message);
    changed_.wait(lock, [&] { return waiting_.size() < kWaitingMessages; });
    waiting_.push_back(std::move(message));
    changed_.notify_all();
  }

  // Once told to stop, it still answers those that wait.
  void Work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
      const Json request = std::move(waiting_.front());
      waiting_.pop_front();
      running_id_ = request["id"];
      cancelled_ = false;
      changed_.notify_all();
      lock.unlock();
      if (request["method"].text() == "initialize")
        capabilities_ = request["params"]["capabilities"];
      Json response = ResponseTo(request);
      lock.lock();
      if (cancelled_) continue;
      if (VersionIn(request).is_null() && !response["result"]["inputRequests"].is_null())
        response = Ask(request, response["result"]);
      Send(response);
    }
  }

 private:
  struct Asked {
    Json request;  // With its `requestState`.
    std::string key;
  };

  Json ResponseTo(const Json& request) {
    try {
      return respond_(request, capabilities_, [this] { return cancelled_.load(); });
    } catch (const std::exception&) {
      const Error error = operations::CurrentError();
      if (request["id"].is_null()) return {};
      return FaultMessage(request["id"], Fault::kInternal, error.message + " " + error.hint);
    }
  }

  static void SetParam(Json& request, std::string_view name, Json value) {
    Json params = request["params"];
    params.Set(name, std::move(value));
    request.Set("params", std::move(params));
  }

  Json Ask(Json request, const Json& result) {
    auto [key, question] = result["inputRequests"].members().front();
    SetParam(request, "requestState", result["requestState"]);
    if (asked_.size() == kOpenQuestions) asked_.erase(asked_.begin());
    asked_[++questions_] = {std::move(request), key};
    question.Set("jsonrpc", "2.0");
    question.Set("id", questions_);
    return question;
  }

  // Turns the reply to a question into the call that raised it. An error is no answer.
  void TakeReply(Json& message) {
    const auto asked = asked_.extract(ParseInt(message["id"].text()).value_or(0));
    if (asked.empty()) return;
    const Json reply =
        message["result"].is_null() ? Json::Object({{"action", "cancel"}}) : message["result"];
    message = asked.mapped().request;
    SetParam(message, "inputResponses", Json::Object({{asked.mapped().key, reply}}));
  }

  void Cancel(const Json& id) {
    if (id.is_null()) return;
    const std::lock_guard lock(mutex_);
    if (id == running_id_) cancelled_ = true;
    std::erase_if(waiting_, [&](const Json& request) { return request["id"] == id; });
    std::erase_if(asked_, [&](const auto& each) { return each.second.request["id"] == id; });
  }

  void Send(const Json& message) {
    if (message.is_null()) return;
    const std::lock_guard lock(writing_);
    try {
      write_(message.Dump() + "\n");
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nobody is left to tell.
    }
  }

  const Responder& respond_;
  const std::function<void(std::string_view)>& write_;
  std::mutex writing_;
  Json capabilities_;  // The worker's alone.
  std::atomic<bool> cancelled_ = false;

  std::mutex mutex_;  // Guards all that follow.
  std::condition_variable_any changed_;
  std::deque<Json> waiting_;
  Json running_id_;
  std::map<int64_t, Asked> asked_;
  int64_t questions_ = 0;
};

}  // namespace

void ServeStandardInput(const Responder& respond,
                        const std::function<void(std::string_view)>& write) {
  Conversation conversation(respond, write);
  const std::jthread worker([&](const std::stop_token& stop) { conversation.Work(stop); });
  for (std::string line; ReadLine(line);) {
    if (!Trim(line).empty()) conversation.Hear(line);
  }
}

}  // namespace varve::mcp
