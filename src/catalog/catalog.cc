#include "catalog/catalog.h"

#include <utility>

#include "catalog/migrations.h"
#include "catalog/sqlite.h"

namespace varve::catalog {

Catalog::Catalog(Connect connect)
    : connect_(std::move(connect)), database_(connect_(false)), established_(database_ != nullptr) {
  if (!established_) database_ = OpenSqliteInMemory();
  Migrate(*database_);
}

void Catalog::Establish() {
  if (established_) return;
  std::unique_ptr<Database> database = connect_(true);
  Migrate(*database);
  database_ = std::move(database);
  established_ = true;
}

std::vector<Row> Catalog::Run(std::string_view sql, const std::vector<Value>& parameters) {
  return database_->Run(sql, parameters);
}

void Catalog::Transact(const std::function<void()>& work) {
  if (std::exchange(in_transaction_, true)) return work();
  try {
    database_->Transact(work);
  } catch (...) {
    in_transaction_ = false;
    throw;
  }
  in_transaction_ = false;
}

void Catalog::ReadTogether(const std::function<void()>& work) {
  if (in_transaction_) return work();
  Run(dialect() == Dialect::kSqlite ? "BEGIN" : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  in_transaction_ = true;
  try {
    work();
  } catch (...) {
    in_transaction_ = false;
    Run("ROLLBACK");
    throw;
  }
  in_transaction_ = false;
  Run("COMMIT");
}

std::unique_ptr<Lock> Catalog::TakeLock(const std::string& name, Lock::Wait wait) {
  Establish();
  return database_->TakeLock(name, wait);
}

Catalog::Connect SqliteFile(std::filesystem::path file) {
  return [file = std::move(file)](bool create) {
    return create || std::filesystem::exists(file) ? OpenSqlite(file) : nullptr;
  };
}

}  // namespace varve::catalog
