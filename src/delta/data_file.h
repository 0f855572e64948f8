// Writing and reading the Parquet files of a table.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/batch.h"
#include "base/clock.h"
#include "delta/table.h"

namespace varve::delta {

// Writes the batches, which have these columns, as one durable file called `name`. The result has
// statistics for the first 32 columns and those at `always_summarized`, and a checksum in its
// tags. Runs on the calling thread, and may be called from several at once.
DataFile WriteDataFile(const Table& table, std::string_view name, std::span<const Column> columns,
                       std::span<const Batch> batches, std::span<const size_t> always_summarized,
                       Instant now);

// Gives the next batch, or null at the end.
using BatchStream = std::move_only_function<Batch()>;

// The file's live rows in their order, in batches of a few megabytes, with exactly these columns.
// A column that the file lacks is null. For plain tables: no partitions and no column mapping.
// A missing or unreadable file is refused with `damaged_table`. Runs on the calling thread.
BatchStream ReadDataFile(const Table& table, const DataFile& file, std::span<const Column> columns);

// As ReadDataFile, but it passes over each row group of which no row is `wanted`. Rows are counted
// among the live ones, from 0. Gives how many the file has.
using WantsRows = std::function<bool(int64_t first, int64_t rows)>;
int64_t ScanDataFile(const Table& table, const DataFile& file, std::span<const Column> columns,
                     const WantsRows& wanted,
                     const std::function<void(const Batch&, int64_t first)>& visit);

// As ReadDataFile for any engine's table, in LogicalSchema(snapshot.metadata): it applies partition
// values, column mapping and widened types.
BatchStream ReadForeignDataFile(const Table& table, const Snapshot& snapshot, const DataFile& file);

// The rows that the file adds to the table, from its statistics or else its footer.
int64_t CountRows(const Table& table, const DataFile& file);

// The positions that the file's deletion vector takes out of it, ascending and counted from 0.
std::vector<int64_t> ReadDeletedRows(const Table& table, const DataFile& file);

// The file's key in the table's storage. A path that leads out of the table's folder is refused
// with `path_outside_table`, here and wherever the file would be read.
std::string StorageKey(const Table& table, const DataFile& file);

// Rereads the file. Says what is wrong if it is missing, or if its size, checksum or row count is
// not the log's; else nothing.
std::optional<std::string> FindDamage(const Table& table, const DataFile& file);

}  // namespace varve::delta
