#include "datasets/write/merge.h"

#include <arrow/record_batch.h>

#include "base/pipeline.h"

namespace varve::datasets {
namespace {

void AddRulesOf(const Feeding& feeding, const Locate& locate, KeyRules& rules) {
  rules.first_wins = feeding.repeats == Repeats::kFirstWins;
  if (feeding.repeats == Repeats::kLastWins) rules.supersedes = [](Place, Place) { return true; };
  if (feeding.repeats == Repeats::kLaterFileWins) {
    rules.supersedes = [&](Place later, Place earlier) {
      return locate(later).input > locate(earlier).input;
    };
  }
  if (feeding.removes) rules.removes = [&](Place row) { return feeding.removes(locate(row).line); };
}

class Merger {
 public:
  Merger(const Sides& sides, const MergeRules& rules) : sides_(sides), rules_(rules) {}

  Matches Match(const Layout& layout, bool keys_distinct, const Locate& locate,
                uint64_t seed) const {
    const Columns columns = layout.Stored();
    if (layout.structure.key.empty())
      return MatchByContent(sides_, columns, Unmatched(columns), seed);
    KeyRules key_rules{
        .key = Pick(columns, layout.structure.key),
        .columns = columns,
        .replaceable = [&](Place row) { return rules_.mode == Mode::kUpsert || IsReleased(row); },
        .copies_allowed = rules_.updates == 0,
        .incoming_distinct = keys_distinct,
    };
    if (rules_.feeding != nullptr) AddRulesOf(*rules_.feeding, locate, key_rules);
    return MatchByKey(sides_, key_rules, seed);
  }

  RowSet Dropped(const Matches& matches) const {
    RowSet dropped(sides_.files);
    for (uint32_t file = 0; file < sides_.files.size(); ++file) {
      const int64_t rows = sides_.files[file].rows;
      if (sides_.IsStored(file) && rules_.mode == Mode::kReplace) {
        dropped.SetFile(file, true);
      } else if (matches.fates.Count(file, Fate::kAlone) < rows || HasReleased(file)) {
        for (Place row{file, 0}; row.row < rows; ++row.row) {
          if (IsDropped(row, matches.fates.Get(row))) dropped.Set(row, true);
        }
      }
    }
    return dropped;
  }

  Counts Count(const Matches& matches, const RowSet& dropped, bool keyed) const {
    Counts counts{.added = matches.CountIncoming(sides_, Fate::kAlone),
                  .updated = matches.CountIncoming(sides_, Fate::kChanged),
                  .unchanged = matches.CountIncoming(sides_, Fate::kSame)};
    for (size_t file = 0; file < sides_.first_incoming; ++file) {
      counts.removed += dropped.Count(file, true);
    }
    counts.removed -= counts.updated + (rules_.mode == Mode::kReplace ? counts.unchanged : 0);
    if (!keyed) {
      // With no key, only the statement knows that a row which went and one which came are one.
      counts.updated = std::clamp<int64_t>(rules_.updates - counts.unchanged, 0,
                                           std::min(counts.added, counts.removed));
      counts.added -= counts.updated;
      counts.removed -= counts.updated;
    }
    return counts;
  }

 private:
  bool IsReleased(Place stored) const {
    return rules_.mode == Mode::kReplace || (rules_.released && rules_.released->Get(stored));
  }

  bool HasReleased(size_t file) const {
    return sides_.IsStored(file) && rules_.released && rules_.released->Any(file, true);
  }

  // With no key, the stored rows that no incoming one is taken to repeat.
  RowSet Unmatched(const Columns& columns) const {
    if (rules_.feeding == nullptr || rules_.feeding->overlap_column.empty()) return KeptRows();
    RowSet apart(sides_.files);
    RuleOutByStatistics(
        sides_, {columns[RequireColumn(columns, rules_.feeding->overlap_column, "--watermark")]},
        apart);
    return apart;
  }

