#include "formats/csv/sample.h"

namespace varve::formats {

std::vector<GridRow> Sample::AsGrid() const {
  std::vector<GridRow> grid;
  grid.reserve(rows.size());
  for (const SampleRow& row : rows) grid.push_back({row.cells, row.line});
  return grid;
}

Sample ReadSample(const Chunk& head, const Dialect& dialect) {
  Sample sample;
  RecordReader reader(head.text, head.first_line, dialect, *sample.unescaped);
  Record record;
  while (sample.rows.size() < kLayoutRows && reader.Next(record)) {
    const bool cut_short = !head.last && record.text.end() == head.text.end();
    if (cut_short && !sample.rows.empty()) break;
    if (IsEmpty(record)) continue;
    sample.rows.push_back(
        {{record.cells.begin(), record.cells.end()}, record.line, record.last_line, record.flaw});
  }
  return sample;
}

}  // namespace varve::formats
