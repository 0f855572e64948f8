// Reading a data file as its table sees it, and checking it against the log.
#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/calendar.h"
#include "base/checksum.h"
#include "base/text.h"
#include "delta/batch_size.h"
#include "delta/conform.h"
#include "delta/data_file.h"
#include "delta/data_file_copy.h"
#include "delta/deletion_vector.h"
#include "delta/parquet_reader.h"
#include "delta/partition_values.h"
#include "delta/paths.h"
#include "delta/refusals.h"
#include "delta/statistics_json.h"

namespace varve::delta {
namespace {

constexpr int64_t kWidestValueBytes = 16;
constexpr int64_t kFirstGregorianDay = -141'427;  // 1582-10-15

// Where one of the table's columns comes from. With neither, it is null.
struct Source {
  std::optional<int> position;  // In the file, and once those are chosen, in the batches read.
  std::optional<Value> constant;
};

int64_t AddedRowBytes(std::span<const Source> sources) {
  int64_t bytes = 0;
  for (const Source& source : sources) {
    if (source.position) continue;
    const auto* text = source.constant ? std::get_if<std::string>(&*source.constant) : nullptr;
    bytes += kWidestValueBytes + (text ? std::ssize(*text) : 0);
  }
  return bytes;
}

bool HasDayBeforeGregorianCalendar(const arrow::ArrayData& data) {
  const bool is_date = data.type->id() == arrow::Type::DATE32;
  if (!is_date && data.type->id() != arrow::Type::TIMESTAMP) {
    return std::ranges::any_of(
        data.child_data, [](const auto& child) { return HasDayBeforeGregorianCalendar(*child); });
  }
  for (int64_t row = 0; row < data.length; ++row) {
    if (data.IsNull(row)) continue;
    const int64_t day = is_date ? data.GetValues<int32_t>(1)[row]
                                : FloorDivide(data.GetValues<int64_t>(1)[row], kMicrosPerDay);
    if (day < kFirstGregorianDay) return true;
  }
  return false;
}

class Scan {
 public:
  Scan(const Table& table, const DataFile& file, std::vector<StoredField> fields,
       std::span<const PartitionValue> partition_values)
      : reader_(table, StorageKey(table, file)),
        fields_(std::move(fields)),
        schema_(LogicalSchema(fields_)),
        is_ours_(!ChecksumOf(file).empty()) {
    for (const auto position : MatchFields(fields_, reader_.fields(), reader_.location())) {
      sources_.push_back({.position = position});
    }
    for (const auto& [position, value] : partition_values) sources_[position] = {.constant = value};
    SelectSources();
    if (file.deletion_vector) {
      deleted_ = ReadDeletionVector(table, *file.deletion_vector, reader_.rows());
    }
  }

  void Want(const WantsRows& wanted) {
    reader_.Want([this, &wanted](int64_t first, int64_t rows) {
      const int64_t live = LiveBefore(first + rows) - LiveBefore(first);
      return live > 0 && wanted(LiveBefore(first), live);
    });
  }

  // How many live rows have been given or passed over.
  int64_t position() const { return position_; }

  Batch Next() {
    while (ready_.empty()) {
      const Batch stored = reader_.Next();
      const int64_t first = reader_.position() - (stored ? stored->num_rows() : 0);
      position_ = LiveBefore(first);
      if (!stored) return nullptr;
      AppendSlices(DropDeleted(Assemble(*stored), first), ready_);
      std::ranges::reverse(ready_);
    }
    Batch batch = std::move(ready_.back());
    ready_.pop_back();
    position_ += batch->num_rows();
    return batch;
  }

 private:
  int64_t LiveBefore(int64_t row) const {
    return row - (std::ranges::lower_bound(deleted_, row) - deleted_.begin());
  }

  void SelectSources() {
    std::vector<int> selected;
    for (const Source& source : sources_) {
      if (source.position) selected.push_back(*source.position);
    }
    std::ranges::sort(selected);
    selected.erase(std::ranges::unique(selected).begin(), selected.end());
    reader_.Select(selected, AddedRowBytes(sources_));
    for (Source& source : sources_) {
      if (!source.position) continue;
      source.position = std::ranges::lower_bound(selected, *source.position) - selected.begin();
    }
  }

  Array ColumnOf(const arrow::RecordBatch& stored, const StoredField& field,
                 const Source& source) const {
    const std::shared_ptr<arrow::DataType>& type = field.logical->type();
    if (source.constant) return Repeat(*source.constant, type, stored.num_rows());
    if (!source.position) return Check(arrow::MakeArrayOfNull(type, stored.num_rows()));
    Array array = Conform(stored.column(*source.position), field, reader_.location());
    if (!is_ours_) CheckValues(*array, field.logical->name());
    return array;
  }

  // Other writers let through text that is not UTF-8, and any number as a time of day.
  void CheckValues(const arrow::Array& array, std::string_view name) const {
    if (const arrow::Status valid = array.ValidateFull(); !valid.ok()) {
      throw Damaged(reader_.location(),
                    fmt::format("has a bad value in \"{}\": {}", name, valid.message()));
    }
    if (reader_.HasHybridCalendar() && HasDayBeforeGregorianCalendar(*array.data())) {
      throw Unsupported(
          "read",
          fmt::format("Spark's legacy calendar for dates before 1582-10-15, as \"{}\" does in {}",
                      name, reader_.location()));
    }
  }

