#include "datasets/write/writer.h"

#include <fmt/format.h>

#include "base/text.h"
#include "catalog/feeds.h"
#include "datasets/history/catch_up.h"
#include "datasets/structure/row_checks.h"
#include "datasets/write/audit.h"

namespace varve::datasets {
namespace {

Outcome OutcomeOf(const Changeset& changeset, const CommitRecord& record, const Dataset& dataset,
                  Instant now) {
  return {.id = changeset.id,
          .dataset = dataset.name(),
          .mode = changeset.mode,
          .reading = ReadingOf(record.standing, now),
          .counts = changeset.counts,
          .total = record.standing.rows,
          .verified = DescribeRules(dataset.structure())};
}

void ExplainCure(bool every_row_is_bad, Error& error) {
  const bool skips_lines = std::ranges::contains(error.flags, "--skip-bad-lines");
  const auto miscounts = [](const Problem& problem) { return problem.detail.contains(" cell"); };
  if (error.flags.back() == "upsert") {
    error.hint = "An append never changes a stored row. To update these rows, upsert them.";
  } else if (skips_lines && every_row_is_bad) {
    error.flags.clear();
    error.hint = "No line fits the header. Correct it, or set --delimiter, --skip or --no-header.";
  } else {
    error.hint = fmt::format("Fix these rows, or add {}.", Join(error.flags, " "));
    if (skips_lines && std::ranges::any_of(error.problems, miscounts)) {
      error.hint += " --pad-short-lines keeps a line that has too few cells.";
    }
  }
}

// A guess never turns to text by itself, but a load can ask for that.
void OfferText(const Write& write, Error& error) {
  std::vector<std::string> names;
  for (const ProblemCount& count : error.counts) {
    const Column* column = Named(write.layout.structure.columns, count.column);
    if (count.rule != "type" || column == nullptr || !column->guessed) return;
    names.push_back(column->name);
  }
  error.hint = fmt::format("Fix these rows. Or, since the type of {} was a guess, make it text.",
                           ListSome(names));
  for (const std::string& name : names)
    error.flags.insert(error.flags.end(), {"--type", name + "=text"});
}

void CheckFeed(catalog::Catalog& catalog, const Dataset& dataset, const Feeding* feeding) {
  if (feeding == nullptr) return RefuseIfMirrored(catalog, dataset.entry);
  if (feeding->position_before == dataset.standing().position) return;
  throw Refusal(
      "position_moved",
      fmt::format("Another sync of {} landed first. Nothing was written.", dataset.name()),
      "Sync it again.");
}

bool ReplacesAllRows(const Write& write) {
  return write.action == Action::kRestore || write.changeset.mode == Spelling(Mode::kReplace);
}

}  // namespace

Writer::Writer(Transaction& transaction, Write write)
    : transaction_(transaction),
      write_(std::move(write)),
      rejections_(write_.layout.Stored(), write_.inputs, write_.options.rejects),
      stored_(PrepareStored()) {
  if (write_.changeset.id.empty()) write_.changeset.id = NewUuid(workspace().random);
  write_.changeset.author = transaction.session().principal.name;
  if (write_.action == Action::kLoad) rejections_.SetConflictCure({"--mode", "upsert"});
  if (write_.inputs.empty()) rejections_.NameRowsBy(write_.layout.structure.key);
  if (write_.feeding != nullptr) rejections_.Watch(write_.feeding->rejected);
}

RowFiles Writer::PrepareStored() {
  const Dataset& dataset = transaction_.dataset();
  CheckVersion(dataset, write_.options.if_version);
  CheckFeed(workspace().catalog, dataset, write_.feeding);
  // An edit may be the repair of another engine's rows, so it is its result that is audited.
  const bool doubtful = (dataset.standing().unchecked && write_.action != Action::kEdit) ||
                        TightensRules(dataset.structure(), write_.layout.structure);
  try {
    return StoredUnder(workspace(), dataset, write_.layout, doubtful && !ReplacesAllRows(write_),
                       transaction_.drafts());
  } catch (Error& error) {
    // They are stored rows, which a push key or an upload link does not read.
    if (transaction_.session().principal.OnlyPushes()) error.problems.clear();
    throw;
  }
}

void Writer::Stage(formats::BlockStream blocks, uint64_t total_bytes) {
  const Columns columns = write_.layout.Stored();
  Staging staging{write_.layout.structure, columns, transaction_.drafts(), rejections_};
  if (const Progress& progress = transaction_.session().progress; progress && total_bytes > 0) {
    staging.progress = [&](uint64_t bytes, int64_t rows) { progress(bytes, total_bytes, rows); };
  }
  if (write_.feeding != nullptr) staging.removes = write_.feeding->removes;
  staged_ = datasets::Stage(std::move(blocks), staging);
  for (size_t i = 0; i < write_.layout.structure.columns.size(); ++i) {
    if (staged_.has_values[i]) write_.layout.structure.columns[i].always_blank = false;
  }
}

void Writer::Reuse(RowFiles files) {
  staged_ = {.files = std::move(files), .keys_distinct = true};
  staged_.rows_read = CountRows(staged_.files);
}

std::optional<Outcome> Writer::Finish(const MergeRules& rules, const Json& reading) {
  const Dataset& dataset = transaction_.dataset();
  for (int lost_races = 1;; ++lost_races) {
    const Merged merged =
        Merge(stored_, staged_, write_.layout, rules, rejections_, workspace().random());
    RefuseBadRows();
    const RowFiles files = merged.counts.AnyChange()
                               ? WriteMerged(merged, write_.layout, transaction_.drafts())
                               : stored_;
    if (dataset.standing().unchecked && write_.action == Action::kEdit) CheckRepair(files);

    CommitRecord record = Record(merged.counts, reading);
    const bool made_version = record.makes_version;
    const bool has_news = made_version || write_.build || write_.layout != dataset.layout ||
                          record.standing.position != dataset.standing().position ||
                          (write_.feeding == nullptr && !write_.changeset.idempotency_key.empty());
    if (!has_news || transaction_.Commit(std::move(record), write_.layout, files)) {
      return Report(merged, files, made_version);
    }
    // Only a load's rows owe nothing to the old state, and a new layout's files always do.
    if (write_.action != Action::kLoad || write_.layout != dataset.layout ||
        !transaction_.Rebase()) {
      return std::nullopt;
    }
    if (auto earlier = EarlierOutcome(workspace(), dataset, write_.changeset)) return earlier;
    BackOff(workspace(), lost_races);
    stored_ = PrepareStored();
  }
}

void Writer::RefuseBadRows() {
  if (rejections_.rows() == 0) return;
  const std::string& name = transaction_.dataset().name();
  Error error = rejections_.Refuse(
      "bad_rows",
      fmt::format("{}: {} of {} {} {}. Nothing was written.", write_.failure,
                  Grouped(rejections_.rows()), Counted(staged_.rows_read, "row"),
                  rejections_.rows() == 1 ? "breaks" : "break",
                  transaction_.dataset().HasStructure() ? "the structure of " + name : "a rule"),
      transaction_.dataset().HasStructure()
          ? fmt::format("Fix these rows, or change the structure with `varve alter {}`.", name)
          : "Fix these rows, or choose another key or other types.");
  if (write_.action == Action::kRestore) {
    error.hint = fmt::format(
        "Restore another version, or first loosen the rules with `varve alter {}`.", name);
  } else if (!error.flags.empty()) {
    ExplainCure(rejections_.rows() == staged_.rows_read, error);
  } else if (write_.action == Action::kLoad) {
    OfferText(write_, error);
  }
  throw std::move(error);
}

void Writer::CheckRepair(const RowFiles& files) {
  Audit(files, write_.layout, rejections_, workspace().random());
  if (rejections_.rows() == 0) return;
  throw rejections_.Refuse(
      "stored_rows_break_rules",
      fmt::format("{}: rows that another engine wrote would still break the structure. Nothing "
                  "was written.",
                  write_.failure),
      "Correct all of them in one statement, or go back with `varve restore`.");
}

CommitRecord Writer::Record(const Counts& counts, const Json& reading) const {
  CommitRecord record = transaction_.NextRecord(write_.action);
  Standing& standing = record.standing;
  Changeset& changeset = record.changesets.emplace_back(write_.changeset);
  changeset.counts = counts;
  if (!changeset.as_of) changeset.as_of = record.committed_at;
  record.makes_version = counts.AnyChange() || !transaction_.dataset().HasStructure() ||
                         (write_.later_as_of_makes_version && changeset.as_of > standing.as_of);
  if (record.makes_version) {
    standing.version = standing.version.Next();
    standing.as_of = changeset.as_of;
  }
  standing.unchecked = false;
  standing.build = write_.build;
  if (write_.feeding != nullptr) standing.position = write_.feeding->position;
  record.proposal = write_.proposal;
  if (!reading.is_null()) standing.reading = reading;
  return record;
}

Outcome Writer::Report(const Merged& merged, const RowFiles& files, bool made_version) const {
  const Dataset& dataset = transaction_.dataset();
  Outcome outcome = OutcomeOf(write_.changeset, dataset.record, dataset, workspace().clock());
  outcome.counts = merged.counts;
  outcome.changed = made_version;
  outcome.dry_run = transaction_.is_dry_run();
  if (merged.repeats > 0) {
    outcome.notes.push_back(fmt::format("{} repeated an earlier one exactly, and counted once.",
                                        Counted(merged.repeats, "row")));
  }
  outcome.relationships = MeasureBothSides(transaction_.session(), dataset, files, outcome.notes);
  return outcome;
}

std::optional<Outcome> EarlierOutcome(Workspace& workspace, const Dataset& dataset,
                                      const Changeset& changeset) {
  const std::string& key = changeset.idempotency_key;
  if (key.empty()) return std::nullopt;
  const auto earlier = FindMarked(workspace, dataset.entry, {kIdempotencyMark, key});
  if (!earlier) return std::nullopt;
  const CommitRecord& record = earlier->record;
  const Changeset& first = *std::ranges::find(record.changesets, key, &Changeset::idempotency_key);
  // A job that runs again may have worked its rows out anew.
  if (first.id != changeset.id &&
      !std::ranges::equal(first.files, changeset.files, {}, &SourceFile::checksum,
                          &SourceFile::checksum)) {
    throw Refusal("idempotency_conflict",
                  fmt::format("The idempotency key \"{}\" was used for other data, at version {} "
                              "of {}. Nothing was written.",
                              key, record.standing.version, dataset.name()),
                  "Give each different load a key of its own.");
  }
  Outcome outcome = OutcomeOf(first, record, dataset, workspace.clock());
  outcome.repeated = true;
  outcome.notes.push_back(
      fmt::format("A load with this idempotency key landed at {}. This is its answer; nothing was "
                  "loaded again.",
                  record.committed_at.ToString()));
  return outcome;
}

}  // namespace varve::datasets
