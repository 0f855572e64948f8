// Cells that own their text, for values that do not lie in a file's block.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/source.h"

namespace varve::formats {

class CellStore {
 public:
  void Add(CellKind kind, std::string_view text = {});
  size_t size() const { return cells_.size(); }

  // They last until the store changes or moves.
  std::vector<Cell> cells() const;

 private:
  std::string text_;
  std::vector<Cell> cells_;
};

// Typed values as base/cells.h spells them. `zoneless` timestamps are spelled with no Z.
CellStore SpellOut(const arrow::Array& values, const Type& type, bool zoneless = false);

}  // namespace varve::formats
