#include "catalog/postgres/locks.h"

#include <fmt/format.h>

namespace varve::catalog::postgres {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr milliseconds kLongestPause{50};
constexpr int kRenewalsPerLease = 5;

}  // namespace

std::string LockKey(std::string_view name) {
  return fmt::format("hashtextextended(concat('varve/', current_schema(), '/', {}), 0)", name);
}

class Locks::Held final : public Lock {
 public:
  Held(Locks& locks, std::string name)
      : locks_(locks), name_(std::move(name)), session_(locks.session_) {}
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() override { locks_.Release(name_, session_); }

  bool IsStillHeld() override { return locks_.IsAlive(session_); }

 private:
  Locks& locks_;
  std::string name_;
  uint64_t session_;
};

std::unique_ptr<Lock> Locks::Take(const std::string& name, Lock::Wait wait) {
  if (wait == Lock::Wait::kNo) return TryToTake(name);
  // Whoever is next holds this, so that a busy process cannot take the lock back again and again.
  const std::unique_ptr<Lock> next_in_line = Await(name + "/next");
  return Await(name);
}

std::unique_ptr<Lock> Locks::TryToTake(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (taken_.contains(name)) return nullptr;
  if (link_ && !link_->IsOpen()) EndSession();
  if (Ask(fmt::format("SELECT pg_try_advisory_lock({})", LockKey("$1")), {name}) == 0)
    return nullptr;
  if (!keeper_.joinable()) keeper_ = std::jthread(std::bind_front(&Locks::KeepAlive, this));
  taken_.insert(name);
  return std::make_unique<Held>(*this, name);
}

// A wait in the server would keep the session from everything else.
std::unique_ptr<Lock> Locks::Await(const std::string& name) {
  for (milliseconds pause{1};; pause = std::min(2 * pause, kLongestPause)) {
    if (std::unique_ptr<Lock> taken = TryToTake(name)) return taken;
    std::unique_lock lock(mutex_);
    if (taken_.contains(name)) {
      released_.wait(lock, [&] { return !taken_.contains(name); });
    } else {
      lock.unlock();
      std::this_thread::sleep_for(pause);
    }
  }
}

void Locks::Release(const std::string& name, uint64_t session) {
  const std::lock_guard lock(mutex_);
  taken_.erase(name);
  released_.notify_all();
  try {
    if (session == session_)
      Ask(fmt::format("SELECT pg_advisory_unlock({})", LockKey("$1")), {name});
  } catch (const std::exception&) {
    return;  // It has gone with the session.
  }
}

bool Locks::IsAlive(uint64_t session) {
  const auto is_safe = [&] { return steady_clock::now() < safe_until_.load(); };
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock && is_safe()) return session == session_;
  if (!lock) lock.lock();
  if (link_ && !link_->IsOpen()) EndSession();
  if (!is_safe()) Renew();
  return session == session_;
}

void Locks::KeepAlive(const std::stop_token& stop) {
  const milliseconds pause = milliseconds(address_.lease) / kRenewalsPerLease;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex_);
  while (!stopped.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); })) Renew();
}

int64_t Locks::Ask(std::string_view sql, const std::vector<Value>& parameters) {
  try {
    if (!link_) {
      link_.emplace(address_, address_.lease);
      link_->RunScript(fmt::format("SET idle_session_timeout = '{}s'", address_.lease.count()));
    }
    // The server starts counting later than this, so it never ends the session sooner.
    const steady_clock::time_point asked_at = steady_clock::now();
    const int64_t answer = link_->Run(sql, parameters).front().Integer(0);
    safe_until_ = asked_at + address_.lease;
    return answer;
  } catch (...) {
    EndSession();
    throw;
  }
}

void Locks::Renew() {
  try {
    if (link_) Ask("SELECT 1", {});
  } catch (const std::exception&) {
    return;  // Each holder finds out when it next looks.
  }
}

void Locks::EndSession() {
  ++session_;
  link_.reset();
}

}  // namespace varve::catalog::postgres
