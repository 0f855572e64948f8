// FindLogDamage: reads the whole log, trusting neither its hint nor its checkpoint.
#include <fmt/format.h>

#include <algorithm>

#include "delta/checkpoint.h"
#include "delta/log.h"
#include "delta/log_files.h"
#include "delta/refusals.h"
#include "delta/statistics_json.h"

namespace varve::delta {
namespace {

// Other engines respell statistics in their checkpoints, or leave them out.
bool IsSameFile(const DataFile& a, const DataFile& b) {
  const std::optional<int64_t> rows = RecordsOf(a);
  const std::optional<int64_t> other_rows = RecordsOf(b);
  return a.size == b.size && a.partition_values == b.partition_values &&
         a.deletion_vector == b.deletion_vector && ChecksumOf(a) == ChecksumOf(b) &&
         (!rows || !other_rows || rows == other_rows);
}

bool HaveSameFiles(const Snapshot& a, const Snapshot& b) {
  std::unordered_map<std::string, const DataFile*> files;
  for (const DataFile& file : a.files) files[file.Identity()] = &file;
  return a.files.size() == b.files.size() &&
         std::ranges::all_of(b.files, [&](const DataFile& file) {
           const auto twin = files.find(file.Identity());
           return twin != files.end() && IsSameFile(*twin->second, file);
         });
}

bool HaveSameProtocol(const Protocol& a, const Protocol& b) {
  return a.reader_version == b.reader_version && a.writer_version == b.writer_version &&
         std::ranges::is_permutation(a.reader_features, b.reader_features) &&
         std::ranges::is_permutation(a.writer_features, b.writer_features);
}

// Tombstones are not compared, since a checkpoint may let them expire.
void CheckAgrees(const Table& table, const Checkpoint& checkpoint, const Snapshot& replayed) {
  const Snapshot stored = ReadCheckpoint(table, checkpoint);
  const auto expect = [&](bool same, std::string_view part) {
    if (same) return;
    throw Damaged(table.storage->Locate(checkpoint.keys.front()),
                  fmt::format("disagrees with the commits about the table's {}", part));
  };
  expect(HaveSameProtocol(stored.protocol, replayed.protocol), "protocol");
  expect(stored.metadata == replayed.metadata, "metadata");
  expect(stored.transactions == replayed.transactions, "transactions");
  expect(HaveSameFiles(stored, replayed), "files");
}

// Where the commits start: at nothing, or at a checkpoint if the table lets old ones expire.
Snapshot Beginning(const Table& table, const LogListing& listing) {
  if (listing.commits.contains({0}) || listing.checkpoints.empty()) return {};
  Snapshot oldest = ReadCheckpoint(table, listing.checkpoints.front());
  const auto cleans_up = oldest.metadata.configuration.find("delta.enableExpiredLogCleanup");
  if (cleans_up != oldest.metadata.configuration.end() && cleans_up->second == "false") return {};
  return oldest;
}

void CheckLog(const Table& table) {
  const LogListing listing = ListLog(table);
  const std::optional<LogVersion> newest = listing.Newest();
  if (!newest) throw Damaged(table.storage->Locate(table.folder), "has no log");
  Snapshot snapshot = Beginning(table, listing);
  if (!listing.checkpoints.empty()) {
    ReplayUpTo(table, listing.checkpoints.back().version, snapshot);
    CheckAgrees(table, listing.checkpoints.back(), snapshot);
  }
  ReplayUpTo(table, *newest, snapshot);
}

}  // namespace

std::optional<std::string> FindLogDamage(const Table& table) {
  try {
    CheckLog(table);
    return std::nullopt;
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine) throw;
    return error.message;
  }
}

}  // namespace varve::delta
