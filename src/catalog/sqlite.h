// The catalog's database as one SQLite file, shared safely between processes.
#pragma once

#include <filesystem>
#include <memory>

#include "catalog/database.h"

namespace varve::catalog {

// Makes the file and its folder if they are absent.
std::unique_ptr<Database> OpenSqlite(const std::filesystem::path& file);

std::unique_ptr<Database> OpenSqliteInMemory();

}  // namespace varve::catalog
