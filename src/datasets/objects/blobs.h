// The content of an object dataset's files: blobs/DATASET-ID/SHA256.
#pragma once

#include <set>
#include <string>

#include "catalog/names.h"
#include "datasets/rows/row_file.h"
#include "formats/input.h"

namespace varve::datasets {

// Storage keys.
std::string BlobFolder(const catalog::Entry& entry);
std::string BlobKey(const catalog::Entry& entry, std::string_view sha256);

std::string Sha256Of(const std::filesystem::path& file);
std::string Sha256Of(storage::Storage& storage, std::string_view key);

// Durable on return. One that is there already is made young, so that `vacuum` spares it.
void StoreBlob(storage::Storage& storage, const catalog::Entry& entry, const formats::Input& input,
               const std::string& sha256);

// Gives its size. Refuses with `damaged_table`, and stores nothing, if it is not what its name
// says.
uint64_t CopyBlob(storage::Storage& from, storage::Storage& to, const catalog::Entry& entry,
                  const std::string& sha256);

// Adds the hashes that one of the table's data files names.
void CollectHashes(const delta::Table& table, const delta::DataFile& file,
                   std::set<std::string>& hashes);

}  // namespace varve::datasets
