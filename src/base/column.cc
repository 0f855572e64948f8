#include "base/column.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace varve {

Column ExtraColumn() { return {.name = std::string(kExtraColumn), .type = Type::kJson}; }

std::vector<std::string> NamesOf(std::span<const Column> columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(column.name);
  return names;
}

std::optional<size_t> FindColumn(std::span<const Column> columns, std::string_view label) {
  if (label.empty()) return std::nullopt;
  for (const bool exactly : {true, false}) {
    for (const auto spelling : {&Column::name, &Column::header, &Column::alias}) {
      for (size_t i = 0; i < columns.size(); ++i) {
        const std::string& known = columns[i].*spelling;
        if (exactly ? known == label : EqualIgnoringCase(Trim(known), Trim(label))) return i;
      }
    }
  }
  return std::nullopt;
}

size_t RequireColumn(std::span<const Column> columns, std::string_view label,
                     std::string_view user) {
  if (const auto position = FindColumn(columns, label)) return *position;
  const std::vector<std::string> names = NamesOf(columns);
  throw Refusal(
      "unknown_column",
      fmt::format("{} names \"{}\", and there is no such column.", user, Shorten(label)),
      fmt::format("{}The columns are {}.", Suggestion(label, names), ListSome(names, 30)));
}

}  // namespace varve
