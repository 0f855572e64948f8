// Whatever text a type takes, the value reads back the same from its plain spelling; and the quick
// readers agree with the general ones, to which padding sends a cell.
#include <arrow/array/array_base.h>

#include <cstdint>

#include "base/cells.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/values/parse_cells.h"

namespace varve::formats {
namespace {

std::optional<std::string> Read(std::string_view text, const Column& column, const Forms& forms) {
  const std::string around = std::string(16, '7') + std::string(text);
  const Cell cell{around.data() + 16, static_cast<uint32_t>(text.size()), CellKind::kQuoted};
  const Parsed parsed = ParseCells({&cell, 1}, column, forms, around);
  if (parsed.values->IsNull(0)) return std::nullopt;
  return CellText(*parsed.values, 0, column.type);
}

void CheckValue(uint8_t choices, const std::string& text) {
  Forms forms{.mark = static_cast<Mark>(choices & 1U),
              .date_order = static_cast<DateOrder>(choices >> 1U & 1U),
              .currency = 1,
              .percent = true};
  if ((choices & 4U) != 0) forms.date_format = DateFormat::Parse("%d %b %y %I:%M:%S.%f %p %z");
  for (const std::string_view type :
       {"int16", "int64", "float32", "float64", "decimal(9,2)", "decimal(38,10)", "bool", "date",
        "time", "timestamp", "binary", "json", "list<float64>", "list<list<timestamp>>"}) {
    Column column{.type = Type::Parse(type), .zone = (choices & 8U) != 0 ? "Europe/Berlin" : ""};
    if ((choices & 16U) != 0) column.epoch = EpochUnit::kSeconds;
    const std::optional<std::string> value = Read(text, column, forms);
    Invariant(value == Read(" " + text, column, forms), "padding changes no value");
    Invariant(!value || value == Read(*value, column, {}), "a value reads back the same");
  }
}

}  // namespace
}  // namespace varve::formats

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  varve::formats::CheckValue(data[0], varve::RepairUtf8(std::string(data + 1, data + size)));
  return 0;
}
