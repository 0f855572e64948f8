// For this layer's tests: a table in a scratch folder, and short ways to make and show rows.
#pragma once

#include <arrow/array/array_base.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/error.h"
#include "base/file.h"
#include "delta/data_file.h"
#include "delta/log.h"
#include "delta/log_damage.h"
#include "delta/schema.h"
#include "storage/folder_storage.h"

namespace varve::delta {

inline Array ArrayOf(const std::shared_ptr<arrow::DataType>& type, std::string_view json) {
  return Check(arrow::json::ArrayFromJSONString(type, json));
}

inline std::vector<Batch> Drain(BatchStream stream) {
  std::vector<Batch> batches;
  while (Batch batch = stream()) batches.push_back(std::move(batch));
  return batches;
}

// "code: message" of what `action` throws.
inline std::string RefusalOf(const std::function<void()>& action) {
  try {
    action();
    return "nothing was refused";
  } catch (const Error& error) {
    return error.code + ": " + error.message;
  }
}

inline auto IsRefusal(const std::string& code, const std::string& words) {
  return testing::AllOf(testing::StartsWith(code + ": "), testing::HasSubstr(words));
}

template <class Storage = storage::FolderStorage>
struct TableTest : testing::Test {
  DataFile Write(const Columns& columns, std::vector<Array> arrays,
                 std::string_view name = "data.parquet") {
    const int64_t rows = arrays.front()->length();
    const std::vector batches = {MakeBatch(columns, std::move(arrays), rows)};
    return WriteDataFile(table, name, columns, batches, {}, Instant{});
  }

  ScratchFolder scratch;
  Storage storage{scratch.path()};
  Table table{&storage, "a table's+%20é"};
};

// What is wrong with the log's commits and checkpoints, if anything.
inline std::optional<std::string> FindLogDamage(const Table& table) {
  std::optional<std::string> all;
  for (const LogDamage& damage : ListLogDamage(table)) {
    if (damage.part != LogDamage::Part::kHint) all = all.value_or("") + damage.message;
  }
  return all;
}

}  // namespace varve::delta
