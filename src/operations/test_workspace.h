// A workspace for tests, whose clock can be set and whose storage and catalog calls can be watched.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "catalog/sqlite.h"
#include "operations/perform.h"
#include "operations/table.h"
#include "storage/folder_storage.h"

namespace varve::operations {

enum class Step { kRead, kWrite, kCommit };

// Is given each call to make. It may throw instead of making it, or after.
using Interceptor = std::function<void(Step, const std::function<void()>& call)>;

template <class Action>
auto Intercepted(const Interceptor& interceptor, Step kind, Action action) {
  if constexpr (std::is_void_v<decltype(action())>) {
    interceptor(kind, action);
  } else {
    decltype(action()) result{};
    interceptor(kind, [&] { result = action(); });
    return result;
  }
}

class WatchedStorage : public storage::FolderStorage {
 public:
  WatchedStorage(const std::filesystem::path& root, const Interceptor& interceptor)
      : FolderStorage(root), plain_(root), interceptor_(interceptor) {}

  bool Exists(std::string_view key) override {
    return Intercepted(interceptor_, Step::kRead, [&] { return plain_.Exists(key); });
  }
  std::optional<std::string> Read(std::string_view key) override {
    return Intercepted(interceptor_, Step::kRead, [&] { return plain_.Read(key); });
  }
  std::shared_ptr<arrow::io::RandomAccessFile> Open(std::string_view key) override {
    return Intercepted(interceptor_, Step::kRead, [&] { return plain_.Open(key); });
  }
  std::vector<storage::Object> List(std::string_view folder) override {
    return Intercepted(interceptor_, Step::kRead, [&] { return plain_.List(folder); });
  }
  void Put(std::string_view key, std::string_view bytes) override {
    Intercepted(interceptor_, Step::kWrite, [&] { plain_.Put(key, bytes); });
  }
  void Remove(std::string_view key) override {
    Intercepted(interceptor_, Step::kWrite, [&] { plain_.Remove(key); });
  }
  void RemoveFolder(std::string_view folder) override {
    Intercepted(interceptor_, Step::kWrite, [&] { plain_.RemoveFolder(folder); });
  }

  // A failure after the call is one that Storage reports as an unknown outcome.
  storage::PutOutcome PutIfAbsent(std::string_view key, std::string_view bytes) override {
    std::optional<storage::PutOutcome> outcome;
    try {
      interceptor_(Step::kCommit, [&] { outcome = plain_.PutIfAbsent(key, bytes); });
    } catch (const Error&) {
      if (outcome) return storage::PutOutcome::kUnknown;
      throw;
    }
    return *outcome;
  }

 private:
  FolderStorage plain_;
  const Interceptor& interceptor_;
};

class WatchedDatabase : public catalog::Database {
 public:
  WatchedDatabase(const std::filesystem::path& file, const Interceptor& interceptor)
      : plain_(catalog::OpenSqlite(file)), interceptor_(interceptor) {}

  std::vector<catalog::Row> Run(std::string_view sql,
                                const std::vector<catalog::Value>& parameters) override {
    return Intercepted(interceptor_, sql.starts_with("SELECT") ? Step::kRead : Step::kWrite,
                       [&] { return plain_->Run(sql, parameters); });
  }
  void Transact(const std::function<void()>& work) override {
    Intercepted(interceptor_, Step::kWrite, [&] { plain_->Transact(work); });
  }
  std::unique_ptr<catalog::Lock> TakeLock(const std::string& name,
                                          catalog::Lock::Wait wait) override {
    return plain_->TakeLock(name, wait);
  }
  catalog::Dialect dialect() const override { return plain_->dialect(); }

 private:
  std::unique_ptr<Database> plain_;
  const Interceptor& interceptor_;
};

class TestWorkspace {
 public:
  explicit TestWorkspace(const std::filesystem::path& folder)
      : storage_(folder, interceptor),
        shared_(folder, {.cache_mb = 0}),
        connection_(
            storage_,
            [this, folder](bool) {
              return std::make_unique<WatchedDatabase>(folder / "catalog.db", interceptor);
            },
            shared_, engine::InProcess(), [this] { return Instant{SystemTime().micros + ahead}; }) {
  }

  Connection& connection() { return connection_; }
  Shared& shared() { return shared_; }

  // Runs an operation, known by its command or else its name, on a request given as JSON.
  Json Run(std::string_view command, std::string_view request) {
    static const std::vector<Operation> table = AllOperations();
    const auto found = std::ranges::find(
        table, command, [](const Operation& entry) { return entry.description.command; });
    return Perform(found == table.end() ? OperationNamed(command) : *found,
                   connection_.ContextFor(caller), Json::Parse(request, "The test"));
  }

  // The refusal's code, or "" if it was done.
  std::string Attempt(std::string_view command, std::string_view request) {
    try {
      Run(command, request);
      return "";
    } catch (const Error& error) {
      return error.code;
    }
  }

  Interceptor interceptor = [](Step, const std::function<void()>& call) { call(); };
  Call caller{.principal = {.name = "tester", .identity = {.means = access::Means::kFolder}}};
  int64_t ahead = 0;  // Of the real clock, in microseconds.

 private:
  WatchedStorage storage_;
  Shared shared_;
  Connection connection_;
};

}  // namespace varve::operations
