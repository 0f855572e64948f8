#include "operations/schema.h"

namespace varve::operations {
namespace {

Json OfType(std::string_view type) { return Json::Object({{"type", type}}); }

// An empty optional is left out of an object, but in a list or a map it is null.
Json ItemSchema(const Shape& container, Direction direction) {
  const Shape& item = container.parts.front();
  Json schema = SchemaOf(item, direction);
  if (!item.optional || direction == Direction::kRequest) return schema;
  return Json::Object({{"anyOf", Json::Array({schema, OfType("null")})}});
}

std::string Meaning(const Shape& part, Direction direction) {
  std::string help(part.field.help);
  if (direction == Direction::kAnswer || !Has(part, kLocalPath)) return help;
  return Has(part, kOutputPath) ? help + " A plain file name: the file becomes an export."
                                : "The ids of uploads, from `uploads.create`.";
}

Json ObjectSchema(const Shape& shape, Direction direction) {
  Json properties = Json::Object();
  Json required;
  for (const Shape& part : shape.parts) {
    Json schema = SchemaOf(part, direction);
    const std::string meaning = Meaning(part, direction);
    if (!meaning.empty()) schema.Set("description", meaning);
    properties.Set(part.field.name, std::move(schema));
    if (direction == Direction::kRequest ? Has(part, kNeeded)
                                         : !part.optional && !Has(part, kSparse)) {
      required.Append(part.field.name);
    }
  }
  Json schema = Json::Object({{"type", "object"}, {"properties", properties}});
  if (!required.is_null()) schema.Set("required", required);
  if (direction == Direction::kRequest) schema.Set("additionalProperties", false);
  return schema;
}

}  // namespace

Json SchemaOf(const Shape& shape, Direction direction) {
  switch (shape.kind) {
    case Shape::kAny:
      break;
    case Shape::kBool:
      return OfType("boolean");
    case Shape::kInteger:
      return Json::Object({{"type", "integer"}, {"format", "int64"}});
    case Shape::kText:
      if (shape.choices.empty()) return OfType("string");
      return Json::Object({{"type", "string"},
                           {"enum", Json::Array({shape.choices.begin(), shape.choices.end()})}});
    case Shape::kList:
      return Json::Object({{"type", "array"}, {"items", ItemSchema(shape, direction)}});
    case Shape::kMap:
      return Json::Object(
          {{"type", "object"}, {"additionalProperties", ItemSchema(shape, direction)}});
    case Shape::kObject:
      return ObjectSchema(shape, direction);
  }
  return Json::Object();
}

}  // namespace varve::operations
