// One process's locks, as advisory locks of one PostgreSQL session. That session is its lease: a
// thread keeps it alive, and the server ends it when the process dies or has been silent too long.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "catalog/postgres/link.h"

namespace varve::catalog::postgres {

// SQL for a lock's number, from SQL for its name. Workspaces in other schemas have other numbers.
std::string LockKey(std::string_view name);

// Safe from several threads. It must outlive its locks.
class Locks {
 public:
  explicit Locks(Address address) : address_(std::move(address)) {}

  std::unique_ptr<Lock> Take(const std::string& name, Lock::Wait wait);

 private:
  class Held;

  std::unique_ptr<Lock> TryToTake(const std::string& name);
  std::unique_ptr<Lock> Await(const std::string& name);
  void Release(const std::string& name, uint64_t session);
  bool IsAlive(uint64_t session);
  void KeepAlive(const std::stop_token& stop);

  // These need the mutex. Any failure ends the session.
  int64_t Ask(std::string_view sql, const std::vector<Value>& parameters);
  void Renew();
  void EndSession();

  const Address address_;
  std::mutex mutex_;
  std::condition_variable_any released_;
  std::optional<Link> link_;
  std::set<std::string> taken_;        // A session would be given a lock that it already has.
  std::atomic<uint64_t> session_ = 0;  // Counts those that have ended.
  std::atomic<std::chrono::steady_clock::time_point> safe_until_;
  std::jthread keeper_;
};

}  // namespace varve::catalog::postgres
