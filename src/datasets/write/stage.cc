#include "datasets/write/stage.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

#include <deque>
#include <utility>

#include "datasets/rows/fingerprint.h"
#include "datasets/structure/row_checks.h"

namespace varve::datasets {
namespace {

struct CheckedBlock {
  formats::Block block;
  Batch good_rows;
  std::vector<int64_t> good_lines;

  // The first and last keys, if each key is greater than the one before.
  std::optional<std::pair<std::string, std::string>> key_range;
};

void SetAsideBadRows(CheckedBlock& checked) {
  formats::Block& block = checked.block;
  if (block.faults.empty()) {
    checked.good_rows = block.batch;
    checked.good_lines = std::move(block.lines);
    return;
  }
  std::vector<bool> bad(block.lines.size());
  for (const formats::Fault& fault : block.faults) bad[fault.row] = true;
  std::vector<uint32_t> good;
  for (uint32_t row = 0; row < bad.size(); ++row) {
    if (bad[row]) continue;
    good.push_back(row);
    checked.good_lines.push_back(block.lines[row]);
  }
  checked.good_rows = TakeRows(block.batch, good);
}

std::optional<std::pair<std::string, std::string>> AscendingRange(RowEncoder keys, int64_t rows) {
  const std::string first(keys.Encode(0));
  std::string last = first;
  for (int64_t row = 1; row < rows; ++row) {
    const std::string_view key = keys.Encode(row);
    if (key <= last) return std::nullopt;
    last = key;
  }
  return std::pair(first, last);
}

class Stager {
 public:
  explicit Stager(const Staging& staging)
      : staging_(staging),
        checks_(staging.structure),
        key_(PositionsOf(staging.columns, staging.structure.key)),
        staged_{.keys_distinct = true, .has_values = std::vector<bool>(staging.columns.size())} {}

  // Runs in parallel.
  CheckedBlock CheckRows(formats::Block block) const {
    CheckedBlock checked{.block = std::move(block)};
    if (staging_.checks_rows) checks_.Apply(checked.block);
    if (staging_.removes) ExcuseRemovals(checked.block);
    SetAsideBadRows(checked);
    if (const int64_t rows = checked.good_rows->num_rows(); rows > 0 && !key_.empty()) {
      checked.key_range =
          AscendingRange({checked.good_rows, staging_.columns, key_, RowEncoder::kKey}, rows);
    }
    return checked;
  }

  // Runs in order. Gives the task that writes a file, whenever one is full.
  Task<void> Accept(const CheckedBlock& checked) {
    staging_.rejections.Add(checked.block);
    staged_.rows_read += checked.block.batch->num_rows();
    bytes_read_ += checked.block.bytes;
    if (staging_.progress) staging_.progress(bytes_read_, staged_.rows_read);
    const Batch& rows = checked.good_rows;
    if (rows->num_rows() == 0) return nullptr;

    for (const int64_t line : checked.good_lines) staged_.origins.Add({checked.block.input, line});
    for (int column = 0; column < rows->num_columns(); ++column) {
      if (rows->column(column)->null_count() < rows->num_rows()) staged_.has_values[column] = true;
    }
    if (checked.key_range && checked.key_range->first > last_key_) {
      last_key_ = checked.key_range->second;
    } else {
      staged_.keys_distinct = false;
    }
    pending_.push_back(rows);
    pending_bytes_ += arrow::util::TotalBufferSize(*rows);
    return pending_bytes_ < kFileBytes ? nullptr : WritePending();
  }

  Staged Finish() {
    if (!pending_.empty()) WritePending()();
    staged_.files.assign(files_.begin(), files_.end());
    return std::move(staged_);
  }

 private:
  void ExcuseRemovals(formats::Block& block) const {
    std::erase_if(block.faults, [&](const formats::Fault& fault) {
      return fault.column && !std::ranges::contains(key_, *fault.column) &&
             staging_.removes(block.lines[fault.row]);
    });
  }

  Task<void> WritePending() {
    pending_bytes_ = 0;
    return [this, &file = files_.emplace_back(), batches = std::exchange(pending_, {})] {
      file = staging_.drafts.Write(staging_.columns, staging_.structure, batches);
    };
  }

  const Staging& staging_;
  const RowChecks checks_;
  const std::vector<size_t> key_;
  Staged staged_;
  uint64_t bytes_read_ = 0;
  std::string last_key_;
  std::vector<Batch> pending_;
  int64_t pending_bytes_ = 0;
  std::deque<RowFile> files_;  // Growing it leaves earlier files where their writers expect them.
};

}  // namespace

void Origins::Add(Origin origin) {
  const int64_t row = rows_++;
  if (!runs_.empty() && runs_.back().first.input == origin.input) {
    Run& run = runs_.back();
    const int64_t offset = row - run.first_row;
    if (offset == 1) run.stride = origin.line - run.first.line;
    if (origin.line == run.first.line + offset * run.stride) return;
  }
  runs_.push_back({row, origin, 0});
}

Origin Origins::Of(int64_t row) const {
  const Run& run = *std::prev(std::ranges::upper_bound(runs_, row, {}, &Run::first_row));
  return {run.first.input, run.first.line + (row - run.first_row) * run.stride};
}

Staged Stage(formats::BlockStream blocks, const Staging& staging) {
  Stager stager(staging);
  RunInOrder(
      [&]() -> Task<CheckedBlock> {
        Task<formats::Block> read = blocks();
        if (!read) return nullptr;
        return [&stager, read = std::move(read)] mutable {
          return stager.CheckRows(std::exchange(read, nullptr)());
        };
      },
      [&](const CheckedBlock& checked) { return stager.Accept(checked); });
  return stager.Finish();
}

RowFiles Copy(formats::BlockStream blocks, const Layout& layout, Drafts& drafts) {
  const Columns columns = layout.Stored();
  Rejections rejections(columns);
  Staged staged =
      Stage(std::move(blocks), {layout.structure, columns, drafts, rejections, {}, false});
  Invariant(rejections.rows() == 0, "rows that are only copied have no faults");
  return std::move(staged.files);
}

}  // namespace varve::datasets
