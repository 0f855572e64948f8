#include "datasets/objects/objects.h"

#include <arrow/array/builder_primitive.h>
#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "datasets/objects/blobs.h"

namespace varve::datasets {
namespace {

namespace fs = std::filesystem;

void CheckCode(const Dataset& dataset, std::span<const formats::Input> inputs) {
  const std::string name = Lower(inputs.front().name);
  if (inputs.size() == 1 && (name.ends_with(".sql") || name.ends_with(".py")) &&
      inputs.front().size <= kCodeBytes)
    return;
  throw Refusal("wrong_kind",
                fmt::format("{} holds code: one .sql or .py file of at most {} MiB.",
                            dataset.name(), kCodeBytes / limits::kMiB),
                "Keep other files in an object dataset.");
}

std::string ObjectPath(const std::string& name) {
  const fs::path normal = fs::path(name).lexically_normal();
  const bool leads_out = normal.empty() || normal.is_absolute() || *normal.begin() == "..";
  const std::string last = normal.filename();
  std::string path = leads_out ? last : normal.string();
  if (last.empty() || last == "." || last == ".." || path.size() > limits::kObjectPathBytes ||
      !IsUtf8(path)) {
    throw Refusal(
        "bad_path", fmt::format("\"{}\" cannot name a file in a dataset.", Shorten(name)),
        fmt::format("Use a name in UTF-8, of at most {} bytes.", limits::kObjectPathBytes));
  }
  return path;
}

}  // namespace

Structure ObjectStructure() {
  return {.columns = {{.name = "path", .required = true},
                      {.name = "size", .type = Type::kInt64, .required = true},
                      {.name = "sha256", .required = true}},
          .key = {"path"},
          .mode = Mode::kUpsert,
          .keep_extra = false};
}

void RequireRows(const Dataset& dataset, std::string_view task) {
  RequireOwnRows(dataset.entry, task);
  if (!dataset.entry.HoldsFiles()) return;
  throw Refusal("wrong_kind",
                fmt::format("{} holds files, not rows, so you cannot {}.", dataset.name(), task),
                fmt::format("Add files with `varve load {0}`, and remove them with `varve objects "
                            "remove {0}`.",
                            dataset.name()));
}

void RequireObjects(const Dataset& dataset) {
  if (dataset.entry.HoldsFiles()) return;
  throw Refusal("wrong_kind", fmt::format("{} holds rows, not files.", dataset.name()),
                "`varve create NAME --kind object` makes a dataset that holds files.");
}

std::optional<Outcome> StoreObjects(const Session& session, const Dataset& dataset,
                                    const LoadRequest& request,
                                    std::span<const formats::Input> inputs, Changeset changeset) {
  const bool is_code = dataset.entry.dataset_kind == catalog::DatasetKind::kCode;
  if (is_code) CheckCode(dataset, inputs);
  const Mode mode = is_code ? Mode::kReplace : request.mode.value_or(Mode::kUpsert);
  Write write{.failure = "The files were not stored",
              .layout = dataset.layout,
              .options = request.writing,
              .changeset = std::move(changeset)};
  write.changeset.mode = Spelling(mode);
  std::vector<std::string> paths;
  for (const formats::Input& input : inputs) paths.push_back(ObjectPath(input.name));
  Transaction transaction(session, dataset, DryRun{request.writing.dry_run});
  Writer writer(transaction, std::move(write));

  std::vector<std::string> hashes(inputs.size());
  ForEachInParallel(inputs.size(), [&](size_t i) {
    hashes[i] = Sha256Of(inputs[i].path);
    if (!request.writing.dry_run)
      StoreBlob(session.workspace.storage, dataset.entry, inputs[i], hashes[i]);
  });
  arrow::Int64Builder sizes;
  formats::Block block;
  for (const formats::Input& input : inputs) {
    Check(sizes.Append(static_cast<int64_t>(input.size)));
    block.lines.push_back(sizes.length());
  }
  block.batch =
      MakeBatch(dataset.layout.Stored(),
                {TextArray(paths), Check(sizes.Finish()), TextArray(hashes)}, std::ssize(inputs));
  writer.Stage([&, given = false] mutable -> Task<formats::Block> {
    if (std::exchange(given, true)) return nullptr;
    return [&] { return block; };
  });
  return writer.Finish({.mode = mode});
}

}  // namespace varve::datasets
