// The open connections, each with a thread of its own. An idle one costs a sleeping thread, and so
// never keeps another waiting.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>

namespace varve::http {

class Connections {
 public:
  explicit Connections(size_t most);
  Connections(const Connections&) = delete;
  Connections& operator=(const Connections&) = delete;
  ~Connections();

  // Calls `serve` on a new thread, then closes the socket. With no room, it closes it at once.
  void Start(int socket, std::function<void()> serve);

  // Whether bytes came before `patience` ran out and before Close was called.
  bool AwaitBytes(int socket, std::chrono::milliseconds patience) const;

  // Wakes the idle ones, gives the others `grace` to finish, cuts off the rest, and waits for
  // every thread.
  void Close(std::chrono::seconds grace);

 private:
  void Finish(int socket);

  const size_t most_;
  const int closing_;  // An eventfd, readable once Close is called.
  std::mutex mutex_;
  std::condition_variable finished_;
  std::set<int> sockets_;
};

// Whether the other end has closed.
bool HasHungUp(int socket);

// Stops sending, and for a few seconds throws away what still comes. Closing with unread bytes
// would reset the connection, and the client might lose the refusal that was just sent.
void Linger(int socket);

// Makes closing the socket reset the connection.
void BreakOff(int socket);

}  // namespace varve::http
