#include "datasets/rows/row_file.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "base/error.h"
#include "delta/data_file.h"
#include "delta/deletion_vector.h"
#include "engine/deleted_rows.h"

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
    const std::string& path = binding.parquet_paths.emplace_back(
        file.table.storage->Locate(delta::StorageKey(file.table, file.file)));
    binding.file_bytes.push_back(file.file.size);
    if (!file.file.deletion_vector) continue;
    binding.deleted_rows[path] = engine::RunsOf(delta::ReadDeletedRows(file.table, file.file));
  }
  return binding;
}

RowFile Without(const RowFile& file, std::span<const uint32_t> rows) {
  const std::vector<int64_t> earlier = delta::ReadDeletedRows(file.table, file.file);
  std::vector<int64_t> deleted;
  deleted.reserve(earlier.size() + rows.size());
  size_t passed = 0;
  for (const uint32_t row : rows) {
    while (passed < earlier.size() && std::cmp_less_equal(earlier[passed], row + passed)) {
      deleted.push_back(earlier[passed++]);
    }
    deleted.push_back(static_cast<int64_t>(row + passed));
  }
  deleted.insert(deleted.end(), earlier.begin() + static_cast<int64_t>(passed), earlier.end());
  return {file.table, delta::WithDeletedRows(file.table, file.file, deleted),
          file.rows - std::ssize(rows)};
}

uint32_t LiveRow(std::span<const int64_t> deleted, int64_t position) {
  return position - (std::ranges::lower_bound(deleted, position) - deleted.begin());
}

void ScanFile(std::span<const RowFile> files, size_t file, std::span<const Column> columns,
              const BatchVisitor& visit, const RowSet* left_out) {
  const RowFile& source = files[file];
  const auto place = [&](int64_t row) {
    return Place{static_cast<uint32_t>(file), static_cast<uint32_t>(row)};
  };
  const auto wanted = [&](int64_t first, int64_t rows) {
    return first + rows <= source.rows &&
           (left_out == nullptr || left_out->AnyAmong(place(first), rows, false));
  };
  const int64_t seen =
      delta::ScanDataFile(source.table, source.file, columns, wanted,
                          [&](const Batch& batch, int64_t first) { visit(batch, place(first)); });
  if (seen != source.rows) {
    throw Refusal("damaged_table",
                  fmt::format("{} does not hold the {} rows that the log says it has.",
                              source.file.path, source.rows),
                  "`varve verify` shows the damage. Put back that file from a backup.");
  }
}

}  // namespace varve::datasets
