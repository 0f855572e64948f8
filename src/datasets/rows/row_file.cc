#include "datasets/rows/row_file.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "base/error.h"
#include "delta/data_file.h"

namespace varve::datasets {

RowFiles FilesOf(const delta::Table& table, const delta::Snapshot& snapshot) {
  RowFiles files;
  for (const delta::DataFile& file : snapshot.files) {
    files.push_back({table, file, delta::CountRows(table, file)});
  }
  return files;
}

int64_t CountRows(std::span<const RowFile> files) {
  int64_t rows = 0;
  for (const RowFile& file : files) rows += file.rows;
  return rows;
}

engine::Binding BindingOf(std::span<const RowFile> files, Columns columns) {
  engine::Binding binding{.columns = std::move(columns)};
  for (const RowFile& file : files) {
    binding.parquet_paths.push_back(
        file.table.storage->Locate(delta::StorageKey(file.table, file.file)));
  }
  return binding;
}

void ScanFile(std::span<const RowFile> files, size_t file, std::span<const Column> columns,
              const BatchVisitor& visit) {
  const RowFile& source = files[file];
  delta::BatchStream batches = delta::ReadDataFile(source.table, source.file, columns);
  int64_t seen = 0;
  while (const Batch batch = batches()) {
    const Place first{static_cast<uint32_t>(file), static_cast<uint32_t>(seen)};
    seen += batch->num_rows();
    if (seen > source.rows) break;
    visit(batch, first);
  }
  if (seen != source.rows) {
    throw Refusal("damaged_table",
                  fmt::format("{} does not hold the {} rows that the log says it has.",
                              source.file.path, source.rows),
                  "`varve verify` shows the damage. Put back that file from a backup.");
  }
}

}  // namespace varve::datasets
