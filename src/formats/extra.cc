#include "formats/extra.h"

#include <arrow/array/array_binary.h>

#include <map>

#include "formats/json_text.h"
#include "formats/reading/headers.h"
#include "formats/reading/json_members.h"
#include "formats/reading/settle.h"
#include "formats/values/cell_store.h"
#include "formats/values/parse_cells.h"

namespace varve::formats {
namespace {

std::pair<CellKind, std::string> ReadValue(std::string_view json) {
  std::vector<std::pair<CellKind, std::string>> items;
  if (!SplitJsonArray("[" + std::string(json) + "]", items) || items.empty()) return {};
  return std::move(items.front());
}

// Finds a column among the keys of each row. Most rows have the same keys.
class KeyFinder {
 public:
  explicit KeyFinder(const Column& column) : index_({column}) {}

  std::optional<size_t> Find(std::span<const JsonMember> members) {
    std::vector<std::string_view> keys;
    keys.reserve(members.size());
    for (const JsonMember& member : members) keys.push_back(member.key);
    const auto [entry, is_new] = found_.try_emplace(std::move(keys));
    if (!is_new) return entry->second;
    std::vector<std::string> headers;
    headers.reserve(members.size());
    for (const JsonMember& member : members) headers.push_back(ReadValue(member.key).second);
    Matches matches(headers.size());
    index_.Match(headers, matches);
    for (size_t i = 0; i < matches.size(); ++i) {
      if (matches[i]) entry->second = i;
    }
    return entry->second;
  }

 private:
  ColumnIndex index_;
  std::map<std::vector<std::string_view>, std::optional<size_t>> found_;
};

// The values have lost their file, so only they and the dataset can say how they are written.
Forms RememberedForms(std::span<const Cell> cells, const Column& column, const Json& memory) {
  const Rules rules({}, {}, memory);
  Profile profile;
  for (const Cell& cell : cells) profile.Add(cell, 0, rules.date_format);
  const FieldToSettle field{&profile, &column, true};
  return Settle({&field, 1}, rules.habits.delimiter, rules).front().forms;
}

}  // namespace

Extracted ExtractFromExtra(const Array& extra, const Column& column, const Json& memory) {
  const auto& objects = static_cast<const arrow::BinaryArray&>(*extra);
  const auto object_at = [&](int64_t row) {
    return objects.IsNull(row) ? "" : objects.GetView(row);
  };
  KeyFinder finder(column);
  CellStore values;
  CellStore rests;
  for (int64_t row = 0; row < objects.length(); ++row) {
    std::vector<JsonMember> members = SplitMembers(object_at(row));
    std::pair<CellKind, std::string> value;
    if (const std::optional<size_t> found = finder.Find(members)) {
      value = ReadValue(members[*found].value);
      members.erase(members.begin() + static_cast<ptrdiff_t>(*found));
    }
    values.Add(value.first, value.second);
    rests.Add(members.empty() ? CellKind::kBlank : CellKind::kNested, JoinMembers(members));
  }
  const std::vector<Cell> cells = values.cells();
  Parsed parsed = ParseCells(cells, column, RememberedForms(cells, column, memory));
  std::vector<Cell> left = rests.cells();
  for (const Fault& fault : parsed.faults) {
    const std::string_view whole = object_at(fault.row);
    left[fault.row] = {whole.data(), static_cast<uint32_t>(whole.size()), CellKind::kNested};
  }
  return {std::move(parsed), ParseCells(left, ExtraColumn(), {}).values};
}

}  // namespace varve::formats
