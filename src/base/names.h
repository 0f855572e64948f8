// The rules for the names of datasets and columns.
#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <unordered_set>

namespace varve {

// A name that has passed the rules: a lowercase letter, then lowercase letters, digits and `_`.
class DatasetName {
 public:
  DatasetName() = default;

  // Refuses with `bad_name`, and offers a name that would do.
  static DatasetName Parse(std::string_view text);
  const std::string& ToString() const { return text_; }

  auto operator<=>(const DatasetName&) const = default;

 private:
  std::string text_;
};

// A valid name that is near any text, with room for a number after it.
std::string DatasetNameFor(std::string_view text);

// Lets fmt print a name.
inline std::string_view format_as(const DatasetName& name) {  // NOLINT(*-identifier-naming)
  return name.ToString();
}

// Whether SQL would need the word quoted. The list is frozen, since stored names depend on it.
bool IsReservedWord(std::string_view word);

// ASCII identifiers joined by dots, the first of them no reserved word.
bool IsColumnName(std::string_view name);

// A valid header as it is, and any other in lowercase ASCII: "Order Date" gives order_date,
// "Währung" wahrung, "Order" order_ and "2024" _2024. Dots between words stay. Empty if the
// header has no letter or digit.
std::string ColumnNameFor(std::string_view header);

// Hands out column names that differ from each other by more than case.
class UniqueNames {
 public:
  // `name` if it is free, else the first free one of name_2, name_3 and so on.
  std::string Claim(std::string_view name);

 private:
  std::unordered_set<std::string> taken_;
};

}  // namespace varve
