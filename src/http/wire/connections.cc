#include "http/wire/connections.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <thread>

#include "base/error.h"
#include "base/limits.h"

namespace varve::http {
namespace {

constexpr std::chrono::seconds kLongestLinger{10};
constexpr int kLingerSilenceMilliseconds = 2'000;

// The usual limit of 1,024 open files is less than the connections allowed.
void AllowManyFiles() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

Connections::Connections(size_t most) : most_(most), closing_(eventfd(0, EFD_CLOEXEC)) {
  if (closing_ < 0) throw SystemFailure("start the server", errno);
  AllowManyFiles();
}

Connections::~Connections() {
  Close({});
  close(closing_);
}

void Connections::Start(int socket, std::function<void()> serve) {
  {
    const std::scoped_lock lock(mutex_);
    if (sockets_.size() >= most_) return static_cast<void>(close(socket));
    sockets_.insert(socket);
  }
  try {
    std::thread([this, socket, serve = std::move(serve)] {
      serve();
      Finish(socket);
    }).detach();
  } catch (const std::system_error&) {
    Finish(socket);
  }
}

void Connections::Finish(int socket) {
  const std::scoped_lock lock(mutex_);
  sockets_.erase(socket);
  close(socket);
  finished_.notify_all();
}

bool Connections::AwaitBytes(int socket, std::chrono::milliseconds patience) const {
  std::array<pollfd, 2> watched{{{socket, POLLIN, 0}, {closing_, POLLIN, 0}}};
  while (poll(watched.data(), watched.size(), static_cast<int>(patience.count())) < 0) {
    if (errno != EINTR) return false;
  }
  return watched[0].revents != 0 && watched[1].revents == 0;
}

void Connections::Close(std::chrono::seconds grace) {
  eventfd_write(closing_, 1);
  std::unique_lock lock(mutex_);
  const auto all_finished = [this] { return sockets_.empty(); };
  finished_.wait_for(lock, grace, all_finished);
  for (const int socket : sockets_) shutdown(socket, SHUT_RDWR);
  finished_.wait(lock, all_finished);
}

bool HasHungUp(int socket) {
  pollfd watched{socket, POLLRDHUP, 0};
  return poll(&watched, 1, 0) > 0;
}

void Linger(int socket) {
  shutdown(socket, SHUT_WR);
  const auto deadline = std::chrono::steady_clock::now() + kLongestLinger;
  std::array<char, 64 * limits::kKiB> discarded;
  pollfd watched{socket, POLLIN, 0};
  while (std::chrono::steady_clock::now() < deadline &&
         poll(&watched, 1, kLingerSilenceMilliseconds) > 0 &&
         recv(socket, discarded.data(), discarded.size(), 0) > 0) {
  }
}

void BreakOff(int socket) {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof(at_once));
}

}  // namespace varve::http
