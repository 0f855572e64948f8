#include "catalog/records.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace varve::catalog::records_detail {

std::string SelectSql(std::string_view table, const Names& columns, std::string_view rest) {
  return fmt::format("SELECT {} FROM {} {}", fmt::join(columns, ", "), table, rest);
}

std::string InsertSql(std::string_view table, const Names& columns) {
  std::vector<std::string> places;
  for (size_t i = 1; i <= columns.size(); ++i) places.push_back(fmt::format("${}", i));
  return fmt::format("INSERT INTO {} ({}) VALUES ({})", table, fmt::join(columns, ", "),
                     fmt::join(places, ", "));
}

std::string UpdateSql(std::string_view table, const Names& columns) {
  std::vector<std::string> assignments;
  for (size_t i = 1; i < columns.size(); ++i) {
    assignments.push_back(fmt::format("{} = ${}", columns[i], i + 1));
  }
  return fmt::format("UPDATE {} SET {} WHERE {} = $1", table, fmt::join(assignments, ", "),
                     columns.front());
}

}  // namespace varve::catalog::records_detail
