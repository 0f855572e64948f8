// The first records of a text file, as one dialect reads them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/csv/records.h"
#include "formats/csv/splitter.h"
#include "formats/grid.h"

namespace varve::formats {

struct SampleRow {
  std::vector<Cell> cells;
  int64_t line = 0;
  int64_t last_line = 0;
  Flaw flaw = Flaw::kNone;
};

struct Sample {
  std::vector<SampleRow> rows;  // Without the empty ones.
  std::unique_ptr<std::string> unescaped = std::make_unique<std::string>();

  std::vector<GridRow> AsGrid() const;
};

// `head` may have been cut inside a quoted cell, and must outlive the sample.
Sample ReadSample(const Chunk& head, const Dialect& dialect);

}  // namespace varve::formats
