// Typed rows on their way from a file to a dataset.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/batch.h"

namespace varve::formats {

// A cell that its column cannot hold exactly, or a record that does not fit its file.
struct Fault {
  uint32_t row = 0;
  std::optional<size_t> column;    // Nothing if it is the whole record that is at fault.
  std::string value;               // In full, as the file has it.
  std::string rule;                // Such as "type", "zone" or "shape".
  std::string detail;              // "has 3 decimal places; the column keeps 2"
  std::vector<std::string> flags;  // What would cure it, if anything: {"--skip-footer", "2"}.
};

struct Block {
  Batch batch;                 // Every record, faulty ones too. A faulty cell is null.
  size_t input = 0;            // Which file they came from.
  std::vector<int64_t> lines;  // Where each starts, from 1. The row number if there are no lines.
  std::vector<Fault> faults;   // Ordered by row.
  uint64_t bytes = 0;          // How much of the file this stands for, to show progress.
};

}  // namespace varve::formats
