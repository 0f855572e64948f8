#include "delta/replay.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace varve::delta {

Replay::Replay(Snapshot& snapshot) : snapshot_(snapshot), index_(snapshot.index) {
  if (index_.arrivals.size() == snapshot.files.size() &&
      index_.tombstone_at.size() == snapshot.tombstones.size()) {
    return;
  }
  // The snapshot was put together by hand.
  index_ = {};
  std::vector<DataFile> files = std::exchange(snapshot.files, {});
  for (DataFile& file : std::exchange(snapshot.tombstones, {})) Remove(std::move(file));
  for (DataFile& file : files) Add(std::move(file));
}

Replay::~Replay() {
  std::vector<DataFile>& files = snapshot_.files;
  size_t kept = std::min(first_hole_, files.size());
  for (size_t at = kept; at < files.size(); ++at) {
    if (files[at].path.empty()) continue;
    files[kept] = std::move(files[at]);
    index_.arrivals[kept++] = index_.arrivals[at];
  }
  files.resize(kept);
  index_.arrivals.resize(kept);
}

void Replay::Apply(Commit commit) {
  snapshot_.version = snapshot_.version.Next();
  if (commit.protocol) snapshot_.protocol = *std::move(commit.protocol);
  if (commit.metadata) snapshot_.metadata = *std::move(commit.metadata);
  for (const auto& [application, version] : commit.transactions) {
    snapshot_.transactions[application] = version;
  }
  const std::optional<int64_t> committed_ms = ParseInt(commit.info["timestamp"].text());
  for (DataFile& file : commit.removed) {
    file.modified_ms = committed_ms.value_or(file.modified_ms);
    Remove(std::move(file));
  }
  for (DataFile& file : commit.added) Add(std::move(file));
}

void Replay::Add(DataFile file) {
  std::string identity = file.Identity();
  ForgetTombstone(identity);
  const int64_t arrival = index_.arrivals.empty() ? 0 : index_.arrivals.back() + 1;
  const auto [entry, is_new] = index_.arrival_of.try_emplace(std::move(identity), arrival);
  if (is_new) {
    index_.arrivals.push_back(arrival);
    snapshot_.files.push_back(std::move(file));
  } else {
    snapshot_.files[PositionOf(entry->second)] = std::move(file);
  }
}

void Replay::Remove(DataFile file) {
  std::string identity = file.Identity();
  if (const auto live = index_.arrival_of.extract(identity)) {
    const size_t position = PositionOf(live.mapped());
    snapshot_.files[position] = {};
    first_hole_ = std::min(first_hole_, position);
  }
  ForgetTombstone(identity);
  index_.tombstone_at.emplace(std::move(identity), snapshot_.tombstones.size());
  snapshot_.tombstones.push_back({.path = std::move(file.path),
                                  .size = file.size,
                                  .modified_ms = file.modified_ms,
                                  .partition_values = std::move(file.partition_values),
                                  .deletion_vector = std::move(file.deletion_vector)});
}

void Replay::ForgetTombstone(const std::string& identity) {
  const auto entry = index_.tombstone_at.extract(identity);
  if (!entry) return;
  std::vector<DataFile>& tombstones = snapshot_.tombstones;
  if (entry.mapped() + 1 < tombstones.size()) {
    index_.tombstone_at[tombstones.back().Identity()] = entry.mapped();
    tombstones[entry.mapped()] = std::move(tombstones.back());
  }
  tombstones.pop_back();
}

size_t Replay::PositionOf(int64_t arrival) const {
  return std::ranges::lower_bound(index_.arrivals, arrival) - index_.arrivals.begin();
}

}  // namespace varve::delta
