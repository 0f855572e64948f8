#include "base/range.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace varve {

void CheckRange(std::string_view flag, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return;
  throw Refusal("out_of_range", fmt::format("{} cannot be {}.", flag, Grouped(value)),
                most >= INT32_MAX && value < least
                    ? fmt::format("Choose {} or more.", least)
                    : fmt::format("Choose a number from {} to {}.", Grouped(least), Grouped(most)));
}

}  // namespace varve
