// Rows as a database sends them: as text, which gets its type where a file's cells get theirs.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/source.h"

namespace varve::connectors {

using TextRow = std::vector<std::optional<std::string>>;

// Some megabytes of rows, cell after cell. Each value is spelled as a file would have it: binary in
// base64, a list as JSON, and a timestamp in ISO 8601.
class TextRows {
 public:
  explicit TextRows(size_t columns) : cells_(columns) {}

  void Add(size_t column, std::string_view text);
  void AddBytes(size_t column, std::string_view bytes);
  void AddNull(size_t column);

  // Whichever of those fits a value, as it is, of this type.
  void Add(size_t column, std::optional<std::string_view> value, const Type& type);

  size_t rows() const { return cells_.back().size(); }
  bool IsFull() const;

  // Its lines count from 1. A timestamp column with no zone holds wall-clock times.
  formats::RawBlock Typed(const Columns& columns) &&;

 private:
  static constexpr uint32_t kNull = UINT32_MAX;

  struct Span {
    uint32_t start = 0;
    uint32_t size = kNull;
  };

  std::string text_;
  std::vector<std::vector<Span>> cells_;
};

struct RowsTask {
  int64_t rows = 0;
  Task<TextRows> make;  // Empty at the end. Several may run at once.
};

using RowStream = std::move_only_function<RowsTask()>;

// For a driver that has a row at a time. `add_row` adds one and gives true, or false at the end.
RowStream RowByRow(size_t columns, std::move_only_function<bool(TextRows&)> add_row);

}  // namespace varve::connectors
