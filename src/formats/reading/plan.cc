#include "formats/reading/plan.h"

#include <fmt/format.h>

#include "base/text.h"
#include "formats/reading/placement.h"

namespace varve::formats {
namespace {

// A type stated for a known column is for the dataset to judge, before it makes a reader.
void StateTypes(const Rules& rules, Plan& plan) {
  plan.has_type.resize(plan.columns.size());
  for (size_t i = 0; i < rules.known.size(); ++i) plan.has_type[i] = !rules.known[i].always_blank;
  for (const auto& [label, type] : rules.options.types) {
    try {
      const size_t position = RequireColumn(plan.columns, label, "--type");
      if (position < rules.known.size()) continue;
      plan.columns[position].type = type;
      plan.columns[position].guessed = false;
      plan.has_type[position] = true;
    } catch (const Error& error) {
      if (!plan.stray_flag) plan.stray_flag = error;
    }
  }
}

Column Inferred(Column column, const Evidence& evidence) {
  column.type = InferType(evidence);
  column.always_blank = !evidence.has_values() && evidence.given.empty();
  return column;
}

bool TakesZone(const Type& type) {
  return type.kind() == Type::kList ? TakesZone(type.element()) : type.kind() == Type::kTimestamp;
}

FileFindings DescribeFile(const FileStudy& file, const FilePlan& placed, const Plan& plan) {
  FileFindings findings{file.name, file.source->format(), file.source->detected()};
  for (size_t i = 0; i < placed.columns.size(); ++i) {
    if (!placed.columns[i]) continue;
    const Profile& profile = file.profiles[i];
    const Settled& settled = placed.settled[i];
    const Column& column = findings.columns.emplace_back(
        Inferred(plan.columns[*placed.columns[i]], profile.ReadWith(settled.mark())));
    if (column.type.is_number() && profile.marks.matter() && settled.forms.mark) {
      findings.detected.Set("decimal", std::string(1, CharacterOf(settled.mark())));
    }
    if (IsDated(column.type) && profile.orders.matter() && settled.forms.date_order) {
      const bool day_first = settled.forms.date_order == DateOrder::kDayFirst;
      findings.detected.Set("date_format", day_first ? "dmy" : "mdy");
    }
  }
  return findings;
}

void NoteMissing(const FileStudy& file, const FilePlan& placed, std::vector<KnownColumn>& known) {
  if (file.is_json()) return;
  std::vector<bool> present(known.size());
  for (const std::optional<size_t>& column : placed.columns) {
    if (column && *column < known.size()) present[*column] = true;
  }
  for (size_t i = 0; i < known.size(); ++i) {
    if (!present[i]) known[i].missing_from.push_back(file.name);
  }
}

}  // namespace

std::vector<Settled> SettleFile(const FileStudy& file, const FilePlan& placed, const Plan& plan,
                                const Rules& rules) {
  std::vector<FieldToSettle> fields(placed.columns.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    if (const std::optional<size_t> column = placed.columns[i]) {
      fields[i] = {&file.profiles[i], &plan.columns[*column], plan.has_type[*column]};
    }
  }
  return Settle(fields, placed.delimiter, rules);
}

Plan MakePlan(std::span<const FileStudy> files, const Rules& rules) {
  Plan plan = PlaceFields(files, rules);
  StateTypes(rules, plan);
  plan.evidence.resize(plan.columns.size());
  Findings& findings = plan.findings;
  findings.known.resize(rules.known.size());
  for (size_t f = 0; f < files.size(); ++f) {
    FilePlan& placed = plan.files[f];
    placed.delimiter = files[f].source->detected()["delimiter"].text();
    placed.settled = SettleFile(files[f], placed, plan, rules);
    for (size_t i = 0; i < placed.columns.size(); ++i) {
      if (!placed.columns[i]) continue;
      plan.evidence[*placed.columns[i]].Merge(
          files[f].profiles[i].ReadWith(placed.settled[i].mark()));
    }
    findings.has_extra |= placed.extra.has_value();
    findings.files.push_back(DescribeFile(files[f], placed, plan));
    NoteMissing(files[f], placed, findings.known);
  }
  for (size_t i = 0; i < plan.columns.size(); ++i) {
    Column& column = plan.columns[i];
    if (i < rules.known.size()) {
      findings.known[i].wider_types = WiderTypes(column, plan.evidence[i]);
      continue;
    }
    if (!plan.has_type[i]) column = Inferred(column, plan.evidence[i]);
    if (TakesZone(column.type)) column.zone = rules.options.zone.value_or("");
    findings.unknown.push_back(column);
  }
  return plan;
}

bool StandsUpTo(const Plan& plan, size_t column, const Evidence& evidence) {
  const Column& planned = plan.columns[column];
  if (column < plan.findings.known.size()) {
    return WiderTypes(planned, evidence) == plan.findings.known[column].wider_types;
  }
  return plan.has_type[column] || Inferred(planned, evidence) == planned;
}

}  // namespace varve::formats
