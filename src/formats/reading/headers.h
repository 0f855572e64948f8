// From a file's headers to columns: finding the ones that exist, and naming new ones.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/column.h"
#include "base/error.h"
#include "base/names.h"

namespace varve::formats {

// A header without its case, spacing and punctuation. Symbols stay: `fee $` is not `fee €`.
std::string LooseKey(std::string_view header);

// What a column with no header is called: column_1 for position 0.
std::string NameByPosition(size_t position);

Error TooManyColumns(std::string_view file);

// For each header, the position of its column.
using Matches = std::vector<std::optional<size_t>>;

// The columns of one load. Matching a file takes time in proportion to its headers alone.
class ColumnIndex {
 public:
  explicit ColumnIndex(const Columns& known);

  const Columns& columns() const { return columns_; }

  // Fills the gaps in `matches`, giving no column twice: by the header that a column remembers,
  // by its name, ignoring case, by LooseKey, and last by the name that the header would get. A
  // header that is as close to two columns, or shares its column with another, matches none.
  void Match(std::span<const std::string> headers, Matches& matches) const;

  // Adds a text column for `header`, under `name` or a free variation of it. Gives its position.
  size_t Add(std::string_view name, const std::string& header);

 private:
  enum Pass { kHeader, kName, kAnyCase, kLoose, kDerivedName, kPasses };

  static std::string KeyOf(Pass pass, const std::string& header);
  void Index(size_t position);
  bool Suits(Pass pass, const std::string& header, size_t position) const;

  Columns columns_;
  UniqueNames names_;
  std::array<std::unordered_map<std::string, std::vector<size_t>>, kPasses> by_key_;
};

}  // namespace varve::formats