  // The stored rows that stay whatever comes in.
  RowSet KeptRows() const {
    RowSet kept(sides_.files);
    for (uint32_t file = 0; file < sides_.first_incoming && rules_.mode != Mode::kReplace; ++file) {
      kept.SetFile(file, true);
      if (!HasReleased(file)) continue;
      for (const uint32_t row : rules_.released->Find({file, 0}, sides_.files[file].rows, true)) {
        kept.Set({file, row}, false);
      }
    }
    return kept;
  }

  // Of two rows that are the same, a replace keeps the incoming one, so that the dataset has the
  // file's order. The other modes keep the stored one, so that its file need not be rewritten.
  bool IsDropped(Place row, Fate fate) const {
    if (sides_.IsStored(row.file)) {
      return fate == Fate::kChanged || (fate == Fate::kAlone && IsReleased(row));
    }
    if (fate == Fate::kSame) return rules_.mode != Mode::kReplace;
    return fate != Fate::kAlone && fate != Fate::kChanged;
  }

  const Sides& sides_;
  const MergeRules& rules_;
};

Locate LocateIncoming(const Sides& sides, const Staged& incoming) {
  return [&, numbered = ByRowNumber(incoming.files)](Place place) {
    place.file -= sides.first_incoming;
    return incoming.origins.Of(numbered(place).line - 1);
  };
}

}  // namespace

Merged Merge(RowFiles stored, const Staged& incoming, const Layout& layout, const MergeRules& rules,
             Rejections& rejections, uint64_t seed) {
  Merged merged{.sides = Sides(std::move(stored), incoming.files)};
  const Sides& sides = merged.sides;
  const Structure& structure = layout.structure;
  const Locate locate = LocateIncoming(sides, incoming);
  const Merger merger(sides, rules);
  const Matches matches = merger.Match(layout, incoming.keys_distinct, locate, seed);
  rejections.AddRepeats(sides, matches, Pick(structure.columns, structure.key), true, locate);
  merged.dropped = merger.Dropped(matches);
  merged.counts = merger.Count(matches, merged.dropped, !structure.key.empty());
  if (rules.feeding == nullptr) merged.repeats = matches.CountIncoming(sides, Fate::kRepeat);

  // A row is reported once, so one that fails a check is left out of the next.
  RowSet left_out = merged.dropped;
  for (const RowCheck& check : structure.checks) {
    if (check.kind != CheckKind::kUnique) continue;
    const Columns columns = Pick(structure.columns, check.columns);
    const Matches repeats = FindRepeats(sides, columns, left_out, seed);
    rejections.AddRepeats(sides, repeats, columns, false, locate);
    for (uint32_t file = sides.first_incoming; rejections.rows() > 0 && file < sides.files.size();
         ++file) {
      for (Place row{file, 0}; row.row < sides.files[file].rows; ++row.row) {
        if (repeats.fates.Get(row) != Fate::kAlone) left_out.Set(row, true);
      }
    }
  }
  return merged;
}

RowFiles WriteMerged(const Merged& merged, const Layout& layout, Drafts& drafts) {
  const RowFiles& sources = merged.sides.files;
  RowFiles files;
  std::vector<std::pair<size_t, size_t>> rewrites;  // From a source, to its place in `files`.
  for (size_t source = 0; source < sources.size(); ++source) {
    const int64_t dropped = merged.dropped.Count(source, true);
    if (dropped == sources[source].rows) continue;
    if (dropped > 0) rewrites.emplace_back(source, files.size());
    files.push_back(sources[source]);
  }
  const Columns columns = layout.Stored();
  ForEachInParallel(rewrites.size(), [&](size_t i) {
    const auto source = static_cast<uint32_t>(rewrites[i].first);
    RowFile& written = files[rewrites[i].second];
    const std::vector<uint32_t> unwanted = merged.dropped.Find({source, 0}, written.rows, true);
    if (layout.structure.deletion_vectors && merged.sides.IsStored(source)) {
      RowFile thinned = Without(written, unwanted);
      // Past half, readers would pay more for the deleted rows than for the live ones.
      if (thinned.file.deletion_vector->cardinality <= thinned.rows) {
        written = std::move(thinned);
        return;
      }
    }
    written = drafts.WriteWithout(columns, layout.structure, sources[source], unwanted);
  });
  return files;
}

}  // namespace varve::datasets
