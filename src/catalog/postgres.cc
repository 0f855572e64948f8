#include "catalog/postgres.h"

#include <condition_variable>
#include <mutex>
#include <semaphore>

#include "catalog/postgres/link.h"
#include "catalog/postgres/locks.h"

namespace varve::catalog {
namespace {

using postgres::Link;

constexpr ptrdiff_t kMostLinks = 16;

Error Busy() {
  return Refusal("busy", "The catalog was busy for a minute. Nothing was written.", "Try again.");
}

bool OnlyReads(std::string_view sql) {
  if (!sql.starts_with("WITH")) return sql.starts_with("SELECT");
  return !sql.contains("INSERT ") && !sql.contains("UPDATE ") && !sql.contains("DELETE ");
}

// What one process has of the server. Safe from several threads.
class Pool {
 public:
  explicit Pool(const postgres::Address& chosen) : address(chosen), locks(chosen) {}

  // It comes back when it is dropped.
  std::shared_ptr<Link> Borrow() {
    if (!room_.try_acquire_for(postgres::kLongestWait)) throw Busy();
    std::unique_ptr<Link> link;
    try {
      link = IdleOrNew();
    } catch (...) {
      room_.release();
      throw;
    }
    return {link.release(), [this](Link* used) {
              std::unique_ptr<Link> owned(used);
              const std::lock_guard lock(mutex_);
              if (owned->IsOpen() && !owned->IsInTransaction()) idle_.push_back(std::move(owned));
              room_.release();
            }};
  }

  const postgres::Address address;
  postgres::Locks locks;

  // Only one thread asks the server for the writer's turn. Waiting writers so leave the links to
  // readers, and a process that falls silent holds up the others once, not once for each thread.
  std::timed_mutex writer;

 private:
  std::unique_ptr<Link> IdleOrNew() {
    for (const std::lock_guard lock(mutex_); !idle_.empty();) {
      std::unique_ptr<Link> link = std::move(idle_.back());
      idle_.pop_back();
      if (link->IsOpen()) return link;
    }
    return std::make_unique<Link>(address, postgres::kLongestWait * 2);
  }

  std::counting_semaphore<kMostLinks> room_{kMostLinks};
  std::mutex mutex_;
  std::vector<std::unique_ptr<Link>> idle_;
};

struct SharedLock final : Lock {
  SharedLock(std::shared_ptr<Pool> its_pool, std::shared_ptr<Lock> taken)
      : pool(std::move(its_pool)), lock(std::move(taken)) {}

  bool IsStillHeld() override { return lock->IsStillHeld(); }

  std::shared_ptr<Pool> pool;
  std::shared_ptr<Lock> lock;
};

// Writers take turns, as they do in SQLite. Serializable transactions would let them overlap, but
// would have to be run again, and callers' work is not written to be.
class Postgres final : public Database {
 public:
  explicit Postgres(std::shared_ptr<Pool> pool) : pool_(std::move(pool)) {}

  std::vector<Row> Run(std::string_view sql, const std::vector<Value>& parameters) override {
    if (sql == "COMMIT" || sql == "ROLLBACK") {
      RollBack();  // It ends Catalog::ReadTogether, which has written nothing.
      return {};
    }
    CheckLocks();
    if (transaction_) return transaction_->Run(sql, parameters);
    std::vector<Row> rows;
    if (sql.starts_with("BEGIN")) {
      transaction_ = OnSoundLink([&](Link& link) { link.RunScript(std::string(sql)); });
    } else if (OnlyReads(sql)) {
      OnSoundLink([&](Link& link) { rows = link.Run(sql, parameters); });
    } else {
      Transact([&] { rows = transaction_->Run(sql, parameters); });
    }
    return rows;
  }

  void Transact(const std::function<void()>& work) override {
    const std::unique_lock turn(pool_->writer, postgres::kLongestWait);
    if (!turn) throw Busy();
    const std::string begin = fmt::format(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = "
        "'{}s'; SELECT pg_advisory_xact_lock({})",
        pool_->address.lease.count(), postgres::LockKey("''"));
    transaction_ = OnSoundLink([&](Link& link) { link.RunScript(begin); });
    try {
      CheckLocks();
      work();
      transaction_->Commit();
    } catch (...) {
      RollBack();
      throw;
    }
    transaction_.reset();
  }

  std::unique_ptr<Lock> TakeLock(const std::string& name, Lock::Wait wait) override {
    std::shared_ptr<Lock> lock = pool_->locks.Take(name, wait);
    if (!lock) return nullptr;
    // Whoever lost it may still be inside a transaction, which must end before this one reads.
    if (wait == Lock::Wait::kYes && !transaction_) Transact([] {});
    std::erase_if(taken_, std::mem_fn(&std::weak_ptr<Lock>::expired));
    taken_.push_back(lock);
    return std::make_unique<SharedLock>(pool_, std::move(lock));
  }

  Dialect dialect() const override { return Dialect::kPostgres; }

 private:
  // For what is safe to repeat. A link may have broken unnoticed since it was last used.
  std::shared_ptr<Link> OnSoundLink(const std::function<void(Link&)>& use) {
    for (bool may_repeat = true;; may_repeat = false) {
      std::shared_ptr<Link> link = pool_->Borrow();
      try {
        use(*link);
        return link;
      } catch (const Error&) {
        if (!may_repeat || link->IsOpen()) throw;
      }
    }
  }

  void RollBack() {
    const std::shared_ptr<Link> link = std::exchange(transaction_, nullptr);
    try {
      if (link && link->IsInTransaction()) link->RunScript("ROLLBACK");
    } catch (const Error&) {
      return;  // The link is closed, which undoes it too.
    }
  }

  void CheckLocks() const {
    for (const std::weak_ptr<Lock>& taken : taken_) {
      const std::shared_ptr<Lock> lock = taken.lock();
      if (!lock || lock->IsStillHeld()) continue;
      throw MachineFailure("lease_lost",
                           "This process was out of touch with the catalog, and has given up its "
                           "work, which another may have taken.",
                           "A server takes up its jobs and streams again. Repeat anything else.");
    }
  }

  std::shared_ptr<Pool> pool_;
  std::shared_ptr<Link> transaction_;  // Between transactions it keeps no link.
  std::vector<std::weak_ptr<Lock>> taken_;
};

}  // namespace

Catalog::Connect PostgresAt(std::string url, std::chrono::seconds lease) {
  auto pool = std::make_shared<Pool>(postgres::Address(std::move(url), lease));
  return [pool = std::move(pool)](bool create) -> std::unique_ptr<Database> {
    auto database = std::make_unique<Postgres>(pool);
    if (create || !database->Run("SELECT to_regclass('migrations')", {}).front().IsNull(0))
      return database;
    return nullptr;
  };
}

}  // namespace varve::catalog
