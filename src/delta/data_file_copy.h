// Taking a few rows out of a data file, at the cost of the row groups that hold them.
#pragma once

#include <optional>
#include <span>

#include "delta/data_file.h"

namespace varve::delta {

// Refuses with `damaged_table` one whose size or checksum is not the log's.
std::string ReadWholeFile(const Table& table, const DataFile& file);

// As WriteDataFile of all the rows of `file` but `unwanted`, which ascend. Gives nothing, and
// writes nothing, if every row group loses a row, or if the file has a deletion vector, other
// columns or another writer.
std::optional<DataFile> CopyDataFileWithout(const Table& table, std::string_view name,
                                            std::span<const Column> columns, const Table& from,
                                            const DataFile& file,
                                            std::span<const uint32_t> unwanted,
                                            std::span<const size_t> always_summarized, Instant now);

}  // namespace varve::delta
