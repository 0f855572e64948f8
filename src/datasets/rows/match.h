// Which incoming rows repeat each other or meet a stored row. Loads, checks and diffs all ask here.
//
// Statistics rule out stored files first. Then only key columns are read, and the other columns
// only of row groups where keys met.
#pragma once

#include <functional>
#include <map>

#include "datasets/rows/row_file.h"

namespace varve::datasets {

// The rows to compare, as one list of files: the stored ones, then the incoming ones.
struct Sides {
  Sides(RowFiles stored, const RowFiles& incoming);

  bool IsStored(size_t file) const { return file < first_incoming; }

  RowFiles files;
  size_t first_incoming;
};

enum class Fate : uint8_t {
  kAlone,     // It meets no other row.
  kSame,      // The other side has this very row.
  kChanged,   // The other side has its key, with other values.
  kRepeat,    // Incoming: it copies an earlier incoming row.
  kClash,     // Incoming: an earlier incoming row has its key, with other values.
  kConflict,  // Incoming: a stored row that must stay has its key.
};

struct Matches {
  RowMarks<Fate> fates;

  // For the first few thousand clashes, the earlier row.
  std::map<Place, Place> clashes_with;

  int64_t CountStored(const Sides& sides, Fate fate) const;
  int64_t CountIncoming(const Sides& sides, Fate fate) const;
};

struct KeyRules {
  Columns key;
  Columns columns;  // All that are compared, the key among them.

  // Whether an incoming row may take a stored row's place. By default, always.
  std::function<bool(Place)> replaceable;

  // Whether a row that copies another exactly is let through, to count once.
  bool copies_allowed = true;

  // Known beforehand: no two incoming rows share a key.
  bool incoming_distinct = false;

  // Each may be empty. A row that loses its key to another, or only removes one, is a kRepeat.
  std::function<bool(Place later, Place earlier)> supersedes;
  std::function<bool(Place)> removes;
  bool first_wins = false;
};

// In both, a file that is on both sides is kSame throughout, and is not read.
Matches MatchByKey(const Sides& sides, const KeyRules& rules, uint64_t seed);

// With no key, rows are paired off as in a multiset: each is kSame or kAlone.
Matches MatchByContent(const Sides& sides, const Columns& columns, RowSet left_out, uint64_t seed);

// Leaves out each stored file whose statistics show that it shares no value in `columns` with an
// incoming row.
void RuleOutByStatistics(const Sides& sides, const Columns& columns, RowSet& left_out);

// Marks each incoming row whose values in `columns` an earlier row has, as kClash or kConflict.
// Rows with a null there are left out too.
Matches FindRepeats(const Sides& sides, const Columns& columns, RowSet left_out, uint64_t seed);

}  // namespace varve::datasets
