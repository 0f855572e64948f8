#include "formats/reading/extra_column.h"

#include <arrow/array/array_base.h>

#include <algorithm>

#include "base/cells.h"
#include "base/text.h"
#include "formats/json_text.h"
#include "formats/reading/json_members.h"
#include "formats/values/cell_store.h"
#include "formats/values/parse_cells.h"

namespace varve::formats {
namespace {

bool IsBlank(const RawField& field, size_t row) {
  return field.typed ? field.typed->IsNull(static_cast<int64_t>(row))
                     : field.cells[row].kind == CellKind::kBlank;
}

// `keys` are JSON strings. Gives nothing if every field is blank.
void AppendFields(std::span<const ExtraField> fields, std::span<const std::string> keys, size_t row,
                  std::string& out) {
  for (size_t i = 0; i < fields.size(); ++i) {
    const RawField& field = *fields[i].field;
    if (IsBlank(field, row)) continue;
    out += out.empty() ? '{' : ',';
    out += keys[i];
    out += ':';
    if (field.typed) {
      AppendCellJson(*field.typed, static_cast<int64_t>(row), field.type, out);
    } else {
      AppendAsJson(field.cells[row], out);
    }
  }
  if (!out.empty()) out += '}';
}

// Adds the members of `own` to `object`. Gives what is wrong, if anything.
std::string_view MergeOwn(std::string_view own, std::string& object) {
  const std::optional<std::string> canonical = CanonicalJson(own);
  if (canonical == "null") return "";
  if (!canonical || !canonical->starts_with('{')) return "is not a JSON object";
  std::vector<JsonMember> members = SplitMembers(*canonical);
  std::erase_if(members, [](const JsonMember& member) { return member.value == "null"; });
  if (object.empty()) {
    object = JoinMembers(members);
    return "";
  }
  for (const JsonMember& member : SplitMembers(object)) members.push_back(member);
  std::ranges::sort(members);
  members.erase(std::ranges::unique(members).begin(), members.end());
  if (std::ranges::adjacent_find(members, {}, &JsonMember::key) != members.end()) {
    return "gives a field another value than the record does";
  }
  object = CanonicalJson(JoinMembers(members)).value_or("");
  return object.empty() ? "is nested too deeply" : "";
}

}  // namespace

Converted GatherExtra(std::vector<ExtraField> fields, const RawField* own, size_t rows) {
  if (fields.empty() && own == nullptr) return {NullArray(Type::kJson, static_cast<int64_t>(rows))};
  std::ranges::sort(fields, {}, &ExtraField::key);
  std::vector<std::string> keys(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) AppendJsonString(fields[i].key, keys[i]);
  const CellStore spelled =
      own != nullptr && own->typed ? SpellOut(*own->typed, own->type) : CellStore();
  const std::vector<Cell> own_cells = own == nullptr || own->typed ? spelled.cells() : own->cells;

  CellStore objects;
  std::vector<Fault> faults;
  std::string object;
  for (uint32_t row = 0; row < rows; ++row) {
    object.clear();
    AppendFields(fields, keys, row, object);
    const std::string_view own_text = own == nullptr ? "" : own_cells[row].text();
    const std::string_view problem = Trim(own_text).empty() ? "" : MergeOwn(own_text, object);
    if (!problem.empty()) {
      faults.push_back({.row = row,
                        .value = std::string(own_text),
                        .rule = "type",
                        .detail = std::string(problem)});
    }
    objects.Add(object.empty() || !problem.empty() ? CellKind::kBlank : CellKind::kNested, object);
  }
  return {ParseCells(objects.cells(), ExtraColumn(), {}).values, std::move(faults)};
}

}  // namespace varve::formats
