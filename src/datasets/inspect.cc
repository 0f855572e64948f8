#include "datasets/inspect.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "access/rights.h"
#include "base/text.h"
#include "datasets/load_plan.h"
#include "datasets/objects/objects.h"

namespace varve::datasets {
namespace {

constexpr int64_t kSampleRows = 10;

std::vector<Conflict> FileConflicts(const formats::Findings& findings, const Columns& columns) {
  struct Sighting {
    const formats::FileFindings* file;
    const Column* column;
  };
  std::map<std::string_view, Sighting> first;
  std::map<std::string, std::string> details;
  for (const formats::FileFindings& file : findings.files) {
    for (const Column& column : file.columns) {
      if (column.always_blank) continue;
      const Sighting& earlier = first.try_emplace(column.name, &file, &column).first->second;
      const Type& type = earlier.column->type;
      if (type == column.type || (type.is_number() && column.type.is_number())) continue;
      details.try_emplace(
          column.name, fmt::format("is {} in {}, and {} in {}", type.ToString(), earlier.file->name,
                                   column.type.ToString(), file.name));
    }
  }
  for (const formats::FileFindings& file : findings.files) {
    for (const std::string& name : MissingFrom(file, columns)) {
      const auto holder = first.find(name);
      if (holder == first.end()) continue;
      details.try_emplace(
          name, fmt::format("is in {}, and not in {}", holder->second.file->name, file.name));
    }
  }
  std::vector<Conflict> conflicts;
  conflicts.reserve(details.size());
  for (auto& [column, detail] : details) conflicts.push_back({column, std::move(detail)});
  return conflicts;
}

// Counts the rows, takes the sample, and finds the values that their columns cannot hold.
void ReadThrough(formats::Reader& reader, Inspection& inspection) {
  std::map<size_t, std::pair<int64_t, std::string>> misfits;  // By column: how many, and the first.
  inspection.sample = query::Page(inspection.columns);
  RunInOrder(reader.Read(inspection.columns), [&](const formats::Block& block) {
    inspection.rows += block.batch->num_rows();
    inspection.sample.Add(block.batch, kSampleRows);
    for (const formats::Fault& fault : block.faults) {
      if (!fault.column) continue;
      auto& [count, example] = misfits[*fault.column];
      if (count++ > 0) continue;
      example =
          fmt::format("\"{}\" on line {} of {} {}", Shorten(fault.value), block.lines[fault.row],
                      inspection.files[block.input].name, fault.detail);
    }
  });
  for (const auto& [position, misfit] : misfits) {
    const Column& column = inspection.columns[position];
    inspection.type_conflicts.push_back(
        {column.name, fmt::format("is {}, which cannot hold {}: {}", column.type.ToString(),
                                  Counted(misfit.first, "value"), misfit.second)});
  }
}

// A dry run, so that keys and checks have their say too. It throws what a load would.
void Rehearse(const Session& session, const Dataset& dataset, const LoadPlan& plan,
              bool mode_is_stated, formats::Reader& reader) {
  Write write{.failure = "The load would be refused", .layout = plan.layout};
  for (const formats::FileFindings& file : reader.findings().files)
    write.inputs.push_back(file.name);
  write.changeset.mode = Spelling(plan.mode);
  Transaction transaction(session, dataset, DryRun::kYes);
  Writer writer(transaction, std::move(write));
  writer.Stage(reader.Read(plan.read_as));
  const bool updates =
      !mode_is_stated && plan.mode == Mode::kAppend && !plan.layout.structure.key.empty();
  writer.Finish({.mode = updates ? Mode::kUpsert : plan.mode});
}

// A rehearsal tells of the stored rows, so it is for those who could load.
Dataset Target(const Session& session, const InspectRequest& request) {
  if (!request.against) return {.entry = {.name = DatasetName::Parse("dataset")}};
  const std::string& name = request.against->ToString();
  access::RequireLive(session.workspace.catalog, session.principal, name,
                      access::Permission::kWrite);
  Dataset dataset = OpenStructured(session.workspace, name);
  RequireRows(dataset, "compare a file with it");
  return dataset;
}

}  // namespace

Inspection Inspect(const Session& session, const InspectRequest& request) {
  const Dataset dataset = Target(session, request);
  const LoadRequest load{.mode = request.mode,
                         .key = request.key,
                         .add_columns = true,
                         .allow_missing = request.allow_missing,
                         .reading = request.reading};
  const Structure structure = StructureToReadAgainst(session, dataset, load);
  formats::Reader reader =
      OpenReader(dataset, structure, session.gather(request.files), request.reading);
  reader.StudyEverything();
  const formats::Findings& findings = reader.findings();

  Inspection inspection{.columns = structure.columns};
  inspection.columns.insert(inspection.columns.end(), findings.unknown.begin(),
                            findings.unknown.end());
  if (!structure.columns.empty()) inspection.new_columns = NamesOf(findings.unknown);
  for (const formats::FileFindings& file : findings.files) {
    inspection.files.push_back({file.name, file.format, file.detected});
    for (std::string& name : MissingFrom(file, structure.columns)) {
      std::vector<std::string>& missing = inspection.missing_columns;
      if (!std::ranges::contains(missing, name)) missing.push_back(std::move(name));
    }
  }
  inspection.file_conflicts = FileConflicts(findings, inspection.columns);
  try {
    const LoadPlan plan = PlanLoad(session, dataset, structure, findings, load);
    inspection.columns = plan.read_as;
    inspection.needs_approval = plan.needs_approval;
    if (plan.layout.structure != dataset.structure()) {
      inspection.outcome = structure.columns.empty() ? Prospect::kInitialise : Prospect::kMerge;
    }
    Rehearse(session, dataset, plan, request.mode.has_value(), reader);
  } catch (const Error& error) {
    if (error.blame != Blame::kRefused) throw;
    inspection.outcome = Prospect::kBlocked;
    inspection.blocked_by = error;
  }
  ReadThrough(reader, inspection);
  inspection.notes = reader.notes();
  return inspection;
}

}  // namespace varve::datasets
