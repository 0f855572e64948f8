#include "datasets/load.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/checksum.h"
#include "base/limits.h"
#include "base/text.h"
#include "datasets/begin.h"
#include "datasets/history/catch_up.h"
#include "datasets/load_plan.h"
#include "datasets/objects/objects.h"
#include "datasets/structure/proposals.h"
#include "formats/writer.h"

namespace varve::datasets {
namespace {

void CheckRequest(const LoadRequest& request, const std::vector<formats::Input>& inputs) {
  if (request.idempotency_key.size() > limits::kIdempotencyKeyLength) {
    throw UsageError(fmt::format("The idempotency key is over {} characters long.",
                                 limits::kIdempotencyKeyLength),
                     "Use a shorter one, such as a UUID.");
  }
  for (const formats::Input& input : inputs) {
    std::error_code absent;
    if (request.writing.rejects &&
        std::filesystem::equivalent(*request.writing.rejects, input.path, absent)) {
      throw UsageError(
          fmt::format("--rejects would overwrite {}, which is being loaded.", input.name),
          "Save the bad rows under another name.");
    }
  }
}

class Loader {
 public:
  Loader(const Session& session, const LoadRequest& request, std::vector<formats::Input> inputs,
         const Feeding* feeding)
      : session_(session), request_(request), inputs_(std::move(inputs)), feeding_(feeding) {
    CheckRequest(request, inputs_);
    changeset_.as_of = request.as_of;
    changeset_.inputs = request.inputs;
    changeset_.id = session.job_id;
    // A sync's position keeps it from landing twice.
    changeset_.idempotency_key = request.idempotency_key.empty() && feeding == nullptr
                                     ? session.job_id
                                     : request.idempotency_key;
    for (const formats::Input& input : inputs_) {
      changeset_.files.push_back(
          {.name = input.name, .bytes = static_cast<int64_t>(input.size), .stamp = input.stamp});
      total_bytes_ += input.size;
    }
    if (!changeset_.idempotency_key.empty()) TakeChecksums();
  }

  std::optional<Outcome> Attempt() {
    Workspace& workspace = session_.workspace;
    const Dataset dataset = OpenOrBegin(session_, request_.name, request_.collection);
    RequireOwnRows(dataset.entry, "load it");
    if (dataset.entry.state == catalog::State::kLive) RequireStructure(dataset);
    if (auto earlier = EarlierOutcome(workspace, dataset, changeset_)) return earlier;
    StopIfCancelled(session_);
    if (dataset.entry.HoldsFiles()) {
      return StoreObjects(session_, dataset, request_, inputs_, changeset_);
    }
    if (IsExportOfNoRows(dataset)) return LoadNothing(dataset);
    const Structure structure = StructureToReadAgainst(session_, dataset, request_);
    formats::Reader reader = OpenReader(dataset, structure, inputs_, request_.reading);
    try {
      return Read(dataset, structure, reader);
    } catch (const formats::Surprise&) {
      reader.StudyEverything();
    } catch (const Error& error) {
      // The key may be a JSON field that the start of the files lacks.
      if (error.code != "unknown_column" || reader.studied_everything()) throw;
      reader.StudyEverything();
    }
    return Read(dataset, structure, reader);
  }

 private:
  // An empty file is more often a failed download, so it is taken only where it can lose nothing.
  bool IsExportOfNoRows(const Dataset& dataset) const {
    return dataset.HasStructure() && dataset.standing().rows == 0 && total_bytes_ == 0 &&
           !inputs_.front().open &&
           formats::FormatOfFileName(inputs_.front().name) == formats::Format::kJsonLines;
  }

  std::optional<Outcome> LoadNothing(const Dataset& dataset) const {
    const Mode mode = request_.mode.value_or(dataset.structure().mode.value_or(Mode::kAppend));
    Transaction transaction(session_, dataset, DryRun{request_.writing.dry_run});
    return Writer(transaction, Describe({.layout = dataset.layout, .mode = mode}))
        .Finish({.mode = mode});
  }

