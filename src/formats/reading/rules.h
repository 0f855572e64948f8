// All that a load is told about its files: the flags, over what the dataset remembers.
#pragma once

#include <optional>

#include "formats/read_options.h"
#include "formats/reading/habits.h"
#include "formats/source.h"

namespace varve::formats {

struct Rules {
  // Refuses options that make no sense as wrong usage.
  Rules(ReadOptions stated, Columns columns, const Json& memory);

  ReadOptions options;
  Columns known;
  Habits habits;

  std::optional<Mark> mark;
  DateFormat date_format;

  SourceContext ForSource() const;
};

}  // namespace varve::formats
