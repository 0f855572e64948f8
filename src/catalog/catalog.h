// A workspace's catalog. The files beside this one each read and write one of its tables.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <memory>

#include "base/error.h"
#include "catalog/database.h"

namespace varve::catalog {

class Catalog {
 public:
  // Opens the database. If there is none, it makes one when `create` and else gives null.
  using Connect = std::function<std::unique_ptr<Database>(bool create)>;

  // Migrates the database. One that does not exist reads as empty, and is not made by reading.
  explicit Catalog(Connect connect);

  // Makes the database exist. The first write to a workspace calls this.
  void Establish();

  std::vector<Row> Run(std::string_view sql, const std::vector<Value>& parameters = {});

  // A call inside another joins its transaction.
  void Transact(const std::function<void()>& work);

  // `work` only reads, and sees the catalog as it was at one moment. It waits for no writer.
  void ReadTogether(const std::function<void()>& work);

  std::unique_ptr<Lock> TakeLock(const std::string& name, Lock::Wait wait = Lock::Wait::kYes);

  Dialect dialect() const { return database_->dialect(); }

 private:
  Connect connect_;
  std::unique_ptr<Database> database_;
  bool established_;
  bool in_transaction_ = false;
};

Catalog::Connect SqliteFile(std::filesystem::path file);

// Enums are stored by their spelling.
template <class Enum>
Value ToValue(Enum value) {
  return std::string(Spelling(value));
}

template <class Enum>
Enum ToEnum(std::string_view spelling) {
  const auto spellings = Spellings(Enum{});
  const auto found = std::ranges::find(spellings, spelling);
  Invariant(found != spellings.end(), "the catalog holds only kinds and states that it knows");
  return static_cast<Enum>(found - spellings.begin());
}

}  // namespace varve::catalog
