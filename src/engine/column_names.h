// The column names that a statement may mean, and how dotted words map to them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace varve::engine {

// Case is ignored throughout.
class ColumnNames {
 public:
  void Add(const std::string& name);
  bool Has(std::string_view name) const;

  // Whether some name begins with this and a dot.
  bool HasFieldsUnder(std::string_view prefix) const;

  // In the order added, without private names.
  const std::vector<std::string>& list() const { return list_; }

  // Makes one part of the longest run, from `first`, that spells a dotted name: {t, a, b, c} from
  // 1 gives {t, a.b, c} if a.b is known. A misspelt field is joined too, so that it is reported
  // whole. Gives whether the part at `first` is now a known name.
  bool JoinDotted(std::vector<std::string>& parts, size_t first) const;

 private:
  std::vector<std::string> list_;
  std::unordered_set<std::string> names_;
  std::unordered_set<std::string> prefixes_;
};

}  // namespace varve::engine
