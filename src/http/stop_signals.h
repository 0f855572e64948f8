// SIGINT and SIGTERM as something to ask about, so that the program can end in good order.
#pragma once

#include <csignal>

namespace varve::http {

// While it lives they are held back, in this thread and in those that it starts. After the first
// has been seen, a second ends the program at once.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  void Wait();
  bool Arrived();

 private:
  void Release();

  sigset_t signals_{};
  bool arrived_ = false;
};

}  // namespace varve::http
