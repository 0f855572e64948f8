// What making a connection needs of a workspace.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "catalog/catalog.h"
#include "storage/storage.h"

namespace varve::connectors {

struct Setting {
  catalog::Catalog& catalog;
  storage::Storage& storage;           // Holds the key to the secrets.
  std::span<const std::string> roots;  // The folders that connections made on a server may read.
  std::function<bool()> abandoned;     // Tells a long wait to stop. May be empty.
  std::filesystem::path folder;        // The workspace's own, which no connection may read.
};

}  // namespace varve::connectors
