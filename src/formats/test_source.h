// For tests and fuzz targets: makes files, and reads a source to its end as lines of text.
#pragma once

#include <arrow/array/array_base.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/cells.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/open_source.h"

namespace varve::formats {

inline Input InputOf(std::string name, std::string_view bytes) {
  return Spool(std::move(name), [&](std::span<char> buffer) {
    const size_t size = bytes.copy(buffer.data(), buffer.size());
    bytes.remove_prefix(size);
    return size;
  });
}

// Empty for a blank. A cell shows its kind: 'text', @2024-03-09, or any other as it is.
inline std::string Shown(const RawField& field, size_t row) {
  for (const Fault& fault : field.faults) {
    if (fault.row == row) return "!" + fault.value + " " + fault.detail;
  }
  if (field.typed) return CellText(*field.typed, static_cast<int64_t>(row), field.type);
  const Cell& cell = field.cells[row];
  const std::string text(cell.text());
  if (cell.kind == CellKind::kString || cell.kind == CellKind::kQuoted) return "'" + text + "'";
  return cell.kind == CellKind::kTemporal ? "@" + text : text;
}

// One for each record: "a=1 b='x'" without its blanks, or "!line 3 is not ..." if it is faulty.
inline std::vector<std::string> RecordsOf(const Source& source) {
  std::vector<std::string> records;
  RawStream stream = source.Open();
  while (Task<RawBlock> task = stream()) {
    const RawBlock block = task();
    const size_t first = records.size();
    for (size_t row = 0; row < block.lines.size(); ++row) {
      std::vector<std::string> cells;
      for (const RawField& field : block.fields) {
        const std::string shown = Shown(field, row);
        if (!shown.empty()) cells.push_back(field.header + "=" + shown);
      }
      records.push_back(Join(cells, " "));
    }
    for (const Fault& fault : block.faults) {
      records[first + fault.row] =
          "!line " + std::to_string(block.lines[fault.row]) + " " + fault.detail;
    }
  }
  return records;
}

// What `read` gives, or the refusal as "code: message".
inline std::string OrRefusal(const auto& read) {
  try {
    return read();
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine) throw;
    return error.code + ": " + error.message;
  }
}

// The file's records joined by " | ", or its refusal.
inline std::string Outcome(const Input& input, const ReadOptions& options = {},
                           const Columns& known = {}) {
  return OrRefusal([&] { return Join(RecordsOf(*OpenSource(input, {options, known})), " | "); });
}

}  // namespace varve::formats
