#include "engine/workers/channel.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "base/batch.h"
#include "base/error.h"
#include "base/limits.h"

namespace varve::engine {
namespace {

constexpr int kPatienceMilliseconds = 20;

struct Header {
  Says says;
  uint64_t bytes;
};

// Moves `bytes` past what one send or recv did. False if the other end has gone.
template <class Byte>
bool Advance(std::span<Byte>& bytes, ssize_t moved) {
  if (moved <= 0) return moved < 0 && (errno == EAGAIN || errno == EINTR);
  bytes = bytes.subspan(moved);
  return true;
}

}  // namespace

void CheckMessageSize(uint64_t bytes) {
  if (bytes <= limits::kWorkerMessageBytes) return;
  throw Refusal("query_too_large",
                fmt::format("One batch of the query's rows takes over {} MiB.",
                            limits::kWorkerMessageBytes / limits::kMiB),
                "Select fewer columns, or shorten long values with left().");
}

Channel::~Channel() { close(socket_); }

void Channel::Send(Says says, std::string_view body, const Patience& patience) const {
  CheckMessageSize(body.size());
  const Header header{.says = says, .bytes = body.size()};
  if (Write(std::as_bytes(std::span(&header, 1)), patience)) {
    Write(std::as_bytes(std::span(body)), patience);
  }
}

std::optional<Message> Channel::Receive(const Patience& patience) const {
  Header header{};
  if (!Read(std::as_writable_bytes(std::span(&header, 1)), patience)) return std::nullopt;
  CheckMessageSize(header.bytes);
  std::shared_ptr body = Check(arrow::AllocateBuffer(static_cast<int64_t>(header.bytes)));
  if (!Read({body->mutable_data_as<std::byte>(), header.bytes}, patience)) return std::nullopt;
  return Message{.says = header.says, .body = std::move(body)};
}

bool Channel::HangsUp(int milliseconds) const {
  pollfd watched{.fd = socket_, .events = POLLRDHUP};
  return TEMP_FAILURE_RETRY(poll(&watched, 1, milliseconds)) > 0;
}

bool Channel::Write(std::span<const std::byte> bytes, const Patience& patience) const {
  while (!bytes.empty()) {
    Await(POLLOUT, patience);
    const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (!Advance(bytes, sent)) return false;
  }
  return true;
}

bool Channel::Read(std::span<std::byte> bytes, const Patience& patience) const {
  while (!bytes.empty()) {
    Await(POLLIN, patience);
    if (!Advance(bytes, recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT))) return false;
  }
  return true;
}

void Channel::Await(short event, const Patience& patience) const {
  if (patience) patience();
  pollfd watched{.fd = socket_, .events = event};
  poll(&watched, 1, patience ? kPatienceMilliseconds : -1);
}

}  // namespace varve::engine
