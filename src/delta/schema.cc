#include "delta/schema.h"

#include <arrow/type.h>
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/batch.h"
#include "base/text.h"
#include "delta/refusals.h"
#include "delta/stored_field.h"

namespace varve::delta {
namespace {

constexpr std::string_view kSchema = "The Delta table's schema";
constexpr std::string_view kTypeKey = "varve.type";

Type::Kind InnermostKind(const Type& type) {
  return type.kind() == Type::kList ? InnermostKind(type.element()) : type.kind();
}

Json TypeJson(const Type& type) {
  switch (type.kind()) {
    case Type::kText:
    case Type::kJson:
      return "string";
    case Type::kInt16:
      return "short";
    case Type::kInt32:
      return "integer";
    case Type::kInt64:
    case Type::kTime:
      return "long";
    case Type::kFloat32:
      return "float";
    case Type::kFloat64:
      return "double";
    case Type::kBool:
      return "boolean";
    case Type::kDecimal:
    case Type::kDate:
    case Type::kTimestamp:
    case Type::kBinary:
      return type.ToString();
    case Type::kList:
      return Json::Object(
          {{"type", "array"}, {"elementType", TypeJson(type.element())}, {"containsNull", true}});
  }
  std::unreachable();
}

Json FieldJson(const Column& column) {
  Json metadata = Json::Object();
  const Type::Kind innermost = InnermostKind(column.type);
  if (innermost == Type::kTime || innermost == Type::kJson) {
    metadata.Set(kTypeKey, column.type.ToString());
  }
  return Json::Object({{"name", column.name},
                       {"type", TypeJson(column.type)},
                       {"nullable", !column.required},
                       {"metadata", std::move(metadata)}});
}

std::shared_ptr<arrow::DataType> PrimitiveType(const std::string& name, bool is_time) {
  if (name == "string") return arrow::utf8();
  if (name == "long") return is_time ? ArrowType(Type::kTime) : arrow::int64();
  if (name == "integer") return arrow::int32();
  if (name == "short") return arrow::int16();
  if (name == "byte") return arrow::int8();
  if (name == "float") return arrow::float32();
  if (name == "double") return arrow::float64();
  if (name == "boolean") return arrow::boolean();
  if (name == "binary") return arrow::binary();
  if (name == "date") return arrow::date32();
  if (name == "timestamp") return ArrowType(Type::kTimestamp);
  if (name == "timestamp_ntz") return arrow::timestamp(arrow::TimeUnit::MICRO);
  if (name == "void") return arrow::null();
  if (name == "decimal") return arrow::decimal128(10, 0);
  if (name.starts_with("decimal(")) return ArrowType(Type::Parse(name));
  throw Unsupported("read", fmt::format("the type {}", Shorten(name)));
}

arrow::FieldVector LogicalFields(std::span<const StoredField> fields) {
  arrow::FieldVector logical;
  for (const StoredField& field : fields) logical.push_back(field.logical);
  return logical;
}

std::vector<StoredField> ReadFields(const Json& type, ColumnMapping mapping);

StoredField ReadType(const std::string& name, const Json& type, ColumnMapping mapping,
                     bool is_time) {
  StoredField field{.name = name};
  std::vector<StoredField>& children = field.children;
  std::shared_ptr<arrow::DataType> logical;
  if (type.kind() != Json::Kind::kObject) {
    logical = PrimitiveType(type.AsString(), is_time);
  } else if (const std::string& kind = type["type"].AsString(); kind == "struct") {
    children = ReadFields(type, mapping);
    logical = arrow::struct_(LogicalFields(children));
  } else if (kind == "array") {
    children.push_back(ReadType("element", type["elementType"], mapping, is_time));
    logical = arrow::list(children[0].logical);
  } else if (kind == "map") {
    children.push_back(ReadType("key", type["keyType"], mapping, false));
    children.push_back(ReadType("value", type["valueType"], mapping, false));
    logical = arrow::map(children[0].logical->type(), children[1].logical);
  } else if (kind == "udt") {
    return ReadType(name, type["sqlType"], mapping, false);
  } else {
    throw Unsupported("read", fmt::format("the type {}", Shorten(kind)));
  }
  field.logical = arrow::field(name, std::move(logical));
  return field;
}

std::vector<StoredField> ReadFields(const Json& type, ColumnMapping mapping) {
  if (type["fields"].kind() != Json::Kind::kArray) throw Damaged(kSchema, "lists no fields");
  std::vector<StoredField> fields;
  std::unordered_set<std::string_view> names;
  for (const Json& json : type["fields"].items()) {
    const std::string& name = json["name"].AsString();
    if (!names.insert(name).second) {
      throw Damaged(kSchema, fmt::format("has two fields called \"{}\"", Shorten(name)));
    }
    const Json& metadata = json["metadata"];
    const std::string& marked = metadata[kTypeKey].text();
    const bool is_time = marked == "time" || marked.contains("<time>");
    StoredField field = ReadType(name, json["type"], mapping, is_time);
    if (mapping != ColumnMapping::kNone) {
      field.name = metadata["delta.columnMapping.physicalName"].AsString();
    }
    if (mapping == ColumnMapping::kId) field.id = metadata["delta.columnMapping.id"].AsInt();
    fields.push_back(std::move(field));
  }
  return fields;
}

StoredField PlainField(std::shared_ptr<arrow::Field> logical) {
  StoredField field{.name = logical->name()};
  for (const auto& child : logical->type()->fields()) field.children.push_back(PlainField(child));
  field.logical = std::move(logical);
  return field;
}

}  // namespace

std::string SchemaString(std::span<const Column> columns) {
  Json fields = Json::Array();
  for (const Column& column : columns) fields.Append(FieldJson(column));
  return Json::Object({{"type", "struct"}, {"fields", std::move(fields)}}).Dump();
}

ColumnMapping MappingOf(const Snapshot& snapshot) {
  const Properties& configuration = snapshot.metadata.configuration;
  const auto entry = configuration.find("delta.columnMapping.mode");
  // Under the first reader version the property has no effect.
  if (entry == configuration.end() || snapshot.protocol.reader_version < 2) {
    return ColumnMapping::kNone;
  }
  const std::string mode = Lower(entry->second);
  if (mode == "none") return ColumnMapping::kNone;
  if (mode == "name") return ColumnMapping::kName;
  if (mode == "id") return ColumnMapping::kId;
  throw Unsupported("read", fmt::format("the columnMapping mode \"{}\"", Shorten(mode)));
}

Json ParseSchemaJson(const Metadata& metadata) {
  try {
    return Json::Parse(metadata.schema, "It");
  } catch (const Error& error) {
    throw Damaged(kSchema, "cannot be read. " + error.message);
  }
}

std::vector<StoredField> StoredFields(const Metadata& metadata, ColumnMapping mapping) {
  const Json schema = ParseSchemaJson(metadata);
  try {
    std::vector<StoredField> fields = ReadFields(schema, mapping);
    for (size_t at = 0; at < fields.size(); ++at) {
      const bool required = schema["fields"].items()[at]["nullable"] == Json(false);
      if (required) fields[at].logical = fields[at].logical->WithNullable(false);
    }
    return fields;
  } catch (const Error& error) {
    if (error.code != "bad_json" && error.code != "bad_type") throw;
    throw Damaged(kSchema, "cannot be read. " + error.message);
  }
}

std::vector<StoredField> StoredFields(std::span<const Column> columns) {
  std::vector<StoredField> fields;
  for (const Column& column : columns) {
    fields.push_back(PlainField(arrow::field(column.name, ArrowType(column.type))));
  }
  return fields;
}

std::shared_ptr<arrow::Schema> LogicalSchema(std::span<const StoredField> fields) {
  return arrow::schema(LogicalFields(fields));
}

std::shared_ptr<arrow::Schema> LogicalSchema(const Metadata& metadata) {
  return LogicalSchema(StoredFields(metadata, ColumnMapping::kNone));
}

}  // namespace varve::delta
