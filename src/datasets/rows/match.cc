#include "datasets/rows/match.h"

#include <arrow/record_batch.h>

#include <atomic>
#include <bit>
#include <unordered_map>

#include "base/pipeline.h"
#include "datasets/rows/fingerprint.h"
#include "datasets/rows/groups.h"
#include "datasets/structure/structure.h"
#include "delta/statistics.h"

namespace varve::datasets {
namespace {

constexpr size_t kClashesNamed = 10'000;
constexpr int64_t kManyRows = 20'000;
constexpr int64_t kRowsPerMeeting = 16;

// A first look at a row's key. Half a fingerprint is enough, since a second look follows.
struct Glimpse {
  uint64_t key;
  Place place;

  uint64_t Hash() const { return key; }
  auto operator<=>(const Glimpse&) const = default;
};

struct Sighting {
  Fingerprint key;
  Place place;
  Fingerprint content;

  uint64_t Hash() const { return key.low; }
  auto operator<=>(const Sighting&) const = default;
};

using Group = std::span<const Sighting>;

// Passes every incoming key and few others, so that a small load need not hold all stored keys.
class KeyFilter {
 public:
  explicit KeyFilter(int64_t keys)
      : words_(std::bit_ceil(std::clamp<size_t>(keys / 2, 1, kMostWords) *
                             (keys < kFewKeys ? 8 : 1))) {}

  void Add(uint64_t key) { words_[Word(key)].fetch_or(Bit(key), std::memory_order_relaxed); }
  bool Passes(uint64_t key) const { return (words_[Word(key)] & Bit(key)) != 0; }

 private:
  static constexpr size_t kMostWords = 4 * limits::kMiB;
  static constexpr int64_t kFewKeys = 32'768;  // Their filter can be sparser and still fit a cache.

  size_t Word(uint64_t key) const { return (key >> 6U) & (words_.size() - 1); }
  static uint64_t Bit(uint64_t key) { return uint64_t{1} << (key % 64); }

