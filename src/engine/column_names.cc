#include "engine/column_names.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "engine/sql_text.h"

namespace varve::engine {

void ColumnNames::Add(const std::string& name) {
  const std::string lower = Lower(name);
  if (name.empty() || IsPrivateName(name) || !names_.insert(lower).second) return;
  list_.push_back(name);
  for (size_t dot = lower.find('.'); dot < limits::kColumnNameLength;
       dot = lower.find('.', dot + 1)) {
    prefixes_.insert(lower.substr(0, dot));
  }
}

bool ColumnNames::Has(std::string_view name) const { return names_.contains(Lower(name)); }

bool ColumnNames::HasFieldsUnder(std::string_view prefix) const {
  return prefixes_.contains(Lower(prefix));
}

bool ColumnNames::JoinDotted(std::vector<std::string>& parts, size_t first) const {
  size_t known_end = 0;
  size_t end = first + 1;
  for (std::string name = parts[first];; name += '.' + parts[end++]) {
    if (Has(name)) known_end = end;
    if (end == parts.size() || !HasFieldsUnder(name)) break;
  }
  if (known_end != 0) end = known_end;
  parts[first] = Join(std::span(parts).subspan(first, end - first), ".");
  parts.erase(parts.begin() + first + 1, parts.begin() + end);
  return known_end != 0;
}

}  // namespace varve::engine
