#include "datasets/write/audit.h"

#include <fmt/format.h>

#include "base/text.h"
#include "datasets/rows/reshape.h"
#include "datasets/structure/row_checks.h"
#include "datasets/write/stage.h"

namespace varve::datasets {
namespace {

void RefuseIfAny(const Dataset& dataset, const Layout& layout, Rejections& rejections) {
  if (rejections.rows() == 0) return;
  const std::string rows = fmt::format("{} of its {}", Grouped(rejections.rows()),
                                       Counted(dataset.standing().rows, "stored row"));
  if (layout.structure != dataset.structure()) {
    throw rejections.Refuse(
        "stored_rows_break_rules",
        fmt::format("{} cannot take that structure: {} would break it. Nothing was written.",
                    dataset.name(), rows),
        "Correct those rows first, with `varve edit`, or ask for less.");
  }
  throw rejections.Refuse(
      "stored_rows_break_rules",
      fmt::format("Another engine wrote to {}, and now its structure is broken by {}. Nothing was "
                  "written.",
                  dataset.name(), rows),
      fmt::format("Correct those rows with `varve edit`, go back with `varve restore {} VERSION`, "
                  "or load with --mode replace.",
                  dataset.name()));
}

}  // namespace

void Audit(const RowFiles& files, const Layout& layout, Rejections& rejections, uint64_t seed) {
  const Structure& structure = layout.structure;
  const RowChecks checks(structure);
  formats::BlockStream blocks = ReshapedRows(files, layout.Stored(), layout.Stored(), {});
  RunInOrder(
      [&]() -> Task<formats::Block> {
        Task<formats::Block> read = blocks();
        if (!read) return nullptr;
        return [&checks, read = std::move(read)] mutable {
          formats::Block block = read();
          checks.Apply(block);
          return block;
        };
      },
      [&](const formats::Block& block) { rejections.Add(block); });

  const Sides sides({}, files);
  const auto find_repeats = [&](const std::vector<std::string>& names, bool is_key) {
    const Columns columns = Pick(structure.columns, names);
    rejections.AddRepeats(sides, FindRepeats(sides, columns, RowSet(files), seed), columns, is_key,
                          ByRowNumber(files));
  };
  if (!structure.key.empty()) find_repeats(structure.key, true);
  for (const RowCheck& check : structure.checks) {
    if (check.kind == CheckKind::kUnique) find_repeats(check.columns, false);
  }
}

RowFiles StoredUnder(Workspace& workspace, const Dataset& dataset, const Layout& layout,
                     bool audited, Drafts& drafts) {
  RowFiles files = dataset.Files();
  const Json& memory = dataset.standing().reading;
  const Columns columns = layout.Stored();
  Rejections rejections(columns);
  if (layout.structure.key == dataset.structure().key) rejections.NameRowsBy(layout.structure.key);
  if (NeedsRewrite(files, dataset.layout, layout, memory)) {
    files = Stage(ReshapedRows(files, dataset.layout.Stored(), columns, memory),
                  {layout.structure, columns, drafts, rejections, {}, false})
                .files;
    RefuseIfAny(dataset, layout, rejections);
  }
  if (audited && !files.empty()) Audit(files, layout, rejections, workspace.random());
  RefuseIfAny(dataset, layout, rejections);
  return files;
}

bool TightensRules(const Structure& from, const Structure& to) {
  const auto is_new = [&](const RowCheck& check) {
    return !std::ranges::contains(from.checks, check);
  };
  // Values that differed as text may be equal as numbers.
  const auto is_stricter = [&](const Column& column) {
    const Column* old = Named(from.columns, column.name);
    return old ? old->type != column.type || (column.required && !old->required) : column.required;
  };
  return to.key != from.key || std::ranges::any_of(to.checks, is_new) ||
         std::ranges::any_of(to.columns, is_stricter);
}

}  // namespace varve::datasets
