#include "datasets/restore.h"

#include <fmt/format.h>

#include "base/text.h"
#include "datasets/history/versions.h"
#include "datasets/rows/reshape.h"

namespace varve::datasets {
namespace {

std::optional<Outcome> Attempt(const Session& session, const RestoreRequest& request) {
  const Dataset now = OpenStructured(session.workspace, request.name);
  RequireOwnRows(now.entry, "restore it");
  const Dataset then = OpenVersion(session.workspace, now.entry, request.version);
  const Version version = then.standing().version;
  if (version.value == 0) {
    throw Refusal("no_such_version", fmt::format("{} had no version then.", now.name()),
                  fmt::format("`varve history {}` lists its versions.", now.name()));
  }
  Transaction transaction(session, now, DryRun{request.writing.dry_run});
  Writer writer(
      transaction,
      {.action = Action::kRestore,
       .failure = fmt::format("Version {} was not restored", version),
       .layout = now.layout,
       .options = request.writing,
       .changeset = {.mode = "restore", .as_of = then.standing().as_of, .restored_from = version}});
  if (then.layout == now.layout && !then.standing().unchecked) {
    writer.Reuse(then.Files());
  } else {
    writer.Stage(ReshapedRows(then.Files(), then.layout.Stored(), now.layout.Stored(),
                              now.standing().reading));
  }
  std::optional<Outcome> outcome = writer.Finish({.mode = Mode::kReplace});

  std::vector<std::string> gone = NamesOf(then.structure().columns);
  std::erase_if(gone,
                [&](const std::string& name) { return Named(now.structure().columns, name); });
  if (outcome && !gone.empty()) {
    outcome->notes.push_back(
        fmt::format("Not restored, since today's structure lacks them: {}.", ListSome(gone)));
  }
  return outcome;
}

}  // namespace

Outcome Restore(const Session& session, const RestoreRequest& request) {
  return UntilLanded(session.workspace, [&] { return Attempt(session, request); });
}

}  // namespace varve::datasets
