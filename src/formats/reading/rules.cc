#include "formats/reading/rules.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "formats/values/zone.h"

namespace varve::formats {
namespace {

Mark ParseMark(std::string_view text) {
  if (text == "." || text == "point") return Mark::kPoint;
  if (text == "," || text == "comma") return Mark::kComma;
  throw UsageError(fmt::format("\"{}\" is not a decimal mark.", Shorten(text)),
                   "Give --decimal . or --decimal ,");
}

}  // namespace

Rules::Rules(ReadOptions stated, Columns columns, const Json& memory)
    : options(std::move(stated)), known(std::move(columns)), habits(Habits::FromJson(memory)) {
  if (options.skip.value_or(0) < 0 || options.skip_footer.value_or(0) < 0) {
    throw UsageError("A number of lines to skip cannot be negative.",
                     "Give --skip and --skip-footer 0 or more.");
  }
  if (options.zone) Zone{*options.zone};
  if (options.decimal) mark = ParseMark(*options.decimal);
  if (options.date_format || !habits.date_format.empty()) {
    date_format = DateFormat::Parse(options.date_format.value_or(habits.date_format));
  }
  if (options.nulls.empty()) options.nulls = habits.nulls;
  if (habits.no_footer && !options.skip_footer) options.skip_footer = 0;
  if (habits.stated_header && !options.header) options.header = true;
}

SourceContext Rules::ForSource() const {
  return {.options = options, .known = known, .had_no_header = habits.no_header};
}

}  // namespace varve::formats
