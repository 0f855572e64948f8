#include "datasets/structure/structure.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/cells.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/convert.h"

namespace varve::datasets {
namespace {

Error BadStructure(std::string message, std::string hint) {
  return Refusal("bad_structure", std::move(message), std::move(hint));
}

void ValidateColumn(const Column& column) {
  if (EqualIgnoringCase(column.name, kExtraColumn)) {
    throw BadStructure("A column cannot be called _extra, which holds fields that have no column.",
                       "Choose another name.");
  }
  if (!IsColumnName(column.name)) {
    const std::string offer = ColumnNameFor(column.name);
    throw BadStructure(
        fmt::format("\"{}\" cannot name a column: a name is ASCII letters, digits and _, starts "
                    "with no digit, is no reserved SQL word and has at most {} characters.",
                    Shorten(column.name), limits::kColumnNameLength),
        fmt::format("Call it {}, and keep the other spelling as its \"alias\".",
                    offer.empty() ? "something else" : offer));
  }
  const Type* values = &column.type;
  while (values->kind() == Type::kList) values = &values->element();
  if ((!column.zone.empty() || column.epoch) && values->kind() != Type::kTimestamp) {
    throw BadStructure(fmt::format("{} has a zone or an epoch, but its type is {}.", column.name,
                                   column.type.ToString()),
                       "Only a timestamp column takes those.");
  }
  if (!column.zone.empty() && !formats::IsTimeZone(column.zone)) {
    throw BadStructure(
        fmt::format("{}'s zone, \"{}\", is not a time zone.", column.name, Shorten(column.zone)),
        "Use an IANA name, such as Europe/Berlin or America/New_York.");
  }
}

void ValidateColumns(const Columns& columns) {
  if (columns.empty() || columns.size() > limits::kColumns) {
    throw BadStructure(
        fmt::format("The structure has {}.", Counted(std::ssize(columns), "column")),
        fmt::format("A dataset has from 1 to {} columns.", Grouped(limits::kColumns)));
  }
  std::set<std::string> names;
  for (const Column& column : columns) {
    ValidateColumn(column);
    if (!names.insert(Lower(column.name)).second) {
      throw BadStructure(fmt::format("Two columns are called {}.", column.name),
                         "Names must differ by more than case.");
    }
  }
}

void ResolveLabels(const Columns& columns, std::string_view user,
                   std::vector<std::string>& labels) {
  std::set<std::string> seen;
  for (std::string& label : labels) {
    label = columns[RequireColumn(columns, label, user)].name;
    if (!seen.insert(label).second) {
      throw BadStructure(fmt::format("{} names {} twice.", user, label), "Name it once.");
    }
  }
}

void ValidateCheck(const Columns& columns, RowCheck& check) {
  const std::string user = fmt::format("The {} check", Spelling(check.kind));
  ResolveLabels(columns, user, check.columns);
  const bool is_one_of = check.kind == CheckKind::kOneOf;
  if (check.columns.empty() || (is_one_of && check.columns.size() > 1)) {
    throw BadStructure(
        fmt::format("{} names {}.", user, Counted(std::ssize(check.columns), "column")),
        "one_of takes one column; not_blank and unique take one or more.");
  }
  if (is_one_of == check.values.empty()) {
    throw BadStructure(
        fmt::format("{} on {} has {}values.", user, Join(check.columns), is_one_of ? "no " : ""),
        "one_of needs \"values\", and the other checks take none.");
  }
  if (is_one_of) AllowedValues(check, *Named(columns, check.columns.front()));
}

}  // namespace

Structure Validated(Structure structure) {
  ValidateColumns(structure.columns);
  ResolveLabels(structure.columns, "The key", structure.key);
  if (structure.mode == Mode::kUpsert && structure.key.empty()) {
    throw BadStructure("The default mode is upsert, which needs a key, and there is none.",
                       "Name the columns that identify a row as the key, or choose another mode.");
  }
  for (RowCheck& check : structure.checks) ValidateCheck(structure.columns, check);
  for (Relationship& relationship : structure.relationships) {
    ResolveLabels(structure.columns, "The relationship to " + Shorten(relationship.to),
                  relationship.columns);
  }
  return structure;
}

Structure Placeholder() { return {.columns = {{.name = "field1"}}}; }

bool IsPlaceholder(const Structure& structure) {
  return structure.columns.size() == 1 && structure.columns.front().name == "field1" &&
         structure.key.empty() && structure.checks.empty() && structure.relationships.empty();
}

Column Stated(Column column, const Type& type) {
  if (type != column.type) {
    column.zone.clear();
    column.epoch.reset();
  }
  column.type = type;
  column.guessed = false;
  column.always_blank = false;
  return column;
}

const Column* Named(std::span<const Column> columns, std::string_view name) {
  const auto column = std::ranges::find(columns, name, &Column::name);
  return column == columns.end() ? nullptr : &*column;
}

Columns Pick(std::span<const Column> columns, std::span<const std::string> names) {
  Columns picked;
  for (const size_t position : PositionsOf(columns, names)) picked.push_back(columns[position]);
  return picked;
}

std::vector<size_t> PositionsOf(std::span<const Column> columns,
                                std::span<const std::string> names) {
  std::vector<size_t> positions;
  for (const std::string& name : names) {
    const Column* column = Named(columns, name);
    Invariant(column != nullptr, "a structure's rules name only its own columns");
    positions.push_back(column - columns.data());
  }
  return positions;
}

std::string Describe(const RowCheck& check) {
  const std::string columns = Join(check.columns);
  const bool several = check.columns.size() > 1;
  if (check.kind == CheckKind::kNotBlank) {
    return fmt::format("{} {} never blank", columns, several ? "are" : "is");
  }
  if (check.kind == CheckKind::kUnique) {
    return fmt::format("{} {}", columns, several ? "are unique together" : "is unique");
  }
  std::vector<std::string> values;
  values.reserve(check.values.size());
  for (const Json& value : check.values) values.push_back(value.text());
  return fmt::format("{} is one of: {}", columns, ListSome(values));
}

std::vector<std::string> AllowedValues(const RowCheck& check, const Column& column) {
  std::vector<std::string> values;
  for (const Json& value : check.values) {
    if (value.is_null()) continue;  // Blanks always pass.
    const bool nested = value.kind() == Json::Kind::kArray || value.kind() == Json::Kind::kObject;
    values.push_back(nested ? value.Dump() : value.text());
  }
  const formats::Converted converted = formats::Convert(TextArray(values), Type::kText, column);
  if (!converted.faults.empty()) {
    const formats::Fault& fault = converted.faults.front();
    throw BadStructure(fmt::format("The one_of check on {} allows \"{}\", which {}.", column.name,
                                   Shorten(fault.value), fault.detail),
                       fmt::format("Its values must be of type {}.", column.type.ToString()));
  }
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = CellText(*converted.values, i, column.type);
  return values;
}

}  // namespace varve::datasets
