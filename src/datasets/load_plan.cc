#include "datasets/load_plan.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <set>

#include "base/cells.h"
#include "base/text.h"
#include "datasets/begin.h"
#include "datasets/rows/reshape.h"
#include "datasets/structure/change_rules.h"
#include "datasets/structure/proposals.h"
#include "delta/data_file.h"

namespace varve::datasets {
namespace {

// `--zone` speaks for this load's files, whatever zone their columns have.
Columns InZone(Columns columns, const formats::ReadOptions& options) {
  for (Column& column : columns) {
    if (options.zone && column.type == Type::kTimestamp) column.zone = *options.zone;
  }
  return columns;
}

bool IsJson(const formats::FileFindings& file) {
  return file.format == formats::Format::kJson || file.format == formats::Format::kJsonLines;
}

bool AnyEndsInZero(const RowFiles& files, const Column& column) {
  for (const RowFile& file : files) {
    delta::BatchStream batches = delta::ReadDataFile(file.table, file.file, {&column, 1});
    while (const Batch batch = batches()) {
      const Array values = batch->column(0);
      for (int64_t row = 0; row < batch->num_rows(); ++row) {
        if (CellText(*values, row, column.type).ends_with('0')) return true;
      }
    }
  }
  return false;
}

std::vector<std::string> Headers(const Columns& columns) {
  std::vector<std::string> headers;
  for (const Column& column : columns) {
    headers.push_back(Shorten(column.header.empty() ? column.name : column.header));
  }
  return headers;
}

class Planner {
 public:
  Planner(const Dataset& dataset, Structure structure, const formats::Findings& findings,
          const LoadRequest& request)
      : dataset_(dataset),
        stored_(dataset.Files()),
        findings_(findings),
        request_(request),
        structure_(std::move(structure)) {}

  LoadPlan Plan(const Session& session) {
    if (structure_.columns.empty()) {
      TakeColumnsFromFiles();
    } else {
      NoteStatedTypes();
      LetGuessesGiveWay();
      PlaceUnknownFields();
    }
    SetKey();
    CheckMissingColumns();
    plan_.mode = request_.mode.value_or(structure_.mode.value_or(Mode::kAppend));
    if (plan_.mode == Mode::kUpsert && structure_.key.empty()) {
      throw Refusal(
          "key_needed",
          fmt::format("An upsert finds rows by their key, and {} has none.", dataset_.name()),
          fmt::format("Add --key with the columns that identify a row. The columns are {}.",
                      ListSome(NamesOf(structure_.columns), 30)));
    }
    if (structure_ != dataset_.structure()) {
      structure_ = Validated(std::move(structure_));
      CheckChange(session, dataset_, structure_);
    }
    plan_.needs_approval = NeedsApproval(session);
    plan_.layout = Restructured(dataset_.layout, structure_);
    plan_.layout.has_extra |= structure_.keep_extra && (needs_extra_ || findings_.has_extra);
    plan_.read_as = InZone(plan_.layout.Stored(), request_.reading);
    return std::move(plan_);
  }

 private:
  void Note(std::string sentence) { plan_.notes.push_back(std::move(sentence)); }

  // A guess gives way by itself, and a placeholder was approved as waiting for its first file.
  bool NeedsApproval(const Session& session) const {
    if (ApprovesOwn(session, dataset_)) return false;
    if (AwaitsColumns(dataset_)) return session.principal.Is(access::Means::kAssistant);
    const Structure& now = dataset_.structure();
    return states_types_ || structure_.key != now.key ||
           structure_.columns.size() != now.columns.size();
  }

  Fit StoredFit(const Column& column) const {
    return FitOf(stored_, dataset_.layout.Stored(), column, dataset_.standing().reading);
  }

  void TakeColumnsFromFiles() {
    if (findings_.unknown.empty()) {
      throw Refusal("no_columns",
                    fmt::format("{} has no fields, so it cannot give a dataset its structure.",
                                findings_.files.front().name),
                    "Load a file that has records; in JSON, each is an object, not a list. For an "
                    "empty dataset, use `varve create`.");
    }
    structure_.columns = findings_.unknown;
    if (request_.mode) structure_.mode = request_.mode;
    Note(fmt::format("{} takes its structure from this load: {}, with inferred types.",
                     dataset_.name(), Counted(std::ssize(structure_.columns), "column")));
  }

