#include "datasets/history/changed_rows.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <unordered_map>

#include "base/text.h"
#include "datasets/history/changes.h"
#include "datasets/rows/reshape.h"
#include "datasets/seen.h"
#include "datasets/write/stage.h"
#include "delta/data_file.h"
#include "engine/sql_text.h"

namespace varve::datasets {
namespace {

// What the asker sees of the stored rows that one state has and the other lacks.
struct OwnRows {
  Layout layout;
  RowFiles files;
};

// The rows of `file` that are deleted in `twin`, which is the same file with another vector.
RowFile RowsDeletedIn(const delta::DataFile& twin, const RowFile& file) {
  const std::vector<int64_t> own = delta::ReadDeletedRows(file.table, file.file);
  std::vector<bool> is_shared(file.rows, true);
  for (const int64_t position : delta::ReadDeletedRows(file.table, twin)) {
    if (!std::ranges::binary_search(own, position)) is_shared.at(LiveRow(own, position)) = false;
  }
  std::vector<uint32_t> shared;
  for (uint32_t row = 0; row < file.rows; ++row) {
    if (is_shared[row]) shared.push_back(row);
  }
  return Without(file, shared);
}

OwnRows RowsOnlyIn(const Session& session, const Dataset& dataset, const Dataset& other,
                   Drafts& scratch) {
  std::unordered_map<std::string, const delta::DataFile*> twins;
  for (const delta::DataFile& file : other.snapshot.files) twins[file.path] = &file;
  RowFiles files;
  for (RowFile& file : dataset.Files()) {
    if (const auto twin = twins.find(file.file.path); twin != twins.end()) {
      const delta::DataFile& theirs = *twin->second;
      if (!theirs.deletion_vector || theirs.deletion_vector == file.file.deletion_vector) continue;
      file = RowsDeletedIn(theirs, file);
    }
    if (file.rows > 0) files.push_back(std::move(file));
  }
  const Seen seen(session, dataset);
  return {seen.layout(), seen.Copy(files, scratch)};
}

// The later columns, as text where an earlier value would not fit.
Layout CommonLayout(const OwnRows& earlier, const Layout& later, const Json& memory) {
  Layout common{
      .structure = {.key = later.structure.key},
      .has_extra = later.has_extra || (earlier.layout.has_extra && later.structure.keep_extra)};
  const Columns stored = earlier.layout.Stored();
  for (Column column : later.structure.columns) {
    const Column* old = Named(stored, column.name);
    const bool retyped = old == nullptr || old->type != column.type;
    if (retyped && FitOf(earlier.files, stored, column, memory) == Fit::kSomeLost) {
      column.type = Type::kText;
    }
    common.structure.columns.push_back(std::move(column));
  }
  return common;
}

RowFiles Under(Layout common, const OwnRows& rows, const Json& memory, Drafts& scratch) {
  common.dropped = Restructured(rows.layout, common.structure).dropped;
  if (!NeedsRewrite(rows.files, rows.layout, common, memory)) return rows.files;
  return Copy(ReshapedRows(rows.files, rows.layout.Stored(), common.Stored(), memory), common,
              scratch);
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

ChangedRows::ChangedRows(const Session& session, const Dataset& from, const Dataset& to,
                         const std::vector<std::string>& ignored)
    : session_(session), scratch_(session.workspace) {
  const OwnRows before = RowsOnlyIn(session, from, to, scratch_);
  const OwnRows after = RowsOnlyIn(session, to, from, scratch_);
  const bool backward = to.snapshot.version < from.snapshot.version;
  const Json& memory = (backward ? from : to).standing().reading;
  layout_ = backward ? CommonLayout(after, before.layout, memory)
                     : CommonLayout(before, after.layout, memory);
  const Columns compared = Compared(layout_, ignored);
  const Sides sides(Under(layout_, before, memory, scratch_),
                    Under(layout_, after, memory, scratch_));
  const Matches matches = MatchStates(sides, Pick(compared, layout_.structure.key), compared,
                                      session.workspace.random());
  counts_ = CountMatches(sides, matches);

  const Columns stored = layout_.Stored();
  UniqueNames names;
  for (const Column& column : stored) names.Claim(column.name);
  columns_ = stored;
  columns_.push_back({.name = names.Claim("_change")});
  files_.resize(sides.files.size());
  RowSet same(sides.files);
  ForEachInParallel(sides.files.size(), [&](size_t file) {
    const int64_t rows = sides.files[file].rows;
    if (matches.fates.Count(file, Fate::kSame) == rows) return;
    for (Place row{static_cast<uint32_t>(file), 0}; row.row < rows; ++row.row) {
      if (matches.fates.Get(row) == Fate::kSame) same.Set(row, true);
    }
    std::vector<Batch> changed;
    const auto mark = [&](const Batch& batch, Place first) {
      Batch marked = MarkChanges(batch, first, matches, sides.IsStored(file), columns_);
      if (marked->num_rows() > 0) changed.push_back(std::move(marked));
    };
    ScanFile(sides.files, file, stored, mark, &same);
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
  return session_.runner->Run(select, {{"changes", BindingOf(files_, columns_)}}, {},
                              session_.watch);
}

}  // namespace varve::datasets
