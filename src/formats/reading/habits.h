// How a dataset's files have been written, which settles what a later file leaves open.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "formats/values/forms.h"

namespace varve::formats {

struct Convention {
  std::optional<Mark> mark;
  std::optional<DateOrder> date_order;  // Day-first or month-first.
};

struct Habits {
  Convention convention;
  std::map<std::string, Convention> exceptions;  // The columns that differ from it, by name.
  std::string delimiter;                         // Of the file that showed the mark.

  // What a person stated, and no file can show.
  std::string date_format;  // A pattern, or ymd.
  std::vector<std::string> nulls;
  bool no_footer = false;
  bool stated_header = false;

  bool no_header = false;
  bool dates_went_both_ways = false;  // So that earlier files are no guide to their order.

  // Passes over what it does not understand, which another release may have written.
  static Habits FromJson(const Json& json);
  Json ToJson() const;

  Convention ConventionOf(const std::string& column) const;
};

}  // namespace varve::formats
