// Where a Delta table is, and what it holds at one commit.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "base/versions.h"
#include "delta/actions.h"
#include "storage/storage.h"

namespace varve::delta {

struct Table {
  storage::Storage* storage = nullptr;
  std::string folder;  // Empty for the top of the storage.
};

// Lets Apply find a file by its identity. It is Apply's alone to read and change.
struct FileIndex {
  std::vector<int64_t> arrivals;  // An ascending number for each of the snapshot's files.
  std::unordered_map<std::string, int64_t> arrival_of;
  std::unordered_map<std::string, size_t> tombstone_at;
};

struct Snapshot {
  LogVersion version{-1};  // -1 before the first commit.
  Protocol protocol;
  Metadata metadata;
  std::vector<DataFile> files;       // In the order in which they were added.
  std::vector<DataFile> tombstones;  // `modified_ms` is when each was removed.
  std::map<std::string, int64_t, std::less<>> transactions;
  FileIndex index;
};

}  // namespace varve::delta
