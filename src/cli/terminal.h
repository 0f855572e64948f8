// Text for a person at a terminal. Users' text passes through Printable, so that a cell cannot
// move the cursor or break a line.
#pragma once

#include <exception>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace varve::cli {

// With control characters spelled out, as \n or \x1b.
std::string Printable(std::string_view text);

// A value as a table shows it: text as it is, NULL for null, and lists as JSON.
std::string Shown(const Json& value);

// A count with its thousands marked.
std::string Count(const Json& number);

// "2025-03-31 18:00:00" from an RFC 3339 time in UTC.
std::string Moment(const Json& time);

std::string Size(int64_t bytes);

// The texts of a JSON list, with commas between.
std::string Listed(const Json& list);

class Table {
 public:
  // With no headings, there is no heading row.
  explicit Table(std::vector<std::string> headings = {});

  void AlignRight(std::initializer_list<size_t> columns);
  void Add(std::vector<std::string> cells);

  // Columns that are empty in every row are left out if `compact`.
  std::string Render(std::string_view indent = "", bool compact = false) const;

 private:
  std::vector<std::vector<std::string>> rows_;
  std::set<size_t> right_;
  bool has_headings_;
};

// PrintOut throws OutputClosed once nobody reads the output, as after `| head`.
struct OutputClosed : std::exception {};
void PrintOut(std::string_view text);
void PrintErr(std::string_view text);

}  // namespace varve::cli
