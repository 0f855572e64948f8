// JSON to and from anything made of the structs and enums that base/fields.h describes.
//
// Besides those it knows bool, int64_t, strings, Json, optionals, vectors, maps by string, the
// ordinals of base/versions.h, and any class with Parse and ToString.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/json.h"
#include "base/shape.h"
#include "base/versions.h"

namespace varve {

enum class UnknownFields { kRefuse, kIgnore };

namespace binding_detail {

template <class T, template <class...> class Template>
constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
constexpr bool kIs<Template<Arguments...>, Template> = true;

template <class T>
concept Scalar = std::same_as<T, bool> || std::same_as<T, int64_t> ||
                 std::same_as<T, std::string> || std::same_as<T, Json>;
template <class T>
concept Textual = requires(std::string_view text) { T::Parse(text).ToString(); };

// Where in a document a value is, for refusals: "The structure's columns[2].type".
struct Path {
  std::string_view document;
  UnknownFields unknown;
  std::string steps;

  Path Field(std::string_view name) const;
  Path Item(size_t index) const;

  // Each refuses with `bad_field`.
  const Json& Expect(const Json& json, Json::Kind kind) const;
  int64_t Integer(const Json& json) const;
  size_t Choice(const Json& json, std::span<const std::string_view> choices) const;
  void CheckFields(const Json& json, std::span<const FieldInfo> fields) const;
};

void AddField(const FieldInfo& field, Json value, bool is_optional, Json& object);

template <class T>
void Read(const Json& json, const Path& path, T& value) {
  if constexpr (std::same_as<T, Json>) {
    value = json;
  } else if constexpr (std::same_as<T, bool>) {
    value = path.Expect(json, Json::Kind::kBool).AsBool();
  } else if constexpr (std::same_as<T, int64_t>) {
    value = path.Integer(json);
  } else if constexpr (std::same_as<T, std::string>) {
    value = path.Expect(json, Json::Kind::kString).text();
  } else if constexpr (kIs<T, Ordinal>) {
    value.value = path.Integer(json);
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(path.Choice(json, Spellings(value)));
  } else if constexpr (Textual<T>) {
    value = T::Parse(path.Expect(json, Json::Kind::kString).text());
  } else if constexpr (kIs<T, std::optional>) {
    Read(json, path, value.emplace());
  } else if constexpr (kIs<T, std::vector>) {
    for (const Json& item : path.Expect(json, Json::Kind::kArray).items()) {
      const Path item_path = path.Item(value.size());
      Read(item, item_path, value.emplace_back());
    }
  } else if constexpr (kIs<T, std::map>) {
    for (const auto& [key, item] : path.Expect(json, Json::Kind::kObject).members()) {
      Read(item, path.Field(key), value[key]);
    }
  } else {
    std::vector<FieldInfo> fields;
    value.Fields([&](auto&, const FieldInfo& field) { fields.push_back(field); });
    path.CheckFields(json, fields);
    value.Fields([&](auto& member, const FieldInfo& field) {
      if (!json[field.name].is_null()) Read(json[field.name], path.Field(field.name), member);
    });
  }
}

}  // namespace binding_detail

// An empty optional field is left out.
template <class T>
Json ToJson(const T& value) {
  using binding_detail::kIs;
  if constexpr (binding_detail::Scalar<T>) {
    return value;
  } else if constexpr (kIs<T, Ordinal>) {
    return value.value;
  } else if constexpr (std::is_enum_v<T>) {
    return Spelling(value);
  } else if constexpr (binding_detail::Textual<T>) {
    return value.ToString();
  } else if constexpr (kIs<T, std::optional>) {
    return value ? ToJson(*value) : Json();
  } else if constexpr (kIs<T, std::vector>) {
    Json array = Json::Array();
    for (const auto& item : value) array.Append(ToJson(item));
    return array;
  } else if constexpr (kIs<T, std::map>) {
    Json object = Json::Object();
    for (const auto& [key, item] : value) object.Set(key, ToJson(item));
    return object;
  } else {
    Json object = Json::Object();
    value.Fields([&]<class Member>(const Member& member, const FieldInfo& field) {
      binding_detail::AddField(field, ToJson(member), kIs<Member, std::optional>, object);
    });
    return object;
  }
}

// A null or absent field keeps its default. `document` starts a refusal: "The request".
template <class T>
T FromJson(const Json& json, std::string_view document,
           UnknownFields unknown = UnknownFields::kRefuse) {
  T value{};
  binding_detail::Read(json, {.document = document, .unknown = unknown}, value);
  return value;
}

template <class T>
Shape ShapeOf() {
  using binding_detail::kIs;
  Shape shape;
  if constexpr (std::same_as<T, bool>) {
    shape.kind = Shape::kBool;
  } else if constexpr (std::same_as<T, int64_t> || kIs<T, Ordinal>) {
    shape.kind = Shape::kInteger;
  } else if constexpr (std::same_as<T, std::string> || binding_detail::Textual<T>) {
    shape.kind = Shape::kText;
  } else if constexpr (std::is_enum_v<T>) {
    shape.kind = Shape::kText;
    for (const std::string_view choice : Spellings(T{})) shape.choices.push_back(choice);
  } else if constexpr (kIs<T, std::optional>) {
    shape = ShapeOf<typename T::value_type>();
    shape.optional = true;
  } else if constexpr (kIs<T, std::vector>) {
    shape.kind = Shape::kList;
    shape.parts.push_back(ShapeOf<typename T::value_type>());
  } else if constexpr (kIs<T, std::map>) {
    shape.kind = Shape::kMap;
    shape.parts.push_back(ShapeOf<typename T::mapped_type>());
  } else if constexpr (!std::same_as<T, Json>) {
    shape.kind = Shape::kObject;
    const T example{};
    example.Fields([&]<class Member>(const Member&, const FieldInfo& field) {
      shape.parts.emplace_back(ShapeOf<Member>()).field = field;
    });
  }
  return shape;
}

}  // namespace varve
