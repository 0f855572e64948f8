#include "datasets/history/diff.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "base/calendar.h"
#include "base/cells.h"
#include "base/limits.h"
#include "base/range.h"
#include "base/text.h"
#include "datasets/history/catch_up.h"
#include "datasets/history/changed_rows.h"
#include "datasets/history/versions.h"
#include "datasets/output_file.h"
#include "datasets/seen.h"
#include "datasets/structure/describe_change.h"
#include "query/page.h"

namespace varve::datasets {
namespace {

Instant MomentSince(const std::string& since, Instant now) {
  constexpr std::string_view kUnits = "smhdw";
  constexpr std::array<int64_t, kUnits.size()> kSeconds = {1, 60, 3'600, 86'400, 604'800};
  const size_t unit = since.empty() ? std::string::npos : kUnits.find(since.back());
  if (unit == std::string::npos && since.contains('-')) return Instant::Parse(since);
  const int64_t count = ParseInt(since.substr(0, since.size() - 1)).value_or(-1);
  if (unit == std::string::npos || count < 0 || count > 1'000'000) {
    throw UsageError(fmt::format("--since cannot be \"{}\".", Shorten(since)),
                     "Write 30m, 24h, 7d or 2w, or a moment such as 2025-03-31.");
  }
  return {now.micros - count * kSeconds[unit] * kMicrosPerSecond};
}

Dataset OpenEarlier(Workspace& workspace, const Dataset& to, const DiffRequest& request) {
  Dataset before_the_first{.entry = to.entry, .table = to.table, .layout = to.layout};
  if (request.since) {
    const Instant moment = MomentSince(*request.since, workspace.clock());
    if (!catalog::CommitAt(workspace.catalog, to.entry.id, moment)) return before_the_first;
    return OpenVersion(workspace, to.entry, moment.ToString());
  }
  const std::string from =
      request.from.value_or(std::to_string(std::max<int64_t>(to.standing().version.value - 1, 0)));
  if (from == "0") return before_the_first;
  return OpenVersion(workspace, to.entry, from);
}

// Turns marked rows into changes, and keeps those of one page.
class Pager {
 public:
  Pager(const Layout& layout, const DiffRequest& request, std::vector<ChangedRow>& changes)
      : columns_(layout.Stored()),
        key_(layout.structure.key),
        request_(request),
        changes_(changes) {
    for (const std::string& label : request.ignore) {
      ignored_.push_back(columns_[*FindColumn(columns_, label)].name);
    }
  }

  bool IsFull() const { return std::ssize(changes_) == request_.limit; }

  void Add(const Batch& batch) {
    const Array marks = batch->columns().back();
    for (int64_t row = 0; row < batch->num_rows() && !IsFull(); ++row) {
      const std::string mark = CellText(*marks, row, Type::kText);
      if (passed_ < request_.offset) {
        if (mark != "before") ++passed_;
      } else if (mark == "before") {
        before_ = query::RowObject(batch, row, columns_);
      } else {
        changes_.push_back(Describe(mark, query::RowObject(batch, row, columns_)));
      }
    }
  }

 private:
  ChangedRow Describe(std::string_view mark, Json values) {
    ChangedRow changed;
    for (const std::string& name : key_) changed.key.Set(name, values[name]);
    (mark == "removed" ? changed.before : changed.after) = std::move(values);
    if (mark == "removed") changed.change = DiffKind::kRemoved;
    if (mark != "after") return changed;
    changed.change = DiffKind::kUpdated;
    changed.before = std::move(before_);
    changed.columns = DifferingColumns(changed.before, changed.after);
    std::erase_if(changed.columns,
                  [&](const auto& name) { return std::ranges::contains(ignored_, name); });
    return changed;
  }

  const Columns columns_;
  const std::vector<std::string>& key_;
  const DiffRequest& request_;
  std::vector<ChangedRow>& changes_;
  std::vector<std::string> ignored_;
  int64_t passed_ = 0;
  Json before_;
};

}  // namespace

Difference Diff(const Session& session, const DiffRequest& request) {
  Workspace& workspace = session.workspace;
  CheckRange("--limit", request.limit, 0, limits::kAnswerRows);
  CheckRange("--offset", request.offset, 0, INT64_MAX - limits::kAnswerRows);
  if (request.since && request.from) {
    throw UsageError("--since and FROM both say where to start.", "Give one of them.");
  }
  const catalog::Entry entry = catalog::RequireLive(workspace.catalog, request.name);
  const Dataset to = OpenVersion(workspace, entry, request.to);
  RequireStructure(to);
  const Dataset from = OpenEarlier(workspace, to, request);
  const ChangedRows changed(session, from, to, request.ignore);
  Difference difference{
      .dataset = to.name(),
      .from = from.standing().version,
      .to = to.standing().version,
      .added = changed.counts().added,
      .updated = changed.counts().updated,
      .removed = changed.counts().removed,
      .structure_changes =
          DescribeChange(SeenStructure(session, from), SeenStructure(session, to), false).changes,
      .file = request.output};

  const auto rows = changed.Read();
  std::optional<OutputFile> output;
  if (request.output) {
    const formats::WriteOptions options{OutputFormat(*request.output, {}), request.for_spreadsheet};
    output.emplace(*request.output, options, rows->columns());
  }
  Pager pager(changed.layout(), request, difference.changes);
  for (Batch batch; (output || !pager.IsFull()) && (batch = rows->Next());) {
    pager.Add(batch);
    if (output) output->Write(batch);
  }
  if (output) output->Publish();
  const int64_t shown = request.offset + std::ssize(difference.changes);
  if (shown < difference.added + difference.updated + difference.removed)
    difference.next_offset = shown;
  return difference;
}

std::vector<std::string> DifferingColumns(const Json& before, const Json& after) {
  std::vector<std::string> names;
  for (size_t i = 0; i < after.members().size(); ++i) {
    if (before.members()[i] != after.members()[i]) names.push_back(after.members()[i].first);
  }
  return names;
}

}  // namespace varve::datasets