  void CheckMissingColumns() {
    std::vector<std::string> blank;
    for (const formats::FileFindings& file : findings_.files) {
      const std::vector<std::string> missing = MissingFrom(file, structure_.columns);
      std::vector<std::string> needed;
      for (const std::string& name : missing) {
        if (Named(structure_.columns, name)->required ||
            std::ranges::contains(structure_.key, name)) {
          needed.push_back(name);
        }
        if (!std::ranges::contains(blank, name)) blank.push_back(name);
      }
      if (!needed.empty() || (!missing.empty() && !request_.allow_missing)) {
        throw MissingColumns(file.name, missing, needed);
      }
    }
    if (!blank.empty()) Note(fmt::format("Blank where a file lacks them: {}.", ListSome(blank)));
  }

  Error MissingColumns(const std::string& file, const std::vector<std::string>& missing,
                       const std::vector<std::string>& needed) const {
    std::string hint = needed.empty()
                           ? "Add them to the file, or load them as blanks with --allow-missing."
                           : fmt::format("Every row needs {}.", ListSome(needed));
    if (!findings_.unknown.empty() && !findings_.known.empty()) {
      hint += fmt::format(" It has {} instead; --rename HEADER=COLUMN reads one as another.",
                          ListSome(Headers(findings_.unknown)));
    }
    if (missing.size() == structure_.columns.size() && missing.size() == findings_.unknown.size()) {
      hint += " If its first line is a record, add --no-header.";
    }
    if (findings_.files.front().format == formats::Format::kXlsx) {
      hint += " If the data is on another sheet, choose it with --sheet.";
    }
    Error error = Refusal(
        "missing_columns",
        fmt::format("{} lacks {} of {}: {}. Nothing was written.", file,
                    Counted(std::ssize(missing), "column"), dataset_.name(), ListSome(missing)),
        std::move(hint));
    if (needed.empty() && missing.size() < structure_.columns.size())
      error.flags = {"--allow-missing"};
    const bool one_for_one = missing.size() == 1 && findings_.unknown.size() == 1;
    if (one_for_one && !Suggestion(findings_.unknown.front().name, missing).empty()) {
      error.flags = {"--rename", Headers(findings_.unknown).front() + "=" + missing.front()};
    }
    return error;
  }

  void NoteStatedTypes() {
    for (const Column& column : structure_.columns) {
      if (column == *Named(dataset_.structure().columns, column.name)) continue;
      states_types_ = true;
      Note(fmt::format("{} is now stated to be {}, as --type asked.", column.name,
                       column.type.ToString()));
    }
  }

  // Programs write JSON floats in as few digits as they can, so a few may all have two places by
  // chance. Giving way then makes the type the same in whatever order the files arrive.
  bool TwoPlacesWereChance(const Column& column) const {
    if (!column.guessed || column.type.kind() != Type::kDecimal || column.type.scale() != 2)
      return false;
    const auto has_other_numbers = [&](const formats::FileFindings& file) {
      const Column* own = IsJson(file) ? Named(file.columns, column.name) : nullptr;
      return own != nullptr && (own->type == Type::kFloat64 || own->type == Type::kInt64);
    };
    return std::ranges::any_of(findings_.files, has_other_numbers) &&
           !AnyEndsInZero(stored_, column);
  }

  void LetGuessesGiveWay() {
    for (size_t i = 0; i < findings_.known.size(); ++i) {
      Column& column = structure_.columns[i];
      std::vector<Type> types = findings_.known[i].wider_types;
      if (types.empty() && TwoPlacesWereChance(column)) types = {Type::kFloat64};
      for (const Type& type : types) {
        Column wider = column;
        wider.type = type;
        if (type == column.type || StoredFit(wider) == Fit::kSomeLost) continue;
        if (type == Type::kTimestamp) wider.zone = request_.reading.zone.value_or("");
        Note(column.always_blank
                 ? fmt::format("{} had always been blank, and is now {}.", column.name,
                               type.ToString())
                 : fmt::format("{} was guessed to be {}, and is now {}, which keeps every value.",
                               column.name, column.type.ToString(), type.ToString()));
        column = std::move(wider);
        break;
      }
    }
  }

