// Finds damage to a catalog's SQLite file. PostgreSQL looks after its own files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "catalog/catalog.h"

namespace varve::catalog {

// Reads all of the file, which exists. Says what is wrong with its pages, indexes or tables, if
// anything. What only keeps it from being read, such as its permissions, is thrown.
std::optional<std::string> FindSqliteDamage(const std::filesystem::path& file);

// The same check of an open catalog. Refuses with `damaged`.
void RequireSound(Catalog& catalog);

}  // namespace varve::catalog
