// Reading deletion vectors: inline, or from a file by a relative or absolute path.
#pragma once

#include <string_view>
#include <vector>

#include "delta/table.h"

namespace varve::delta {

// The deleted positions, ascending, of a data file that has `rows` rows. Refuses with
// `damaged_table` a vector that fails its checksum, or disagrees with the log or with `rows`.
std::vector<int64_t> ReadDeletionVector(const Table& table, const DeletionVector& vector,
                                        int64_t rows);

// The same for a vector's own bytes: a magic number and a portable 64-bit roaring bitmap.
std::vector<int64_t> DecodeDeletionVector(std::string_view bytes, int64_t rows,
                                          std::string_view source);

}  // namespace varve::delta
