// The catalog's database as one SQLite file, shared safely between processes.
#pragma once

#include <filesystem>
#include <memory>

#include "base/error.h"
#include "catalog/database.h"

namespace varve::catalog {

// The machine failure of a file that SQLite finds malformed.
struct CorruptFile : Error {
  explicit CorruptFile(Error error) : Error(std::move(error)) {}
};

constexpr const char* kCorruptFileHint =
    "Stop any server, and run `varve recover`. To keep more, first delete catalog.db-wal and "
    "catalog.db-shm, and put back catalog.db from a backup.";

// Makes the file and its folder if they are absent.
std::unique_ptr<Database> OpenSqlite(const std::filesystem::path& file);

std::unique_ptr<Database> OpenSqliteInMemory();

}  // namespace varve::catalog
