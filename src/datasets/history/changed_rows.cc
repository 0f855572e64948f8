#include "datasets/history/changed_rows.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <unordered_set>

#include "base/text.h"
#include "datasets/history/changes.h"
#include "datasets/rows/reshape.h"
#include "datasets/write/stage.h"
#include "engine/sql_text.h"

namespace varve::datasets {
namespace {

RowFiles FilesOnlyIn(const Dataset& dataset, const Dataset& other) {
  std::unordered_set<std::string> shared;
  for (const delta::DataFile& file : other.snapshot.files) shared.insert(file.Identity());
  RowFiles files = dataset.Files();
  std::erase_if(files, [&](const RowFile& file) { return shared.contains(file.file.Identity()); });
  return files;
}

// The later columns, as text where an earlier value would not fit.
Layout CommonLayout(const Dataset& from, const RowFiles& earlier, const Dataset& to) {
  Layout common{
      .structure = {.key = to.structure().key},
      .has_extra = to.layout.has_extra || (from.layout.has_extra && to.structure().keep_extra)};
  const Columns stored = from.layout.Stored();
  for (Column column : to.structure().columns) {
    const Column* old = Named(stored, column.name);
    const bool retyped = old == nullptr || old->type != column.type;
    if (retyped && FitOf(earlier, stored, column, to.standing().reading) == Fit::kSomeLost) {
      column.type = Type::kText;
    }
    common.structure.columns.push_back(std::move(column));
  }
  return common;
}

RowFiles Under(Layout common, const Dataset& dataset, RowFiles files, const Json& memory,
               Drafts& scratch) {
  common.dropped = Restructured(dataset.layout, common.structure).dropped;
  if (!NeedsRewrite(files, dataset.layout, common, memory)) return files;
  return Copy(ReshapedRows(std::move(files), dataset.layout.Stored(), common.Stored(), memory),
              common, scratch);
}

Columns Compared(const Layout& layout, const std::vector<std::string>& ignored) {
  const Columns all = layout.Stored();
  Columns compared = all;
  for (const std::string& label : ignored) {
    const std::string& name = all[RequireColumn(all, label, "--ignore")].name;
    std::erase_if(compared, [&](const Column& column) { return column.name == name; });
    if (compared.empty() || std::ranges::contains(layout.structure.key, name)) {
      throw UsageError(fmt::format("{} cannot be ignored, since rows are told apart by it.", name),
                       "Leave it out of --ignore.");
    }
  }
  return compared;
}

// `batch`'s rows that changed, each with its mark.
Batch MarkChanges(const Batch& batch, Place first, const Matches& matches, bool is_earlier,
                  const Columns& columns) {
  std::vector<uint32_t> rows;
  std::vector<std::string> marks;
  for (uint32_t row = 0; row < batch->num_rows(); ++row) {
    const Fate fate = matches.fates.Get({first.file, first.row + row});
    if (fate == Fate::kSame) continue;
    rows.push_back(row);
    if (fate == Fate::kChanged) {
      marks.emplace_back(is_earlier ? "before" : "after");
    } else {
      marks.emplace_back(is_earlier ? "removed" : "added");
    }
  }
  std::vector<Array> arrays = TakeRows(batch, rows)->columns();
  arrays.push_back(TextArray(marks));
  return MakeBatch(columns, std::move(arrays), std::ssize(rows));
}

}  // namespace

ChangedRows::ChangedRows(Workspace& workspace, const Dataset& from, const Dataset& to,
                         const std::vector<std::string>& ignored)
    : scratch_(workspace) {
  const auto [older, newer] = std::minmax({&from, &to}, [](const Dataset* a, const Dataset* b) {
    return a->snapshot.version < b->snapshot.version;
  });
  layout_ = CommonLayout(*older, FilesOnlyIn(*older, *newer), *newer);
  const Columns compared = Compared(layout_, ignored);
  const Json& memory = newer->standing().reading;
  const Sides sides(Under(layout_, from, FilesOnlyIn(from, to), memory, scratch_),
                    Under(layout_, to, FilesOnlyIn(to, from), memory, scratch_));
  const Matches matches =
      MatchStates(sides, Pick(compared, layout_.structure.key), compared, workspace.random());
  counts_ = CountMatches(sides, matches);

  const Columns stored = layout_.Stored();
  UniqueNames names;
  for (const Column& column : stored) names.Claim(column.name);
  columns_ = stored;
  columns_.push_back({.name = names.Claim("_change")});
  files_.resize(sides.files.size());
  ForEachInParallel(sides.files.size(), [&](size_t file) {
    if (matches.fates.Count(file, Fate::kSame) == sides.files[file].rows) return;
    std::vector<Batch> changed;
    ScanFile(sides.files, file, stored, [&](const Batch& batch, Place first) {
      Batch marked = MarkChanges(batch, first, matches, sides.IsStored(file), columns_);
      if (marked->num_rows() > 0) changed.push_back(std::move(marked));
    });
    files_[file] = scratch_.Write(columns_, {}, changed);
  });
  std::erase_if(files_, [](const RowFile& file) { return file.rows == 0; });
}

std::unique_ptr<engine::Answer> ChangedRows::Read() const {
  const std::string mark = engine::QuoteName(columns_.back().name);
  std::string order;
  for (const std::string& name : layout_.structure.key) order += engine::QuoteName(name) + ", ";
  // The marks sort backwards as removed, before, after, added.
  const engine::Select select(fmt::format(
      "SELECT * EXCLUDE ({0}), {1}{0} FROM changes {2}", mark, layout_.has_extra ? "_extra, " : "",
      order.empty() ? "" : "ORDER BY " + order + mark + " DESC"));
  return select.Run({{"changes", BindingOf(files_, columns_)}}, {});
}

}  // namespace varve::datasets
