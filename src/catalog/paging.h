// Long lists, a page at a time. A cursor names the last item given, so that items which come or
// go meanwhile shift nothing.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "catalog/records.h"

namespace varve::catalog {

constexpr FieldInfo kCursor = {"cursor", "Go on from an earlier answer's `next_cursor`.", 0,
                               "CURSOR"};

struct Paging {
  std::optional<int64_t> limit;
  std::optional<std::string> cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.limit, {"limit", "Give at most this many."});
    field(self.cursor, kCursor);
  }

  // Refuses with `out_of_range` a limit above limits::kPageItems.
  size_t Size(size_t by_default) const;
};

using NextCursor = std::optional<std::string>;
constexpr FieldInfo kNextCursor = {"next_cursor", "The cursor of the next page, if there is one."};

// Leaves one page of `items`, which are sorted by the text that `key` gives. With no limit, all.
template <class Item>
NextCursor KeepPage(std::vector<Item>& items, const Paging& paging, auto key) {
  if (paging.cursor) {
    items.erase(items.begin(), std::ranges::upper_bound(items, *paging.cursor, {}, key));
  }
  const size_t size = paging.Size(items.size());
  if (items.size() <= size) return std::nullopt;
  items.resize(size);
  return std::invoke(key, items.back());
}

namespace paging_detail {
constexpr size_t kDefaultSize = 100;
std::string NewestFirst(std::string_view condition, const Paging& paging,
                        std::vector<Value>& parameters);
}  // namespace paging_detail

// Reads a page, by default of 100, of records that have an `id` and a `created_at`.
template <class Record>
NextCursor SelectNewest(Catalog& catalog, std::string_view condition, std::vector<Value> parameters,
                        const Paging& paging, std::vector<Record>& page) {
  const std::string rest = paging_detail::NewestFirst(condition, paging, parameters);
  page = Select<Record>(catalog, rest, parameters);
  if (page.size() <= paging.Size(paging_detail::kDefaultSize)) return std::nullopt;
  page.pop_back();
  return std::to_string(page.back().created_at.micros) + "." + page.back().id;
}

// The number that starts a cursor. Refuses with `bad_field` one that no answer gave.
int64_t CursorNumber(std::string_view cursor);

}  // namespace varve::catalog
