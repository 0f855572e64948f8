// Fuzzes the parsers of a Delta log. An input is tried whole as a commit, a schema, statistics, a
// partition value and a deletion vector, so any of those makes a good seed.
#include <arrow/array/array_base.h>
#include <arrow/type.h>

#include "base/error.h"
#include "delta/action_json.h"
#include "delta/deletion_vector.h"
#include "delta/log.h"
#include "delta/partition_values.h"
#include "delta/paths.h"
#include "delta/statistics.h"
#include "storage/folder_storage.h"

namespace varve::delta {
namespace {

constexpr int64_t kFileRows = 100'000;

void MayBeRefused(const auto& step) {
  try {
    step();
  } catch (const Error& error) {
    if (error.code == "internal") throw;  // That one is a bug, whatever the input.
  }
}

Columns OneOfEachType() {
  Columns columns;
  for (const char* type : {"text", "int16", "int32", "int64", "float32", "float64", "bool", "date",
                           "decimal(9,2)", "decimal(38,10)", "time", "timestamp", "binary"}) {
    columns.push_back({.name = "a", .type = Type::Parse(type)});
  }
  return columns;
}

void TryFile(const Snapshot& snapshot, const DataFile& file) {
  storage::FolderStorage storage("table");  // Only asked where it is. Nothing is read or written.
  const Table table{&storage, ""};
  MayBeRefused([&] { KeyOfLogged(table, file.path); });
  MayShareValues({&file, 1}, {&file, 1}, OneOfEachType());
  if (file.deletion_vector && file.deletion_vector->storage_type == "i") {
    MayBeRefused([&] { ReadDeletionVector(table, *file.deletion_vector, kFileRows); });
  }
  const std::vector<StoredField> fields = StoredFields(snapshot.metadata, MappingOf(snapshot));
  ReadPartitionValues(snapshot.metadata, fields, file);
}

void TryCommit(std::string_view text) {
  const Commit commit = ParseCommit(text, "The commit");
  Snapshot snapshot;
  Apply(commit, snapshot);
  Apply({.added = commit.removed, .removed = commit.added}, snapshot);
  Apply(commit, snapshot);
  MayBeRefused([&] { CheckWritable(snapshot, true); });
  for (const DataFile& file : snapshot.files) MayBeRefused([&] { TryFile(snapshot, file); });
}

void TryEverything(const std::string& text) {
  MayBeRefused([&] { TryCommit(text); });
  for (const auto mapping : {ColumnMapping::kNone, ColumnMapping::kId}) {
    MayBeRefused([&] { StoredFields(Metadata{.schema = text}, mapping); });
  }
  MayBeRefused([&] { DecodeDeletionVector(text, kFileRows, "The vector"); });
  MayBeRefused([&] {
    TryFile({}, {.path = text,
                 .stats = text,
                 .deletion_vector = DeletionVector{"i", text, std::nullopt, std::ssize(text), 1}});
  });
  for (const Column& column : OneOfEachType()) {
    const std::shared_ptr<arrow::DataType> type = ArrowType(column.type);
    if (const std::optional<Value> value = ParseValue(text, *type)) {
      MayHold({.stats = text}, column, *Repeat(*value, type, 1), 0);
    }
  }
}

}  // namespace
}  // namespace varve::delta

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  varve::delta::TryEverything(std::string(reinterpret_cast<const char*>(data), size));
  return 0;
}
