#include "formats/convert.h"

#include <arrow/array/array_base.h>

#include "formats/values/cell_store.h"
#include "formats/values/parse_cells.h"

namespace varve::formats {

Converted Convert(const Array& values, const Type& from, const Column& to) {
  if (from == to.type) return {.values = values};
  if (values->null_count() == values->length()) {
    return {.values = NullArray(to.type, values->length())};
  }
  const CellStore spelled = SpellOut(*values, from);
  return ParseCells(spelled.cells(), to, {});
}

}  // namespace varve::formats
