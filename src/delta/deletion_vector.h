// Deletion vectors, which lie in the log itself or in a file with a relative or absolute path.
#pragma once

#include <string_view>
#include <vector>

#include <optional>
#include <span>
#include <string>
#include "delta/table.h"

namespace varve::delta {

// The deleted positions, ascending, of a data file that has `rows` rows. Refuses with
// `damaged_table` a vector that fails its checksum, or disagrees with the log or with `rows`.
std::vector<int64_t> ReadDeletionVector(const Table& table, const DeletionVector& vector,
                                        int64_t rows);

// The same for a vector's own bytes: a magic number and a portable 64-bit roaring bitmap.
std::vector<int64_t> DecodeDeletionVector(std::string_view bytes, int64_t rows,
                                          std::string_view source);

// The file with these positions deleted, and no others. They ascend, and are counted from 0 among
// all of its rows. The vector is inline, so nothing is written.
DataFile WithDeletedRows(const Table& table, DataFile file, std::span<const int64_t> positions);

bool HasInlineVector(const DataFile& file);

// Moves the files' inline vectors, which not every reader takes, into one durable file, called
// VectorFileName(uuid).
void StoreVectors(const Table& table, std::string_view uuid, std::span<DataFile> files);
std::string VectorFileName(std::string_view uuid);
bool IsVectorFileName(std::string_view name);

// The key in storage of the file that holds this file's vector, if one does.
std::optional<std::string> VectorKey(const Table& table, const DataFile& file);

}  // namespace varve::delta
