// What a request or an answer looks like, for those who derive flags, schemas and docs from it.
#pragma once

#include <string_view>
#include <vector>

#include "base/fields.h"

namespace varve {

struct Shape {
  enum Kind { kAny, kBool, kInteger, kText, kList, kMap, kObject };

  Kind kind = kAny;
  bool optional = false;                  // Absent means something other than the default.
  std::vector<std::string_view> choices;  // For text that spells an enum.
  std::vector<Shape> parts;               // A list's or map's one item, or an object's fields.
  FieldInfo field;                        // Set on an object's parts.
};

inline bool Has(const Shape& shape, FieldTrait trait) { return (shape.field.traits & trait) != 0; }

}  // namespace varve
