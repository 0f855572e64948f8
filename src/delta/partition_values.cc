#include "delta/partition_values.h"

#include <arrow/type.h>
#include <fmt/format.h>

#include "base/text.h"
#include "delta/refusals.h"

namespace varve::delta {
namespace {

std::optional<Value> ReadValue(const StoredField& field, const DataFile& file) {
  const auto entry = file.partition_values.find(field.name);
  // The protocol reads empty text as null, whatever the type, and some writers leave nulls out.
  if (entry == file.partition_values.end() || entry->second.value_or("").empty())
    return std::nullopt;
  std::optional<Value> value = ParseValue(*entry->second, *field.logical->type());
  if (!value) {
    throw Damaged(fmt::format("The log's entry for {}", Shorten(file.path, 300)),
                  fmt::format("has the partition value \"{}\" for \"{}\", which is no {}",
                              Shorten(*entry->second), field.logical->name(),
                              Shorten(field.logical->type()->ToString())));
  }
  return value;
}

}  // namespace

std::vector<PartitionValue> ReadPartitionValues(const Metadata& metadata,
                                                std::span<const StoredField> fields,
                                                const DataFile& file) {
  std::unordered_map<std::string, size_t> positions;
  for (size_t at = 0; at < fields.size(); ++at) positions[Lower(fields[at].logical->name())] = at;
  std::vector<PartitionValue> values;
  for (const std::string& column : metadata.partition_columns) {
    const auto entry = positions.find(Lower(column));
    if (entry == positions.end()) {
      throw Damaged("The Delta table's schema",
                    fmt::format("lacks the partition column \"{}\"", Shorten(column)));
    }
    values.push_back({entry->second, ReadValue(fields[entry->second], file)});
  }
  return values;
}

}  // namespace varve::delta
