#include "catalog/paging.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/range.h"
#include "base/text.h"

namespace varve::catalog {

size_t Paging::Size(size_t by_default) const {
  if (!limit) return by_default;
  CheckRange("--limit", *limit, 1, limits::kPageItems);
  return *limit;
}

std::string paging_detail::NewestFirst(std::string_view condition, const Paging& paging,
                                       std::vector<Value>& parameters) {
  std::string after;
  if (const std::optional<std::string>& cursor = paging.cursor) {
    parameters.emplace_back(CursorNumber(*cursor));
    parameters.emplace_back(cursor->substr(cursor->find('.') + 1));
    after =
        fmt::format("AND (created_at, id) < (${}, ${})", parameters.size() - 1, parameters.size());
  }
  parameters.emplace_back(static_cast<int64_t>(paging.Size(kDefaultSize)) + 1);
  return fmt::format("WHERE ({}) {} ORDER BY created_at DESC, id DESC LIMIT ${}", condition, after,
                     parameters.size());
}

int64_t CursorNumber(std::string_view cursor) {
  const std::optional<int64_t> number = ParseInt(cursor.substr(0, cursor.find('.')));
  if (number && *number >= 0) return *number;
  throw Refusal("bad_field", fmt::format("\"{}\" is no cursor of this list.", Shorten(cursor)),
                "Give an earlier answer's `next_cursor`, or none to start again.");
}

}  // namespace varve::catalog
