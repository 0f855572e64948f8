#include "datasets/structure/alteration.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"

namespace varve::datasets {
namespace {

// What is before and after the first of `separators`.
std::pair<std::string, std::string> Halves(const std::string& text, std::string_view separators) {
  const size_t at = text.find_first_of(separators);
  return {text.substr(0, at), at == std::string::npos ? "" : text.substr(at + 1)};
}

Column& Labelled(Structure& structure, std::string_view label, std::string_view flag) {
  return structure.columns[RequireColumn(structure.columns, label, flag)];
}

std::vector<std::string> NamesIn(Structure& structure, std::string_view labels,
                                 std::string_view flag) {
  std::vector<std::string> names = Split(labels, ',');
  for (std::string& name : names) name = Labelled(structure, name, flag).name;
  return names;
}

RowCheck ParseCheck(Structure& structure, const std::string& text, std::string_view flag) {
  const auto [kind, rest] = Halves(text, ":=");
  const auto kinds = Spellings(CheckKind{});
  const auto found = std::ranges::find(kinds, kind);
  if (found == kinds.end() || rest.empty()) {
    throw UsageError(fmt::format("{} cannot read \"{}\".", flag, Shorten(text)),
                     "Write not_blank:name, unique:first,last or one_of:status=open,shipped.");
  }
  const auto [columns, values] = Halves(rest, ":=");
  RowCheck check{static_cast<CheckKind>(found - kinds.begin()), NamesIn(structure, columns, flag)};
  if (values.empty()) return check;
  for (const std::string& value : Split(values, ',')) check.values.emplace_back(Trim(value));
  return check;
}

auto SameSubjectAs(const RowCheck& check) {
  return [&](const RowCheck& other) {
    return other.kind == check.kind && other.columns == check.columns;
  };
}

void DropChecks(const Alteration& alteration, Structure& structure) {
  for (const std::string& text : alteration.drop_checks) {
    const RowCheck check = ParseCheck(structure, text, "--drop-check");
    if (std::erase_if(structure.checks, SameSubjectAs(check)) == 0) {
      throw Refusal("not_found", fmt::format("There is no check {}.", Shorten(text)),
                    "`varve show` lists the checks.");
    }
  }
}

void AddRules(const Alteration& alteration, Structure& structure) {
  for (const std::string& text : alteration.checks) {
    RowCheck check = ParseCheck(structure, text, "--check");
    const auto same = std::ranges::find_if(structure.checks, SameSubjectAs(check));
    (same == structure.checks.end() ? structure.checks.emplace_back() : *same) = std::move(check);
  }
  for (const std::string& text : alteration.relationships) {
    const auto [columns, to] = Halves(text, ":=");
    if (to.empty()) {
      throw UsageError(fmt::format("--relationship cannot read \"{}\".", Shorten(text)),
                       "Write customer_id=customers.");
    }
    const Relationship relationship{NamesIn(structure, columns, "--relationship"), to};
    if (!std::ranges::contains(structure.relationships, relationship)) {
      structure.relationships.push_back(relationship);
    }
  }
}

void DropRelationships(const Alteration& alteration, Structure& structure) {
  for (const std::string& text : alteration.drop_relationships) {
    const size_t dropped = std::erase_if(structure.relationships, [&](const Relationship& link) {
      return text == link.to || text == Join(link.columns, ",") + "=" + link.to;
    });
    if (dropped == 0) {
      throw Refusal("not_found", fmt::format("There is no relationship to {}.", Shorten(text)),
                    "`varve show` lists the relationships.");
    }
  }
}

void DropColumn(const std::string& label, const Alteration& alteration, Structure& structure) {
  const std::string name = Labelled(structure, label, "--drop").name;
  const auto refuse = [&](std::string_view user, std::string way_out) {
    return Refusal("change_refused", fmt::format("{} cannot be removed: {} uses it.", name, user),
                   std::move(way_out));
  };
  if (std::ranges::contains(structure.key, name) && alteration.key.empty()) {
    throw refuse(
        "the key",
        "A key stays for as long as the dataset has rows. With no rows, give another --key too.");
  }
  for (const RowCheck& check : structure.checks) {
    if (!std::ranges::contains(check.columns, name)) continue;
    throw refuse("the check that " + Describe(check),
                 fmt::format("Remove that too, with --drop-check {}:{}.", Spelling(check.kind),
                             Join(check.columns, ",")));
  }
  for (const Relationship& relationship : structure.relationships) {
    if (!std::ranges::contains(relationship.columns, name)) continue;
    throw refuse("the relationship to " + relationship.to,
                 fmt::format("Remove that too, with --drop-relationship {}.", relationship.to));
  }
  std::erase_if(structure.columns, [&](const Column& column) { return column.name == name; });
}

Column NewColumn(const std::string& text) {
  const auto [header, type] = Halves(text, ":=");
  Column column{.name = ColumnNameFor(header), .type = type.empty() ? Type() : Type::Parse(type)};
  if (column.name != header) column.header = column.alias = header;
  return column;
}

void AlterColumns(const Alteration& alteration, Structure& structure) {
  const Columns before = structure.columns;
  for (const std::string& label : alteration.drop) DropColumn(label, alteration, structure);
  for (const std::string& text : alteration.add) {
    Column column = NewColumn(text);
    if (Named(before, column.name) && !Named(structure.columns, column.name)) {
      throw Refusal("change_refused",
                    fmt::format("{} cannot be removed and added in one step.", column.name),
                    "To empty it, drop it first and then add it. To change its type, use --type.");
    }
    structure.columns.push_back(std::move(column));
  }
  for (const auto& [label, type] : alteration.types) {
    Column& column = Labelled(structure, label, "--type");
    column = Stated(column, type);
  }
  for (const std::string& label : alteration.optional) {
    Labelled(structure, label, "--optional").required = false;
  }
  for (const auto& [label, text] : alteration.aliases)
    Labelled(structure, label, "--alias").alias = text;
  for (const auto& [label, text] : alteration.descriptions) {
    Labelled(structure, label, "--describe").description = text;
  }
  for (const auto& [label, zone] : alteration.zones)
    Labelled(structure, label, "--zone").zone = zone;
  for (const std::string& label : std::views::reverse(alteration.order)) {
    const auto column =
        structure.columns.begin() + RequireColumn(structure.columns, label, "--order");
    std::rotate(structure.columns.begin(), column, column + 1);
  }
}

}  // namespace

Structure Altered(Structure structure, const Alteration& alteration) {
  DropChecks(alteration, structure);
  DropRelationships(alteration, structure);
  AlterColumns(alteration, structure);
  AddRules(alteration, structure);
  if (!alteration.key.empty()) structure.key = alteration.key;
  if (alteration.mode) structure.mode = alteration.mode;
  if (alteration.refresh || alteration.drop_refresh) structure.refresh = alteration.refresh;
  structure.keep_extra = alteration.keep_extra.value_or(structure.keep_extra);
  structure.deletion_vectors = alteration.deletion_vectors.value_or(structure.deletion_vectors);
  return structure;
}

}  // namespace varve::datasets
