// What a source with nested fields must know of the columns that those fields will fill.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "formats/source.h"

namespace varve::formats {

class KnownFields {
 public:
  // Takes the known columns, the stated types and the renames.
  explicit KnownFields(const SourceContext& context);

  // The kind of the column that a dotted path seems to mean.
  std::optional<Type::Kind> KindAt(std::string_view path) const;

  // Whether some column takes a field that is nested under `path`.
  bool HasFieldsUnder(std::string_view path) const;

  // Whether an object at `path` is one json value, and not a column for each of its fields.
  bool StaysWhole(std::string_view path) const;

 private:
  void Add(const std::string& label, Type::Kind kind);

  std::map<std::string, Type::Kind, std::less<>> by_label_;
  std::map<std::string, Type::Kind> by_name_;  // Each label as the column name that it would get.
  std::set<std::string> parents_;
};

}  // namespace varve::formats
