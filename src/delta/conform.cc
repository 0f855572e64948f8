#include "delta/conform.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/compute/cast.h>
#include <arrow/type_traits.h>
#include <arrow/util/key_value_metadata.h>
#include <fmt/format.h>

#include <unordered_map>

#include "base/text.h"
#include "delta/refusals.h"

namespace varve::delta {
namespace {

using DataType = std::shared_ptr<arrow::DataType>;
using Id = arrow::Type;

std::optional<int64_t> IdOf(const arrow::Field& field) {
  if (!field.metadata()) return std::nullopt;
  return ParseInt(field.metadata()->Get("PARQUET:field_id").ValueOr(""));
}

template <class Key>
std::optional<int> Find(const std::unordered_map<Key, int>& positions, const Key& key) {
  const auto entry = positions.find(key);
  return entry == positions.end() ? std::nullopt : std::optional(entry->second);
}

bool IsBytes(Id::type id) {
  return arrow::is_base_binary_like(id) || arrow::is_binary_view_like(id) ||
         id == Id::FIXED_SIZE_BINARY;
}

// Whether `from` is another way to store `to`, or a type that widens to it. Arrow would cast
// between many more, such as text and numbers.
bool CanStandFor(Id::type from, Id::type to) {
  const bool is_integer = arrow::is_integer(from);
  switch (to) {
    case Id::INT8:
    case Id::INT16:
    case Id::INT32:
    case Id::INT64:
      return is_integer;
    case Id::DOUBLE:
      return is_integer || from == Id::FLOAT;
    case Id::DECIMAL128:
      return is_integer || arrow::is_decimal(from);
    case Id::STRING:
    case Id::BINARY:
      return IsBytes(from);
    case Id::DATE32:
      return from == Id::DATE64;
    case Id::TIME64:
      return from == Id::INT64 || arrow::is_time(from);
    case Id::TIMESTAMP:
      return from == Id::TIMESTAMP || from == Id::DATE32 || from == Id::DATE64;
    case Id::LIST:
      return arrow::is_list(from) || arrow::is_list_view(from);
    default:
      return from == to && (to == Id::STRUCT || to == Id::MAP);
  }
}

Array Cast(const Array& array, const DataType& type, const StoredField& field,
           std::string_view source) {
  arrow::Result<Array> cast = arrow::compute::Cast(*array, type);
  if (cast.ok() || cast.status().IsOutOfMemory()) return Check(std::move(cast));
  throw Damaged(source,
                fmt::format("has a value in \"{}\" that is no {}: {}", field.logical->name(),
                            type->ToString(), Shorten(cast.status().message(), 200)));
}

using Children = arrow::ArrayDataVector;

// The same rows and nulls, over other children.
Array Rebuild(const arrow::ArrayData& data, const DataType& type, Children children) {
  const std::shared_ptr<arrow::ArrayData> copy = data.Copy();
  copy->type = type;
  copy->child_data = std::move(children);
  return arrow::MakeArray(copy);
}

std::shared_ptr<arrow::ArrayData> ConformChild(const arrow::ArrayData& data, int at,
                                               const StoredField& field, std::string_view source) {
  return Conform(arrow::MakeArray(data.child_data[at]), field, source)->data();
}

Array ConformStruct(const arrow::ArrayData& data, const StoredField& field,
                    std::string_view source) {
  const auto positions = MatchFields(field.children, data.type->fields(), source);
  Children children;
  for (size_t at = 0; at < positions.size(); ++at) {
    const StoredField& child = field.children[at];
    children.push_back(positions[at] ? ConformChild(data, *positions[at], child, source)
                                     : Check(arrow::MakeArrayOfNull(child.logical->type(),
                                                                    data.offset + data.length))
                                           ->data());
  }
  return Rebuild(data, field.logical->type(), std::move(children));
}

Array ConformMap(const arrow::ArrayData& data, const StoredField& field, std::string_view source) {
  const DataType& type = field.logical->type();
  const arrow::ArrayData& entries = *data.child_data[0];
  Children pair = {ConformChild(entries, 0, field.children[0], source),
                   ConformChild(entries, 1, field.children[1], source)};
  if (pair[0]->GetNullCount() > 0) throw Damaged(source, "has a map with a null key");
  return Rebuild(data, type, {Rebuild(entries, type->field(0)->type(), std::move(pair))->data()});
}

Array ConformList(Array lists, const StoredField& field, std::string_view source) {
  if (lists->type_id() != Id::LIST) {
    lists = Cast(lists, arrow::list(lists->type()->field(0)), field, source);
  }
  return Rebuild(*lists->data(), field.logical->type(),
                 {ConformChild(*lists->data(), 0, field.children[0], source)});
}

}  // namespace

std::vector<std::optional<int>> MatchFields(std::span<const StoredField> wanted,
                                            const arrow::FieldVector& found,
                                            std::string_view source) {
  std::unordered_map<int64_t, int> by_id;
  std::unordered_map<std::string, int> by_name;
  std::unordered_map<std::string, int> by_lower_name;
  for (int at = 0; at < std::ssize(found); ++at) {
    if (const std::optional<int64_t> id = IdOf(*found[at])) by_id.emplace(*id, at);
    by_name.emplace(found[at]->name(), at);
    by_lower_name.emplace(Lower(found[at]->name()), at);
  }
  std::vector<std::optional<int>> positions;
  for (const StoredField& field : wanted) {
    if (field.id && by_id.empty() && !found.empty()) {
      throw Damaged(source, "has no field ids, though its table maps columns by id");
    }
    positions.push_back(field.id ? Find(by_id, *field.id) : Find(by_name, field.name).or_else([&] {
      return Find(by_lower_name, Lower(field.name));
    }));
  }
  return positions;
}

Array Conform(const Array& array, const StoredField& field, std::string_view source) {
  const DataType& type = field.logical->type();
  const Id::type from = array->type_id();
  if (!arrow::is_nested(from) && array->type()->Equals(type)) return array;
  if (from == Id::NA || type->id() == Id::NA) {
    return Check(arrow::MakeArrayOfNull(type, array->length()));
  }
  if (from == Id::DICTIONARY) {
    const DataType& plain = static_cast<const arrow::DictionaryType&>(*array->type()).value_type();
    return Conform(Cast(array, plain, field, source), field, source);
  }
  if (!CanStandFor(from, type->id())) {
    throw Damaged(
        source, fmt::format("holds \"{}\" as {}, but its table has it as {}", field.logical->name(),
                            Shorten(array->type()->ToString()), Shorten(type->ToString())));
  }
  if (type->id() == Id::STRUCT) return ConformStruct(*array->data(), field, source);
  if (type->id() == Id::MAP) return ConformMap(*array->data(), field, source);
  if (type->id() == Id::LIST) return ConformList(array, field, source);
  if (type->id() == Id::DECIMAL128 && arrow::is_integer(from)) {
    // Arrow casts an integer only to a decimal that holds every integer of its type.
    return Cast(Cast(array, arrow::decimal128(20, 0), field, source), type, field, source);
  }
  return Cast(array, type, field, source);
}

}  // namespace varve::delta
