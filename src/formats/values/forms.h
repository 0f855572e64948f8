// How one column of one file spells its values.
#pragma once

#include <optional>

#include "formats/read_options.h"
#include "formats/values/moment.h"
#include "formats/values/number.h"

namespace varve::formats {

// The defaults take only what can be read in one way, such as all that base/cells.h writes.
struct Forms {
  // With none, the mark is a point and a comma is refused.
  std::optional<Mark> mark;

  DateFormat date_format;
  std::optional<DateOrder> date_order;  // For 03/04/2025, where `date_format` does not say.
  std::optional<AmbiguousTime> ambiguous_time;

  bool null_markers = false;  // Whether NA and its kin are blank, outside text.
  uint16_t currency = 0;      // The one sign that a number may have, as in Number.
  bool percent = false;       // Whether 12% is 12.

  bool operator==(const Forms&) const = default;
};

}  // namespace varve::formats