  void PlaceUnknownFields() {
    if (findings_.unknown.empty()) return;
    if (request_.add_columns) {
      for (const Column& column : findings_.unknown) AddColumn(column);
      return Note(fmt::format("New columns: {}.", ListSome(NamesOf(findings_.unknown))));
    }
    if (!request_.is_stream) RefuseUnrelatedFiles();
    needs_extra_ = true;
    Note(fmt::format("Fields with no column were {}: {}. --add-columns makes them columns.",
                     structure_.keep_extra ? "kept in _extra" : "left out, as the structure says",
                     ListSome(Headers(findings_.unknown))));
  }

  // Its type must also hold what earlier loads kept for it in `_extra`.
  void AddColumn(Column column) {
    std::vector<Type> types = {column.type};
    if (column.always_blank) types = {Type::kInt64, Type::kFloat64, Type::kDate, Type::kBool};
    if (column.guessed && column.type.is_number()) types.emplace_back(Type::kFloat64);
    if (column.guessed) types.emplace_back(Type::kText);
    for (const Type& type : types) {
      Column typed = column;
      typed.type = type;
      if (type != Type::kTimestamp) typed.zone.clear();
      typed.always_blank = false;
      const Fit fit = StoredFit(typed);
      if (fit == Fit::kAllFit) column = typed;
      if (fit != Fit::kSomeLost) break;
    }
    structure_.columns.push_back(std::move(column));
  }

  // An absent JSON field is null, so the wrong file would otherwise load as rows of blanks.
  void RefuseUnrelatedFiles() const {
    for (const formats::FileFindings& file : findings_.files) {
      const auto is_known = [&](const Column& field) {
        return Named(structure_.columns, field.name);
      };
      if (!IsJson(file) || file.columns.empty() || std::ranges::any_of(file.columns, is_known))
        continue;
      throw Refusal("missing_columns",
                    fmt::format("{} has none of the columns of {}; its fields are {}. Nothing was "
                                "written.",
                                file.name, dataset_.name(), ListSome(Headers(file.columns))),
                    "If it is the right file, match its fields with --rename HEADER=COLUMN, or add "
                    "them with --add-columns.");
    }
  }

  void SetKey() {
    if (request_.key.empty()) return;
    std::vector<std::string> key;
    key.reserve(request_.key.size());
    for (const std::string& label : request_.key) {
      key.push_back(structure_.columns[RequireColumn(structure_.columns, label, "--key")].name);
    }
    if (std::ranges::is_permutation(key, structure_.key)) return;
    if (!AwaitsColumns(dataset_)) Note(fmt::format("The key is now {}.", Join(key)));
    structure_.key = std::move(key);
  }

  const Dataset& dataset_;
  const RowFiles stored_;
  const formats::Findings& findings_;
  const LoadRequest& request_;
  Structure structure_;
  LoadPlan plan_;
  bool needs_extra_ = false;
  bool states_types_ = false;
};

}  // namespace

Structure StructureToReadAgainst(const Session& session, const Dataset& dataset,
                                 const LoadRequest& request) {
  Structure structure = dataset.structure();
  if (AwaitsColumns(dataset)) structure.columns.clear();
  for (const auto& [label, type] : request.reading.types) {
    const std::optional<size_t> position = FindColumn(structure.columns, label);
    if (!position) continue;
    structure.columns[*position] = Stated(std::move(structure.columns[*position]), type);
    CheckChange(session, dataset, structure);
  }
  return structure;
}

formats::Reader OpenReader(const Dataset& dataset, const Structure& structure,
                           std::vector<formats::Input> inputs,
                           const formats::ReadOptions& options) {
  return {std::move(inputs), options, InZone(structure.columns, options),
          dataset.standing().reading};
}

std::vector<std::string> MissingFrom(const formats::FileFindings& file, const Columns& columns) {
  if (IsJson(file)) return {};
  std::set<std::string_view> present;
  for (const Column& column : file.columns) present.insert(column.name);
  std::vector<std::string> missing = NamesOf(columns);
  std::erase_if(missing, [&](const std::string& name) { return present.contains(name); });
  return missing;
}

LoadPlan PlanLoad(const Session& session, const Dataset& dataset, Structure structure,
                  const formats::Findings& findings, const LoadRequest& request) {
  return Planner(dataset, std::move(structure), findings, request).Plan(session);
}

}  // namespace varve::datasets
