// A column of cells to an array of one type.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/convert.h"
#include "formats/source.h"
#include "formats/values/forms.h"

namespace varve::formats {

struct Parsed : Converted {
  // The rows that are neither blank nor in the type's plain spelling. Only these can tell a study
  // that has seen such values anything new.
  std::vector<uint32_t> unusual;
};

// Each value is exact, or null with a fault. Faults are ordered by row and name no column.
// Cells that lie within `around` are read faster.
Parsed ParseCells(std::span<const Cell> cells, const Column& column, const Forms& forms,
                  std::string_view around = {});

// A cell that is not blank, as JSON. Text of any kind becomes a string.
void AppendAsJson(const Cell& cell, std::string& out);

}  // namespace varve::formats
