// Whole messages over the socket between the pool and one worker.
#pragma once

#include <arrow/buffer.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace varve::engine {

// The pool speaks first, and the worker only replies. So a worker does no work that nobody waits
// for, and a reader may stop between any two batches. A SELECT is one step, and an edit any number.
enum class Says : uint64_t {
  // The pool:
  kSetup,      // Once, first. Has no reply.
  kStatement,  // The reply is kStep, kDone or kFailed.
  kNext,       // The reply is kBatch, kNoMoreRows or kFailed.
  kEndStep,    // The reply is as to kStatement.

  // The worker:
  kStep,
  kBatch,
  kNoMoreRows,
  kDone,
  kFailed,  // Ends the statement, as kDone does.
};

struct Message {
  Says says;
  std::shared_ptr<arrow::Buffer> body;
};

// Called often while a channel is in use. It throws to give up, which spoils the channel.
using Patience = std::function<void()>;

// Either way, a body over limits::kWorkerMessageBytes is refused with `query_too_large`.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  // If the other end has gone, it is the next Receive that tells, by giving nothing.
  void Send(Says says, std::string_view body = {}, const Patience& patience = {}) const;
  std::optional<Message> Receive(const Patience& patience = {}) const;

  // Whether the other end has gone, or goes within this time. -1 waits for ever.
  bool HangsUp(int milliseconds) const;

 private:
  bool Write(std::span<const std::byte> bytes, const Patience& patience) const;
  bool Read(std::span<std::byte> bytes, const Patience& patience) const;
  void Await(short event, const Patience& patience) const;

  int socket_;
};

void CheckMessageSize(uint64_t bytes);

}  // namespace varve::engine
