#include "formats/values/cell_store.h"

#include <arrow/array/array_base.h>

#include "base/cells.h"

namespace varve::formats {
namespace {

CellKind KindOf(const Type& type, std::string_view text) {
  switch (type.kind()) {
    case Type::kText:
      return CellKind::kQuoted;
    case Type::kBinary:
      return CellKind::kString;
    case Type::kBool:
      return CellKind::kBool;
    case Type::kList:
    case Type::kJson:
      return CellKind::kNested;
    case Type::kDate:
    case Type::kTime:
    case Type::kTimestamp:
      return CellKind::kTemporal;
    default:
      return text == "NaN" || text.ends_with("Infinity") ? CellKind::kString : CellKind::kNumber;
  }
}

// In lists of timestamps too, a Z can only be a zone.
bool HoldsTimestamps(const Type& type) {
  return type.kind() == Type::kList ? HoldsTimestamps(type.element())
                                    : type.kind() == Type::kTimestamp;
}

}  // namespace

void CellStore::Add(CellKind kind, std::string_view text) {
  if (kind == CellKind::kBlank) text = {};
  text_ += text;
  cells_.push_back({.size = static_cast<uint32_t>(text.size()), .kind = kind});
}

std::vector<Cell> CellStore::cells() const {
  std::vector<Cell> cells = cells_;
  const char* next = text_.data();
  for (Cell& cell : cells) {
    cell.data = next;
    next += cell.size;
  }
  return cells;
}

CellStore SpellOut(const arrow::Array& values, const Type& type, bool zoneless) {
  CellStore store;
  std::string text;
  for (int64_t row = 0; row < values.length(); ++row) {
    text.clear();
    AppendCellText(values, row, type, text);
    if (zoneless && HoldsTimestamps(type)) std::erase(text, 'Z');
    store.Add(values.IsNull(row) ? CellKind::kBlank : KindOf(type, text), text);
  }
  return store;
}

}  // namespace varve::formats
