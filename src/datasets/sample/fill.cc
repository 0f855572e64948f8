#include "datasets/sample/fill.h"

#include <fmt/format.h>

#include "base/range.h"
#include "datasets/begin.h"
#include "datasets/objects/objects.h"
#include "datasets/sample/sampler.h"

namespace varve::datasets {
namespace {

constexpr int64_t kMostRows = 100'000;
constexpr int64_t kPreviewRows = 20;
constexpr int64_t kCellsPerBlock = 200'000;

void CheckMayDrawKeys(const Session& session, const Dataset& dataset) {
  for (const Relationship& relationship : dataset.structure().relationships) {
    if (MayReport(session, dataset, relationship.to)) continue;
    throw Refusal(
        "forbidden",
        fmt::format("Sample rows for {} draw on a related dataset, which you do not read whole.",
                    dataset.name()),
        "Ask someone who does.");
  }
}

std::optional<Filled> Attempt(const Session& session, const FillRequest& request, int64_t seed) {
  const Dataset dataset = OpenStructured(session.workspace, request.name);
  RequireRows(dataset, "fill it");
  CheckMayDrawKeys(session, dataset);
  if (AwaitsColumns(dataset)) {
    throw Refusal("cannot_fill", fmt::format("{} has only its placeholder column.", dataset.name()),
                  fmt::format("Give it a structure first: load a file, or run `varve propose {}`.",
                              dataset.name()));
  }
  const Mode mode = request.mode == FillMode::kAppend ? Mode::kAppend : Mode::kReplace;
  Transaction transaction(session, dataset, DryRun{request.preview});
  Writer writer(transaction, {.action = Action::kFill,
                              .failure = "The sample rows were refused",
                              .layout = dataset.layout,
                              .options = {.if_version = request.if_version},
                              .changeset = {.mode = std::string(Spelling(mode))}});
  Sampler sampler(session.workspace, dataset, mode == Mode::kAppend ? writer.stored() : RowFiles(),
                  seed);
  query::Page preview(dataset.structure().columns);
  const int64_t block_rows = kCellsPerBlock / std::ssize(dataset.structure().columns);
  writer.Stage([&, left = request.rows] mutable -> Task<formats::Block> {
    if (left == 0) return nullptr;
    formats::Block block = sampler.Next(std::min(left, block_rows));
    left -= std::ssize(block.lines);
    preview.Add(block.batch, kPreviewRows);
    return [block = std::move(block)] { return block; };
  });
  std::optional<Outcome> outcome = writer.Finish({.mode = mode});
  if (!outcome) return std::nullopt;
  return Filled{std::move(*outcome), seed, request.preview ? std::optional(preview) : std::nullopt};
}

}  // namespace

Filled Fill(const Session& session, const FillRequest& request) {
  CheckRange("--rows", request.rows, 1, kMostRows);
  const int64_t seed =
      request.seed.value_or(static_cast<int64_t>(session.workspace.random() % 1'000'000));
  return UntilLanded(session.workspace, [&] { return Attempt(session, request, seed); });
}

}  // namespace varve::datasets
