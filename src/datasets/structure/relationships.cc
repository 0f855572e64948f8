#include "datasets/structure/relationships.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "access/rights.h"
#include "base/cells.h"
#include "base/text.h"
#include "engine/sql_text.h"

namespace varve::datasets {
namespace {

constexpr size_t kExamples = 5;

// Some columns of some rows.
engine::Binding Side(const RowFiles& files, const Structure& structure,
                     const std::vector<std::string>& names) {
  return BindingOf(files, Pick(structure.columns, names));
}

// Gives the counts of blank and unmatched rows, then examples, on one row.
std::string MeasuringQuery(const Columns& from, const Columns& to) {
  std::vector<std::string> blanks;
  std::vector<std::string> values;
  for (const Column& column : from) {
    const std::string& value = values.emplace_back("source." + engine::QuoteName(column.name));

    blanks.push_back(column.type == Type::kText ? fmt::format("coalesce(trim({}), '') = ''", value)
                                                : value + " IS NULL");
  }
  return fmt::format(
      "WITH unmatched AS (SELECT concat_ws(', ', {0}) AS value FROM source "
      "ANTI JOIN target ON {1} WHERE NOT ({2})) "
      "SELECT (SELECT count(*) FROM source WHERE {2}), (SELECT count(*) FROM unmatched), "
      "(SELECT list(value ORDER BY value) FROM "
      "(SELECT DISTINCT value FROM unmatched ORDER BY value LIMIT {3}))",
      Join(values), MatchCondition("source", from, "target", to), Join(blanks, " OR "), kExamples);
}

RelationshipReport Compare(std::string from, const Relationship& relationship, int64_t rows,
                           engine::Binding source, engine::Binding target) {
  RelationshipReport report{.from = std::move(from), .relationship = relationship};
  if (rows == 0) return report;
  const engine::Select select(MeasuringQuery(source.columns, target.columns));
  const auto answer =
      select.Run({{"source", std::move(source)}, {"target", std::move(target)}}, {});
  const Batch row = answer->Next();
  const auto cell = [&](int at) {
    return CellJson(*row->column(at), 0, answer->columns()[at].type);
  };
  report.blank = cell(0).AsInt();
  report.unmatched = cell(1).AsInt();
  report.matched = rows - report.blank - report.unmatched;
  const Json examples = cell(2);
  for (const Json& example : examples.items()) report.examples.push_back(Shorten(example.text()));
  return report;
}

void CheckKey(const Relationship& relationship, const Structure& target) {
  if (target.key.empty()) {
    throw Refusal("bad_relationship",
                  fmt::format("A relationship points at a key, and {} has none.", relationship.to),
                  fmt::format("Give it one with `varve alter {} --key COLUMNS`.", relationship.to));
  }
  if (target.key.size() != relationship.columns.size()) {
    throw Refusal(
        "bad_relationship",
        fmt::format("The relationship to {} has {}, but that key is {}.", relationship.to,
                    Counted(std::ssize(relationship.columns), "column"), Join(target.key)),
        "Name one column for each of the key's, in the same order.");
  }
}

}  // namespace

std::vector<catalog::Need> NeedsOf(Workspace& workspace, const Dataset& dataset,
                                   const Structure& structure) {
  std::vector<catalog::Need> needs;
  for (const Relationship& relationship : structure.relationships) {
    if (relationship.to == dataset.name()) {
      CheckKey(relationship, structure);
      continue;
    }
    if (HasLapsed(workspace, dataset, relationship)) continue;
    const Dataset target = Open(workspace, relationship.to);
    CheckKey(relationship, target.structure());
    for (const std::string& column : target.structure().key) {
      needs.push_back({target.entry.id, column});
    }
  }
  return needs;
}

std::string MatchCondition(std::string_view from_table, const Columns& from,
                           std::string_view to_table, const Columns& to) {
  std::vector<std::string> equalities;
  equalities.reserve(from.size());
  for (size_t i = 0; i < from.size(); ++i) {
    const bool alike =
        from[i].type == to[i].type || (from[i].type.is_number() && to[i].type.is_number());
    equalities.push_back(fmt::format("{0}.{1}{4} = {2}.{3}{4}", from_table,
                                     engine::QuoteName(from[i].name), to_table,
                                     engine::QuoteName(to[i].name), alike ? "" : "::VARCHAR"));
  }
  return Join(equalities, " AND ");
}

void RecordNeeds(Workspace& workspace, const Dataset& dataset) {
  catalog::SetNeeds(workspace.catalog, dataset.entry.id,
                    NeedsOf(workspace, dataset, dataset.structure()));
}

bool HasLapsed(Workspace& workspace, const Dataset& dataset, const Relationship& relationship) {
  return std::ranges::contains(dataset.structure().relationships, relationship) &&
         !catalog::FindByName(workspace.catalog, relationship.to);
}

RelationshipReport Measure(Workspace& workspace, const Dataset& dataset, const Structure& structure,
                           const RowFiles& files, const Relationship& relationship) {
  engine::Binding target = Side(files, structure, structure.key);
  if (relationship.to != dataset.name()) {
    const Dataset other = Open(workspace, relationship.to);
    CheckKey(relationship, other.structure());
    target = Side(other.Files(), other.structure(), other.structure().key);
  }
  return Compare(dataset.name(), relationship, CountRows(files),
                 Side(files, structure, relationship.columns), std::move(target));
}

bool MayReport(const Session& session, const Dataset& dataset, const std::string& other) {
  if (session.principal.OnlyPushes()) return false;
  if (other == dataset.name()) return true;
  const auto entry = catalog::FindByName(session.workspace.catalog, other);
  return !entry || access::ReadsWhole(session.principal, *entry);
}

std::vector<RelationshipReport> MeasureBothSides(const Session& session, const Dataset& dataset,
                                                 const RowFiles& files,
                                                 std::vector<std::string>& notes) {
  Workspace& workspace = session.workspace;
  std::vector<RelationshipReport> reports;
  const auto attempt = [&](const auto& measure) {
    try {
      measure();
    } catch (const std::exception& error) {
      notes.push_back(fmt::format("A relationship could not be measured. {}", error.what()));
    }
  };
  const Structure& structure = dataset.structure();
  for (const Relationship& relationship : structure.relationships) {
    if (!MayReport(session, dataset, relationship.to)) continue;
    attempt(
        [&] { reports.push_back(Measure(workspace, dataset, structure, files, relationship)); });
  }
  attempt([&] {
    for (const auto& dependent : catalog::DependentsOf(workspace.catalog, dataset.entry.id)) {
      if (dependent.entry.IsDefined() || dependent.entry.StaysInPlace() ||
          !MayReport(session, dataset, dependent.entry.name.ToString()))
        continue;
      const Dataset other = Open(workspace, dependent.entry);
      for (const Relationship& relationship : other.structure().relationships) {
        if (relationship.to != dataset.name()) continue;
        CheckKey(relationship, structure);
        reports.push_back(Compare(other.name(), relationship, other.standing().rows,
                                  Side(other.Files(), other.structure(), relationship.columns),
                                  Side(files, structure, structure.key)));
      }
    }
  });
  return reports;
}

}  // namespace varve::datasets
