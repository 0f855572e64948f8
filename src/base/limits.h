// Every bound that a user can meet. docs/limits.md explains each.
#pragma once

#include <cstddef>
#include <cstdint>

namespace varve::limits {

constexpr size_t kKiB = 1024;
constexpr size_t kMiB = 1024 * kKiB;

// Names and structures
constexpr size_t kDatasetNameLength = 63;
constexpr size_t kColumnNameLength = 255;
constexpr size_t kColumns = 2'000;
constexpr int kDecimalDigits = 38;
constexpr int kListDepth = 8;
constexpr size_t kStructureBytes = 16 * kMiB;
constexpr size_t kIdempotencyKeyLength = 255;

// Files
constexpr size_t kFilesPerLoad = 100'000;
constexpr size_t kCellBytes = 16 * kMiB;
constexpr size_t kRecordBytes = 64 * kMiB;
constexpr size_t kJsonDepth = 128;
constexpr uint64_t kExpansionRatio = 500;
constexpr uint64_t kExpansionAllowance = 256 * kMiB;  // The ratio counts only past this size.

// Queries and answers
constexpr size_t kSqlCharacters = 50'000;
constexpr size_t kSqlDepth = 500;
constexpr int64_t kAnswerRows = 10'000;
constexpr size_t kProblemsShown = 20;

}  // namespace varve::limits
