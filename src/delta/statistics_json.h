// How the log spells what it knows of a file: its `stats`, and the checksum in its tags.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/column.h"
#include "delta/actions.h"
#include "delta/summary.h"

namespace varve::delta {

constexpr std::string_view kChecksumTag = "varve.checksum";

// Empty unless varve wrote the file.
std::string_view ChecksumOf(const DataFile& file);

// The `stats` of a file, for the columns at `positions`. A bound is widened or left out wherever
// a reader could take it wrongly.
std::string StatisticsText(int64_t rows, std::span<const Column> columns,
                           std::span<const Summary> summaries, std::span<const size_t> positions);

// Null if the file has none, or none that can be parsed.
Json StatisticsOf(const DataFile& file);

// The rows in the Parquet file, deleted ones included, if the statistics say.
std::optional<int64_t> RecordsOf(const DataFile& file);

}  // namespace varve::delta
