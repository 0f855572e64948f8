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

// People and what they write about datasets
constexpr size_t kLabelBytes = 255;  // A name, an alias or a tag.
constexpr size_t kDescriptionBytes = 64 * kKiB;
constexpr size_t kTags = 100;
constexpr size_t kAttributes = 100;
constexpr size_t kCollectionDepth = 32;
constexpr size_t kShortestPassword = 10;
constexpr size_t kLongestPassword = 1'024;

// A server
constexpr size_t kInlineRows = 5'000;
constexpr size_t kInlineBytes = 2 * kMiB;
constexpr size_t kRequestBytes = kStructureBytes + kMiB;  // Of any other JSON request.
constexpr size_t kAnswerBytes = 64 * kMiB;                // Of the rows in a JSON answer.
constexpr size_t kWorkerMessageBytes = 256 * kMiB;        // Of a batch from a query's process.
constexpr size_t kObjectPathBytes = 1'024;
constexpr int64_t kPageItems = 1'000;
constexpr int64_t kQueuedJobsPerUser = 1'000;
constexpr int64_t kQueriesRemembered = 1'000;  // For each user.
constexpr int kFailedSignInsPerName = 5;       // In a minute.
constexpr int kFailedSignInsPerAddress = 30;

}  // namespace varve::limits
