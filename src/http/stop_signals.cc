#include "http/stop_signals.h"

namespace varve::http {

StopSignals::StopSignals() {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGINT);
  sigaddset(&signals_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
}

StopSignals::~StopSignals() { Release(); }

void StopSignals::Wait() {
  int signal = 0;
  sigwait(&signals_, &signal);
  Release();
}

bool StopSignals::Arrived() {
  const timespec no_wait{};
  if (!arrived_ && sigtimedwait(&signals_, nullptr, &no_wait) > 0) Release();
  return arrived_;
}

void StopSignals::Release() {
  arrived_ = true;
  pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
}

}  // namespace varve::http