  Batch Assemble(const arrow::RecordBatch& stored) const {
    std::vector<Array> arrays(fields_.size());
    for (size_t at = 0; at < arrays.size(); ++at) {
      arrays[at] = ColumnOf(stored, fields_[at], sources_[at]);
    }
    return arrow::RecordBatch::Make(schema_, stored.num_rows(), std::move(arrays));
  }

  Batch DropDeleted(const Batch& batch, int64_t first) const {
    const int64_t end = first + batch->num_rows();
    auto deleted = std::ranges::lower_bound(deleted_, first);
    if (deleted == deleted_.end() || *deleted >= end) return batch;
    std::vector<uint32_t> live;
    for (int64_t row = first; row < end; ++row) {
      if (deleted != deleted_.end() && *deleted == row) {
        ++deleted;
      } else {
        live.push_back(static_cast<uint32_t>(row - first));
      }
    }
    return TakeRows(batch, live);
  }

  ParquetReader reader_;
  std::vector<StoredField> fields_;
  std::shared_ptr<arrow::Schema> schema_;
  bool is_ours_;
  std::vector<Source> sources_;
  std::vector<int64_t> deleted_;
  int64_t position_ = 0;
  std::vector<Batch> ready_;  // Last first.
};

BatchStream StreamOf(std::unique_ptr<Scan> scan) {
  return [scan = std::move(scan)] { return scan->Next(); };
}

void CheckRows(const Table& table, const DataFile& file) {
  ParquetReader reader(table, StorageKey(table, file));
  if (const int64_t logged = RecordsOf(file).value_or(reader.rows()); logged != reader.rows()) {
    throw Damaged(reader.location(), fmt::format("has {}, but the log says {}",
                                                 Counted(reader.rows(), "row"), Grouped(logged)));
  }
  if (file.deletion_vector) ReadDeletionVector(table, *file.deletion_vector, reader.rows());
  if (!ChecksumOf(file).empty()) return;
  // With no checksum, only decoding every page shows that the file can be read.
  std::vector<int> all(reader.fields().size());
  std::ranges::generate(all, [next = 0] mutable { return next++; });
  reader.Select(all);
  while (reader.Next()) continue;
}

}  // namespace

BatchStream ReadDataFile(const Table& table, const DataFile& file,
                         std::span<const Column> columns) {
  return StreamOf(
      std::make_unique<Scan>(table, file, StoredFields(columns), std::span<PartitionValue>()));
}

int64_t ScanDataFile(const Table& table, const DataFile& file, std::span<const Column> columns,
                     const WantsRows& wanted,
                     const std::function<void(const Batch&, int64_t first)>& visit) {
  Scan scan(table, file, StoredFields(columns), {});
  scan.Want(wanted);
  while (const Batch batch = scan.Next()) visit(batch, scan.position() - batch->num_rows());
  return scan.position();
}

BatchStream ReadForeignDataFile(const Table& table, const Snapshot& snapshot,
                                const DataFile& file) {
  std::vector<StoredField> fields = StoredFields(snapshot.metadata, MappingOf(snapshot));
  const std::vector<PartitionValue> values = ReadPartitionValues(snapshot.metadata, fields, file);
  return StreamOf(std::make_unique<Scan>(table, file, std::move(fields), values));
}

int64_t CountRows(const Table& table, const DataFile& file) {
  const std::optional<int64_t> logged = RecordsOf(file);
  const int64_t rows = logged ? *logged : ParquetReader(table, StorageKey(table, file)).rows();
  const int64_t deleted = file.deletion_vector ? file.deletion_vector->cardinality : 0;
  if (deleted > rows) {
    throw Damaged(table.storage->Locate(StorageKey(table, file)),
                  "has fewer rows than its deletion vector deletes");
  }
  return rows - deleted;
}

std::vector<int64_t> ReadDeletedRows(const Table& table, const DataFile& file) {
  if (!file.deletion_vector) return {};
  return ReadDeletionVector(table, *file.deletion_vector,
                            CountRows(table, file) + file.deletion_vector->cardinality);
}

std::string StorageKey(const Table& table, const DataFile& file) {
  return KeyOfLogged(table, file.path);
}

std::string ReadWholeFile(const Table& table, const DataFile& file) {
  const std::string key = StorageKey(table, file);
  const std::string location = table.storage->Locate(key);
  std::optional<std::string> bytes = table.storage->Read(key);
  if (!bytes) throw Damaged(location, "is missing");
  if (std::ssize(*bytes) != file.size) {
    throw Damaged(location, fmt::format("has {}, but the log says {}",
                                        Counted(std::ssize(*bytes), "byte"), Grouped(file.size)));
  }
  if (!ChecksumOf(file).empty() && ChecksumOf(file) != Checksum(*bytes)) {
    throw Damaged(location, "fails its checksum");
  }
  return *std::move(bytes);
}

std::optional<std::string> FindDamage(const Table& table, const DataFile& file) {
  try {
    ReadWholeFile(table, file);
    CheckRows(table, file);
    return std::nullopt;
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine) throw;
    return error.message;
  }
}

}  // namespace varve::delta
