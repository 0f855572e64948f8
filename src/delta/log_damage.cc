#include "delta/log_damage.h"

#include <fmt/format.h>

#include <algorithm>

#include "delta/action_json.h"
#include "delta/checkpoint.h"
#include "delta/refusals.h"
#include "delta/replay.h"
#include "delta/seal.h"
#include "delta/statistics_json.h"

namespace varve::delta {
namespace {

using Part = LogDamage::Part;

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
void CheckAgrees(const std::string& location, const Snapshot& stored, const Snapshot& replayed) {
  const auto expect = [&](bool same, std::string_view part) {
    if (same) return;
    throw Damaged(location, fmt::format("disagrees with the commits about the table's {}", part));
  };
  expect(HaveSameProtocol(stored.protocol, replayed.protocol), "protocol");
  expect(stored.metadata == replayed.metadata, "metadata");
  expect(stored.transactions == replayed.transactions, "transactions");
  expect(HaveSameFiles(stored, replayed), "files");
}

std::string ReadSound(const Table& table, const std::string& key,
                      Seal (*seal_of)(std::string_view)) {
  std::optional<std::string> bytes = table.storage->Read(key);
  if (!bytes) throw Damaged(table.storage->Locate(key), "is missing from the log");
  if (seal_of(*bytes) == Seal::kBroken) {
    throw Damaged(table.storage->Locate(key), "fails its checksum");
  }
  return *std::move(bytes);
}

class LogReview {
 public:
  // The hint is read first, so that its checkpoint is listed even if it has only just been made.
  LogReview(const Table& table, LogVersion known)
      : table_(table),
        hint_(table.storage->Read(CheckpointHintKey(table))),
        listing_(ListLog(table)),
        newest_(std::max(listing_.Newest().value_or(known), known)) {}

  std::vector<LogDamage> Run() && {
    if (!listing_.Newest()) {
      const Error error = Damaged(table_.storage->Locate(table_.folder), "has no log");
      return {{Part::kCommit, table_.folder, error.message, {0}, newest_}};
    }
    Begin();
    LogVersion next = replayed_.version.Next();
    for (const Checkpoint& checkpoint : listing_.checkpoints) {
      while (next <= checkpoint.version) next = ReviewCommit(next);
      Try({Part::kCheckpoint, checkpoint.keys.front(), "", checkpoint.version,
           LastBeforeCheckpoint(checkpoint.version.Next())},
          [&] { ReviewCheckpoint(checkpoint); });
    }
    while (next <= newest_) next = ReviewCommit(next);
    if (hint_) {
      Try({Part::kHint, CheckpointHintKey(table_), "", newest_, newest_}, [&] { ReviewHint(); });
    }
    return std::move(found_);
  }

 private:
  void Try(LogDamage otherwise, const std::function<void()>& review) {
    try {
      review();
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;
      otherwise.message = error.message;
      found_.push_back(std::move(otherwise));
    }
  }

  // The last commit before the first checkpoint at or after `version`.
  LogVersion LastBeforeCheckpoint(LogVersion version) const {
    const auto checkpoint =
        std::ranges::lower_bound(listing_.checkpoints, version, {}, &Checkpoint::version);
    if (checkpoint == listing_.checkpoints.end()) return newest_;
    return {checkpoint->version.value - 1};
  }

  // The commits start at nothing, or at a checkpoint if the table lets old ones expire.
  void Begin() {
    if (listing_.commits.contains({0}) || listing_.checkpoints.empty()) return;
    try {
      Snapshot oldest = ReadCheckpoint(table_, listing_.checkpoints.front());
      const Properties& properties = oldest.metadata.configuration;
      const auto cleans_up = properties.find("delta.enableExpiredLogCleanup");
      if (cleans_up == properties.end() || cleans_up->second != "false") {
        replayed_ = std::move(oldest);
      }
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;  // Else it is reported in its turn.
    }
  }

  // Gives the next one to review. A run of missing commits is one finding.
  LogVersion ReviewCommit(LogVersion version) {
    const std::string key = CommitKey(table_, version);
    LogVersion next = version.Next();
    if (!listing_.commits.contains(version) && !table_.storage->Exists(key)) {
      const auto later = listing_.commits.upper_bound(version);
      next = later == listing_.commits.end() ? newest_.Next() : later->first;
    }
    const LogVersion end{next.value - 1};
    Try({Part::kCommit, key, "", version, std::max(end, LastBeforeCheckpoint(end))}, [&] {
      Commit commit = ParseCommit(ReadSoundCommit(table_, version), table_.storage->Locate(key));
      if (version.value == 0 && !(commit.protocol && commit.metadata)) {
        throw Damaged(table_.storage->Locate(key), "lacks the table's protocol or metadata");
      }
      if (replayed_.version.Next() == version) Replay(replayed_).Apply(std::move(commit));
    });
    return next;
  }

  void ReviewCheckpoint(const Checkpoint& checkpoint) {
    const std::string& key = checkpoint.keys.front();
    const bool is_sealed = SealOfCheckpoint(ReadSoundCheckpoint(table_, key)) == Seal::kIntact;
    // Each is made from the one before, so a fault in how any was written shows in the newest.
    if (is_sealed && &checkpoint != &listing_.checkpoints.back()) return;
    const Snapshot stored = ReadCheckpoint(table_, checkpoint);
    if (is_sealed) ForEachCheckpointAction(stored, [&](const Json&) { ++newest_actions_; });
    if (replayed_.version != checkpoint.version) return;
    CheckAgrees(table_.storage->Locate(key), stored, replayed_);
  }

  void ReviewHint() const {
    const std::string location = table_.storage->Locate(CheckpointHintKey(table_));
    const std::optional<Checkpoint> hinted = ParseCheckpointHint(table_, *hint_);
    if (!hinted) throw Damaged(location, "cannot be read");
    if (!std::ranges::contains(listing_.checkpoints, hinted->version, &Checkpoint::version)) {
      throw Damaged(location,
                    fmt::format("names checkpoint {}, which is missing", hinted->version));
    }
    if (newest_actions_ > 0 && hinted->version == listing_.checkpoints.back().version &&
        Json::Parse(*hint_, location)["size"] != Json(newest_actions_)) {
      throw Damaged(location, "has the wrong size for its checkpoint");
    }
  }

  const Table& table_;
  const std::optional<std::string> hint_;
  const LogListing listing_;
  const LogVersion newest_;
  Snapshot replayed_;           // It stops before the first damaged commit.
  int64_t newest_actions_ = 0;  // Of the newest checkpoint, if varve wrote it.
  std::vector<LogDamage> found_;
};

}  // namespace

std::vector<LogDamage> ListLogDamage(const Table& table, LogVersion known) {
  return LogReview(table, known).Run();
}

std::string ReadSoundCommit(const Table& table, LogVersion version) {
  return ReadSound(table, CommitKey(table, version), SealOfCommit);
}

std::string ReadSoundCheckpoint(const Table& table, const std::string& key) {
  return ReadSound(table, key, SealOfCheckpoint);
}

}  // namespace varve::delta