  std::vector<std::atomic<uint64_t>> words_;
};

// Reads, in parallel, those of the files from `first` to `end` that have a row not left out.
void ScanFiles(const Sides& sides, size_t first, size_t end, const Columns& columns,
               const RowSet& left_out, const BatchVisitor& visit) {
  std::vector<size_t> wanted;
  for (size_t file = first; file < end; ++file) {
    if (left_out.Any(file, false)) wanted.push_back(file);
  }
  ForEachInParallel(wanted.size(),
                    [&](size_t i) { ScanFile(sides.files, wanted[i], columns, visit, &left_out); });
}

bool AnyRow(const RowSet& left_out, size_t first, size_t end) {
  for (size_t file = first; file < end; ++file) {
    if (left_out.Any(file, false)) return true;
  }
  return false;
}

void SetAsideSharedFiles(const Sides& sides, Matches& matches, RowSet& left_out) {
  std::unordered_map<std::string, size_t> incoming;
  for (size_t file = sides.first_incoming; file < sides.files.size(); ++file) {
    incoming.emplace(sides.files[file].file.Identity(), file);
  }
  for (size_t file = 0; file < sides.first_incoming; ++file) {
    const auto twin = incoming.find(sides.files[file].file.Identity());
    if (twin == incoming.end()) continue;
    for (const size_t shared : {file, twin->second}) {
      matches.fates.SetFile(shared, Fate::kSame);
      left_out.SetFile(shared, true);
    }
  }
}

enum class Nulls { kCompared, kLeftOut };

// Leaves out, besides, every row whose key surely neither is nor meets another incoming row's.
RowSet LeaveOutLoneKeys(const Sides& sides, const Columns& key, const RowSet& left_out, Nulls nulls,
                        uint64_t seed) {
  const bool any_stored = AnyRow(left_out, 0, sides.first_incoming);
  KeyFilter filter(any_stored ? CountRows(std::span(sides.files).subspan(sides.first_incoming))
                              : 0);
  Groups<Glimpse> groups;
  const auto glimpse = [&](const Batch& batch, Place first) {
    RowEncoder encoder(batch, key, AllPositions(key.size()), RowEncoder::kKey);
    const std::vector<uint64_t> hashes = encoder.Hashes(seed);
    const bool is_stored = sides.IsStored(first.file);
    std::vector<Glimpse> glimpses;
    for (uint32_t row = 0; row < hashes.size(); ++row) {
      const uint64_t hash = hashes[row];
      if (is_stored && !filter.Passes(hash)) continue;
      if (left_out.Get({first.file, first.row + row})) continue;
      if (nulls == Nulls::kLeftOut && encoder.HasNull(row)) continue;
      if (!is_stored && any_stored) filter.Add(hash);
      glimpses.push_back({hash, {first.file, first.row + row}});
    }
    groups.Add(glimpses);
  };
  ScanFiles(sides, sides.first_incoming, sides.files.size(), key, left_out, glimpse);
  ScanFiles(sides, 0, sides.first_incoming, key, left_out, glimpse);

  RowSet lone(sides.files);
  for (size_t file = 0; file < sides.files.size(); ++file) lone.SetFile(file, true);
  groups.ForEachShared([&](std::span<const Glimpse> group) {
    if (sides.IsStored(group.back().place.file)) return;
    for (const Glimpse& member : group) lone.Set(member.place, false);
  });
  return lone;
}

// Calls `judge` with the stored and the incoming rows of each key that an incoming row shares.
// With no `key`, a row's whole content is its key.
void ForEachMeeting(const Sides& sides, const Columns& key, const Columns& columns,
                    const RowSet& left_out, uint64_t seed,
                    const std::function<void(Group stored, Group incoming)>& judge) {
  if (!AnyRow(left_out, sides.first_incoming, sides.files.size())) return;
  const std::vector<size_t> key_positions = PositionsOf(columns, NamesOf(key));
  Groups<Sighting> groups;
  ScanFiles(sides, 0, sides.files.size(), columns, left_out, [&](const Batch& batch, Place first) {
    RowEncoder keys(batch, columns, key_positions, RowEncoder::kKey);
    RowEncoder contents(batch, columns, AllPositions(columns.size()), RowEncoder::kContent);
    std::vector<Sighting> sightings;
    for (const uint32_t row : left_out.Find(first, batch->num_rows(), false)) {
      const Fingerprint content = contents.FingerprintOf(row, seed);
      sightings.push_back({.key = key.empty() ? content : keys.FingerprintOf(row, seed),
                           .place = {first.file, first.row + row},
                           .content = content});
    }
    groups.Add(sightings);
  });
  groups.ForEachShared([&](Group group) {
    const size_t stored = std::ranges::count_if(
        group, [&](const Sighting& row) { return sides.IsStored(row.place.file); });
    if (stored < group.size()) judge(group.first(stored), group.subspan(stored));
  });
}

void MarkClash(Place row, Place earlier, Matches& matches) {
  matches.fates.Set(row, Fate::kClash);
  std::map<Place, Place>& named = matches.clashes_with;
  if (named.size() == kClashesNamed && row > named.rbegin()->first) return;
  named[row] = earlier;
  if (named.size() > kClashesNamed) named.erase(std::prev(named.end()));
}

// Gives the one of a key's incoming rows that counts.
const Sighting& ChooseAmong(Group incoming, const KeyRules& rules, Matches& matches) {
  const Sighting* chosen = &incoming.front();
  for (const Sighting& later : incoming.subspan(1)) {
    if (rules.supersedes && rules.supersedes(later.place, chosen->place)) {
      matches.fates.Set(std::exchange(chosen, &later)->place, Fate::kRepeat);
    } else if (rules.first_wins || (later.content == chosen->content && rules.copies_allowed)) {
      matches.fates.Set(later.place, Fate::kRepeat);
    } else {
      MarkClash(later.place, chosen->place, matches);
    }
  }
  return *chosen;
}

void JudgeKey(Group stored, Group incoming, const KeyRules& rules, Matches& matches) {
  const Sighting& chosen = ChooseAmong(incoming, rules, matches);
  if (stored.empty()) return;
  if (rules.removes && rules.removes(chosen.place)) {
    return matches.fates.Set(stored.front().place, Fate::kChanged);
  }
  const bool same = rules.first_wins || stored.front().content == chosen.content;
  const bool replaceable = !rules.replaceable || rules.replaceable(stored.front().place);
  if (replaceable || (same && rules.copies_allowed)) {
    for (const Place place : {chosen.place, stored.front().place}) {
      matches.fates.Set(place, same ? Fate::kSame : Fate::kChanged);
    }
  } else {
    matches.fates.Set(chosen.place, Fate::kConflict);
  }
}

// Text and floats are most of a file's bytes, and most of the time to decode it.
Columns NarrowColumns(const KeyRules& rules) {
  Columns narrow;
  std::ranges::copy_if(rules.columns, std::back_inserter(narrow), [&](const Column& column) {
    const int width = ArrowType(column.type)->bit_width();
    return Named(rules.key, column.name) != nullptr || (width > 0 && !column.type.is_float());
  });
  return narrow;
}

// A row that differs in any column has changed, so where few rows meet among many, the narrow
// columns are tried first. The rows that those settle join `left_out`.
void JudgeByNarrowColumns(const Sides& sides, const KeyRules& rules, uint64_t seed,
                          RowSet& left_out, Matches& matches) {
  const Columns narrow = NarrowColumns(rules);
  if (narrow.size() == rules.key.size() || narrow.size() == rules.columns.size()) return;
  int64_t meeting = 0;
  int64_t among = 0;
  for (size_t file = 0; file < sides.first_incoming; ++file) {
    const int64_t rows = left_out.Count(file, false);
    meeting += rows;
    if (rows > 0) among += sides.files[file].rows;
  }
  if (among < kManyRows || meeting > among / kRowsPerMeeting) return;
  ForEachMeeting(sides, rules.key, narrow, left_out, seed, [&](Group stored, Group incoming) {
    if (stored.size() != 1 || incoming.size() != 1) return;
    if (stored.front().content == incoming.front().content) return;
    JudgeKey(stored, incoming, rules, matches);
    for (const Place settled : {stored.front().place, incoming.front().place}) {
      left_out.Set(settled, true);
    }
  });
}

void SetAsideRemovals(const Sides& sides, const KeyRules& rules, Matches& matches) {
  for (uint32_t file = sides.first_incoming; file < sides.files.size(); ++file) {
    for (Place row{file, 0}; row.row < sides.files[file].rows; ++row.row) {
      if (rules.removes(row)) matches.fates.Set(row, Fate::kRepeat);
    }
  }
}

int64_t CountFate(const RowMarks<Fate>& fates, size_t first, size_t end, Fate fate) {
  int64_t count = 0;
  for (size_t file = first; file < end; ++file) count += fates.Count(file, fate);
  return count;
}

}  // namespace

Sides::Sides(RowFiles stored, const RowFiles& incoming)
    : files(std::move(stored)), first_incoming(files.size()) {
  files.insert(files.end(), incoming.begin(), incoming.end());
}

int64_t Matches::CountStored(const Sides& sides, Fate fate) const {
  return CountFate(fates, 0, sides.first_incoming, fate);
}

int64_t Matches::CountIncoming(const Sides& sides, Fate fate) const {
  return CountFate(fates, sides.first_incoming, sides.files.size(), fate);
}

void RuleOutByStatistics(const Sides& sides, const Columns& columns, RowSet& left_out) {
  std::vector<delta::DataFile> stored;
  std::vector<delta::DataFile> incoming;
  for (size_t file = 0; file < sides.files.size(); ++file) {
    (sides.IsStored(file) ? stored : incoming).push_back(sides.files[file].file);
  }
  const std::vector<bool> may_share = delta::MayShareValues(stored, incoming, columns);
  for (size_t file = 0; file < stored.size(); ++file) {
    if (!may_share[file]) left_out.SetFile(file, true);
  }
}

Matches MatchByKey(const Sides& sides, const KeyRules& rules, uint64_t seed) {
  Matches matches{.fates = RowMarks<Fate>(sides.files)};
  RowSet left_out(sides.files);
  SetAsideSharedFiles(sides, matches, left_out);
  RuleOutByStatistics(sides, rules.key, left_out);
  if (!rules.incoming_distinct || AnyRow(left_out, 0, sides.first_incoming)) {
    left_out = LeaveOutLoneKeys(sides, rules.key, left_out, Nulls::kCompared, seed);
    JudgeByNarrowColumns(sides, rules, seed, left_out, matches);
    ForEachMeeting(
        sides, rules.key, rules.columns, left_out, seed,
        [&](Group stored, Group incoming) { JudgeKey(stored, incoming, rules, matches); });
  }
  if (rules.removes) SetAsideRemovals(sides, rules, matches);
  return matches;
}

Matches MatchByContent(const Sides& sides, const Columns& columns, RowSet left_out, uint64_t seed) {
  Matches matches{.fates = RowMarks<Fate>(sides.files)};
  SetAsideSharedFiles(sides, matches, left_out);
  if (!AnyRow(left_out, 0, sides.first_incoming)) return matches;
  ForEachMeeting(sides, {}, columns, left_out, seed, [&](Group stored, Group incoming) {
    for (size_t i = 0; i < std::min(stored.size(), incoming.size()); ++i) {
      matches.fates.Set(stored[i].place, Fate::kSame);
      matches.fates.Set(incoming[i].place, Fate::kSame);
    }
  });
  return matches;
}

Matches FindRepeats(const Sides& sides, const Columns& columns, RowSet left_out, uint64_t seed) {
  Matches matches{.fates = RowMarks<Fate>(sides.files)};
  RuleOutByStatistics(sides, columns, left_out);
  left_out = LeaveOutLoneKeys(sides, columns, left_out, Nulls::kLeftOut, seed);
  const KeyRules no_sharing{.replaceable = [](Place) { return false; }, .copies_allowed = false};
  ForEachMeeting(sides, columns, columns, left_out, seed, [&](Group stored, Group incoming) {
    JudgeKey(stored, incoming, no_sharing, matches);
  });
  return matches;
}

}  // namespace varve::datasets