  std::optional<Outcome> Read(const Dataset& dataset, const Structure& structure,
                              formats::Reader& reader) {
    LoadPlan plan = PlanLoad(session_, dataset, structure, reader.findings(), request_);
    const bool waits = plan.needs_approval && !request_.writing.dry_run;
    if (waits) CheckMayWait(dataset);
    if (plan.needs_approval) plan.notes.emplace_back("This change of structure needs an approval.");
    // With a key, a file that comes again changes nothing, so only without one is it looked for.
    if (plan.layout.structure.key.empty() && feeding_ == nullptr) {
      TakeChecksums();
      if (plan.mode == Mode::kAppend) WarnOfRepeats(dataset, plan.notes);
    }
    Transaction transaction(session_, dataset, DryRun{request_.writing.dry_run || waits});
    Writer writer(transaction, Describe(plan));
    writer.Stage(reader.Read(plan.read_as), total_bytes_);
    std::optional<Outcome> outcome =
        writer.Finish({.mode = plan.mode, .feeding = feeding_}, reader.memory());
    if (!outcome) return std::nullopt;
    if (waits) return WaitWithProposal(dataset, plan);
    const std::vector<std::string> detected = reader.notes();
    outcome->notes.insert(outcome->notes.begin(), plan.notes.begin(), plan.notes.end());
    outcome->notes.insert(outcome->notes.begin(), detected.begin(), detected.end());
    return outcome;
  }

  void CheckMayWait(const Dataset& dataset) const {
    const bool may_propose =
        dataset.entry.state != catalog::State::kLive ||
        access::HeldOn(session_.principal, dataset.entry).Has(access::Permission::kPropose);
    if (may_propose && !session_.job_id.empty()) return;
    throw Refusal(
        "approval_needed",
        fmt::format("This load would change the structure of {}, which needs an approval. "
                    "Nothing was written.",
                    dataset.name()),
        may_propose
            ? "Propose the change first, or upload the file, which then waits with its proposal."
            : "Send rows that fit it, or ask the dataset's owner to change it.");
  }

  // Gives nothing if the load must start over, and otherwise throws.
  std::optional<Outcome> WaitWithProposal(const Dataset& dataset, const LoadPlan& plan) const {
    const std::optional<int64_t> number = AwaitApproval(session_, dataset, plan.layout.structure);
    if (!number) return std::nullopt;
    Error waiting =
        Refusal("awaiting_approval",
                fmt::format("This load changes the structure of {}, and waits with its proposal.",
                            dataset.name()),
                fmt::format("It lands when someone runs `varve approve {}`.", dataset.name()));
    waiting.id = std::to_string(*number);
    // It must not replace what lands while it waits.
    if (plan.mode == Mode::kReplace)
      waiting.flags = {"--if-version", std::to_string(dataset.standing().version.value)};
    throw std::move(waiting);
  }

  Write Describe(const LoadPlan& plan) const {
    Write write{.layout = plan.layout,
                .options = request_.writing,
                .changeset = changeset_,
                .later_as_of_makes_version = request_.as_of.has_value(),
                .feeding = feeding_};
    write.changeset.mode = Spelling(plan.mode);
    for (const formats::Input& input : inputs_) write.inputs.push_back(input.name);
    write.failure = inputs_.size() == 1 ? inputs_.front().name + " was not loaded"
                                        : Counted(std::ssize(inputs_), "file") + " were not loaded";
    return write;
  }

  void TakeChecksums() {
    if (!changeset_.files.front().checksum.empty()) return;
    ForEachInParallel(inputs_.size(), [&](size_t i) {
      changeset_.files[i].checksum = ChecksumOfFile(inputs_[i].path);
    });
  }

  void WarnOfRepeats(const Dataset& dataset, std::vector<std::string>& notes) const {
    std::vector<std::string> repeats;
    std::set<std::string_view> in_this_load;
    for (const SourceFile& file : changeset_.files) {
      if (const auto earlier =
              FindMarked(session_.workspace, dataset.entry, {kFileMark, file.checksum})) {
        repeats.push_back(
            fmt::format("{} (in version {})", file.name, earlier->record.standing.version));
      } else if (!in_this_load.insert(file.checksum).second) {
        repeats.push_back(file.name + " (in this load)");
      }
    }
    if (repeats.empty()) return;
    notes.push_back(
        fmt::format("Warning: the same file was loaded before: {}. With no key, its "
                    "rows are added again.",
                    ListSome(repeats)));
  }

  const Session& session_;
  const LoadRequest& request_;
  const std::vector<formats::Input> inputs_;
  const Feeding* feeding_;
  Changeset changeset_;
  uint64_t total_bytes_ = 0;
};

}  // namespace

Outcome Load(const Session& session, const LoadRequest& request) {
  Loader loader(session, request, session.gather(request.files), nullptr);
  return UntilLanded(session.workspace, [&] { return loader.Attempt(); });
}

Outcome Load(const Session& session, const LoadRequest& request, std::vector<formats::Input> inputs,
             const Feeding& feeding) {
  Loader loader(session, request, std::move(inputs), &feeding);
  return UntilLanded(session.workspace, [&] { return loader.Attempt(); });
}

}  // namespace varve::datasets
