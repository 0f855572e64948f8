// The actions that a Delta commit is made of, as plain data.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

namespace varve::delta {

using Properties = std::map<std::string, std::string, std::less<>>;

struct Protocol {
  int reader_version = 1;
  int writer_version = 2;
  std::vector<std::string> reader_features;
  std::vector<std::string> writer_features;

  bool operator==(const Protocol&) const = default;
};

struct Metadata {
  std::string id;
  std::string name;
  std::string description;
  std::string schema;  // Delta's `schemaString`. delta/schema.h reads and writes it.
  std::vector<std::string> partition_columns;
  Properties configuration;
  int64_t created_ms = 0;

  bool operator==(const Metadata&) const = default;
};

struct DeletionVector {
  std::string storage_type;
  std::string path_or_inline;
  std::optional<int64_t> offset;
  int64_t size_in_bytes = 0;
  int64_t cardinality = 0;

  bool operator==(const DeletionVector&) const = default;
};

// An `add` action, or the part of a `remove` that names the same file.
struct DataFile {
  std::string path;  // As the log spells it: percent-encoded.
  int64_t size = 0;
  int64_t modified_ms = 0;
  std::map<std::string, std::optional<std::string>> partition_values;
  std::string stats;  // JSON, or empty. delta/statistics.h reads it.
  Properties tags;
  std::optional<DeletionVector> deletion_vector;

  // What makes it the same file to the log: its path and its deletion vector.
  std::string Identity() const;
};

struct Commit {
  Json info;  // The whole `commitInfo` object, or null.
  std::optional<Protocol> protocol;
  std::optional<Metadata> metadata;
  std::vector<DataFile> added;
  std::vector<DataFile> removed;
  bool changes_data = true;  // Whether any file action is a `dataChange`.
  std::map<std::string, int64_t, std::less<>> transactions;  // `txn` versions, by application.
};

}  // namespace varve::delta
