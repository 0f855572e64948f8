#include "datasets/rows/reshape.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <atomic>
#include <numeric>

#include "base/text.h"
#include "delta/data_file.h"
#include "formats/extra.h"

namespace varve::datasets {

Batch Assemble(const Columns& columns, std::vector<formats::Converted> values, int64_t rows,
               std::vector<formats::Fault>& faults) {
  std::vector<Array> arrays;
  for (formats::Converted& converted : values) {
    for (formats::Fault& fault : converted.faults) {
      faults.emplace_back(std::move(fault)).column = arrays.size();
    }
    arrays.push_back(std::move(converted.values));
  }
  std::ranges::stable_sort(faults, {}, &formats::Fault::row);
  return MakeBatch(columns, std::move(arrays), rows);
}

formats::Block Reshape(const Batch& batch, const Columns& from, const Columns& to,
                       const Json& memory) {
  const auto values_of = [&](const Column* column) {
    return batch->column(static_cast<int>(column - from.data()));
  };
  const Column* stored_extra = Named(from, kExtraColumn);
  Array extra = stored_extra ? values_of(stored_extra) : nullptr;
  std::vector<formats::Converted> values;
  for (const Column& column : to) {
    const Column* old = Named(from, column.name);
    formats::Converted& converted = values.emplace_back();
    if (old == nullptr && extra) {
      formats::Extracted extracted = formats::ExtractFromExtra(extra, column, memory);
      extra = std::move(extracted.extra);
      converted = std::move(extracted.column);
    } else if (old == nullptr) {
      converted.values = NullArray(column.type, batch->num_rows());
    } else if (old == stored_extra) {
      converted.values = extra;  // It comes last, when the new columns have taken their fields.
    } else if (old->type == column.type) {
      converted.values = values_of(old);
    } else {
      converted = formats::Convert(values_of(old), old->type, column);
    }
  }
  formats::Block block;
  block.batch = Assemble(to, std::move(values), batch->num_rows(), block.faults);
  return block;
}

formats::BlockStream ReshapedRows(RowFiles files, Columns from, Columns to, Json memory) {
  struct Cursor {
    RowFiles files;
    Columns from;
    Columns to;
    Json memory;
    size_t next_file = 0;
    delta::BatchStream batches;
    int64_t rows_read = 0;
  };
  const auto cursor =
      std::make_shared<Cursor>(std::move(files), std::move(from), std::move(to), std::move(memory));
  return [cursor]() -> Task<formats::Block> {
    Batch batch;
    while (!cursor->batches || !(batch = cursor->batches())) {
      if (cursor->next_file == cursor->files.size()) return nullptr;
      const RowFile& file = cursor->files[cursor->next_file++];
      cursor->batches = delta::ReadDataFile(file.table, file.file, cursor->from);
    }
    const int64_t first_line = cursor->rows_read + 1;
    cursor->rows_read += batch->num_rows();
    return [cursor, batch, first_line] {
      formats::Block block = Reshape(batch, cursor->from, cursor->to, cursor->memory);
      block.lines.resize(batch->num_rows());
      std::iota(block.lines.begin(), block.lines.end(), first_line);
      return block;
    };
  };
}

Fit FitOf(const RowFiles& files, const Columns& from, const Column& to, const Json& memory) {
  const Column* source = Named(from, to.name);
  if (source == nullptr) source = Named(from, kExtraColumn);
  if (source == nullptr) return Fit::kNoValues;
  const Columns read = {*source};
  std::atomic<bool> any_value = false;
  std::atomic<bool> any_lost = false;
  ForEachInParallel(files.size(), [&](size_t file) {
    if (any_lost) return;
    ScanFile(files, file, read, [&](const Batch& batch, Place) {
      const formats::Block block = Reshape(batch, read, {to}, memory);
      if (!block.faults.empty()) any_lost = true;
      if (block.batch->column(0)->null_count() < batch->num_rows()) any_value = true;
    });
  });
  if (any_lost) return Fit::kSomeLost;
  return any_value ? Fit::kAllFit : Fit::kNoValues;
}

bool NeedsRewrite(const RowFiles& files, const Layout& from, const Layout& to, const Json& memory) {
  if (files.empty() || from == to) return false;
  const Columns stored = from.Stored();
  return std::ranges::any_of(to.Stored(), [&](const Column& column) {
    if (const Column* old = Named(stored, column.name)) return old->type != column.type;
    return std::ranges::contains(to.dropped, Lower(column.name)) ||
           FitOf(files, stored, column, memory) != Fit::kNoValues;
  });
}

}  // namespace varve::datasets
