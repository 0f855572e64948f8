#include "delta/json_rows.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_dict.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/record_batch.h>

#include <cmath>

#include "base/cells.h"
#include "delta/value.h"

namespace varve::delta {
namespace {

Json StructJson(const arrow::StructArray& structs, int64_t row) {
  std::vector<Json::Member> members;
  for (int at = 0; at < structs.num_fields(); ++at) {
    Json value = ValueJson(*structs.field(at), row);
    if (!value.is_null()) members.emplace_back(structs.type()->field(at)->name(), std::move(value));
  }
  return Json::Object(std::move(members));
}

Json MapJson(const arrow::MapArray& maps, int64_t row) {
  std::vector<Json::Member> members;
  for (int64_t at = maps.value_offset(row); at < maps.value_offset(row + 1); ++at) {
    members.emplace_back(ValueJson(*maps.keys(), at).text(), ValueJson(*maps.items(), at));
  }
  return Json::Object(std::move(members));
}

template <class Lists>
Json ListJson(const Lists& lists, int64_t row) {
  Json items = Json::Array();
  for (int64_t at = lists.value_offset(row); at < lists.value_offset(row + 1); ++at) {
    items.Append(ValueJson(*lists.values(), at));
  }
  return items;
}

Json FloatJson(const arrow::Array& array, int64_t row) {
  const Value value = ValueAt(array, row);
  if (!std::isfinite(std::get<double>(value))) return {};
  return Json::Number(CellText(*Repeat(value, arrow::float64(), 1), 0, Type::kFloat64));
}

Json TimestampJson(const arrow::Array& array, int64_t row) {
  const auto unit = static_cast<const arrow::TimestampType&>(*array.type()).unit();
  return unit == arrow::TimeUnit::MICRO ? CellText(array, row, Type::kTimestamp) : Json();
}

Json DecimalJson(const arrow::Array& array, int64_t row) {
  const auto& type = static_cast<const arrow::DecimalType&>(*array.type());
  return Json::Number(CellText(array, row, Type::Decimal(type.precision(), type.scale())));
}

void Append(const Json& json, arrow::ArrayBuilder& builder, const arrow::DataType& type) {
  if (json.is_null()) return Check(builder.AppendNull());
  switch (type.id()) {
    case arrow::Type::STRUCT:
      Check(static_cast<arrow::StructBuilder&>(builder).Append());
      for (int at = 0; at < type.num_fields(); ++at) {
        Append(json[type.field(at)->name()], *builder.child(at), *type.field(at)->type());
      }
      return;
    case arrow::Type::MAP: {
      auto& maps = static_cast<arrow::MapBuilder&>(builder);
      Check(maps.Append());
      for (const auto& [key, value] : json.members()) {
        Append(key, *maps.key_builder(), *arrow::utf8());
        Append(value, *maps.item_builder(), *arrow::utf8());
      }
      return;
    }
    case arrow::Type::LIST: {
      auto& lists = static_cast<arrow::ListBuilder&>(builder);
      Check(lists.Append());
      for (const Json& item : json.items()) Append(item, *lists.value_builder(), *arrow::utf8());
      return;
    }
    case arrow::Type::BOOL:
      return Check(static_cast<arrow::BooleanBuilder&>(builder).Append(json.AsBool()));
    case arrow::Type::INT32:
      return Check(
          static_cast<arrow::Int32Builder&>(builder).Append(static_cast<int32_t>(json.AsInt())));
    case arrow::Type::INT64:
      return Check(static_cast<arrow::Int64Builder&>(builder).Append(json.AsInt()));
    default:
      return Check(static_cast<arrow::StringBuilder&>(builder).Append(json.AsString()));
  }
}

}  // namespace

Json ValueJson(const arrow::Array& array, int64_t row) {
  if (array.IsNull(row)) return {};
  switch (array.type_id()) {
    case arrow::Type::STRUCT:
      return StructJson(static_cast<const arrow::StructArray&>(array), row);
    case arrow::Type::MAP:
      return MapJson(static_cast<const arrow::MapArray&>(array), row);
    case arrow::Type::LIST:
      return ListJson(static_cast<const arrow::ListArray&>(array), row);
    case arrow::Type::LARGE_LIST:
      return ListJson(static_cast<const arrow::LargeListArray&>(array), row);
    case arrow::Type::DICTIONARY: {
      const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
      return ValueJson(*coded.dictionary(), coded.GetValueIndex(row));
    }
    case arrow::Type::STRING:
      return static_cast<const arrow::StringArray&>(array).GetView(row);
    case arrow::Type::LARGE_STRING:
      return static_cast<const arrow::LargeStringArray&>(array).GetView(row);
    case arrow::Type::STRING_VIEW:
      return static_cast<const arrow::StringViewArray&>(array).GetView(row);
    case arrow::Type::BOOL:
      return std::get<Whole>(ValueAt(array, row)) != 0;
    case arrow::Type::INT8:
    case arrow::Type::INT16:
    case arrow::Type::INT32:
    case arrow::Type::INT64:
      return static_cast<int64_t>(std::get<Whole>(ValueAt(array, row)));
    case arrow::Type::FLOAT:
    case arrow::Type::DOUBLE:
      return FloatJson(array, row);
    case arrow::Type::DECIMAL128:
      return DecimalJson(array, row);
    case arrow::Type::DATE32:
      return CellText(array, row, Type::kDate);
    case arrow::Type::TIMESTAMP:
      return TimestampJson(array, row);
    default:
      return {};
  }
}

Batch BatchOfObjects(const std::shared_ptr<arrow::Schema>& schema, std::span<const Json> objects) {
  std::vector<Array> arrays;
  for (const auto& field : schema->fields()) {
    const std::unique_ptr<arrow::ArrayBuilder> builder = Check(arrow::MakeBuilder(field->type()));
    for (const Json& object : objects) Append(object[field->name()], *builder, *field->type());
    arrays.push_back(Check(builder->Finish()));
  }
  return arrow::RecordBatch::Make(schema, std::ssize(objects), std::move(arrays));
}

}  // namespace varve::delta
