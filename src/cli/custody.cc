// `varve backup`, `migrate` and `recover`. They are no operations, which need an open workspace:
// these work on its places, and on a catalog that may not open.
#include <fmt/format.h>

#include "base/binding.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/places.h"
#include "cli/present.h"
#include "custody/backup.h"
#include "custody/migrate.h"
#include "custody/recover.h"
#include "http/settings.h"

namespace varve::cli {
namespace {

using Operations = std::span<const operations::Operation>;

custody::Places PlacesOf(const Invocation& invocation) {
  if (NamedServer(invocation)) {
    throw Refusal("folder_only",
                  fmt::format("`varve {}` is for the owner of the workspace's folder.",
                              invocation.command->name),
                  "Run it on the server's machine, with -w.");
  }
  const std::filesystem::path folder = WorkspaceFolder(invocation);
  const operations::Settings settings = http::ReadPlaces(folder);
  return {folder, settings.storage, settings.catalog};
}

void Answer(const Invocation& invocation, const Json& answer, Presenter present) {
  PrintOut(invocation.as_json ? answer.Dump() + "\n"
                              : present(answer) + PresentLines("Note: ", answer["notes"]));
}

std::string PresentCopied(const Json& answer) {
  return fmt::format("Copied {} ({})", Counted(answer["files"].AsInt(), "file"),
                     Size(answer["bytes"].AsInt()));
}

std::string PresentBackup(const Json& answer) {
  const int64_t removed = answer["removed"].AsInt();
  return fmt::format("{} holds {} as of {} UTC.\n{}{}.\n", Printable(answer["place"].text()),
                     Counted(answer["datasets"].AsInt(), "dataset"), Moment(answer["taken_at"]),
                     PresentCopied(answer),
                     removed == 0 ? "" : fmt::format(", and removed {}", Grouped(removed)));
}

std::string PresentMigration(const Json& answer) {
  std::string text;
  if (answer["files"].AsInt() > 0) text += PresentCopied(answer) + ".\n";
  if (answer["moved_storage"].AsBool()) text += "The tables are in the bucket.\n";
  if (answer["moved_catalog"].AsBool()) text += "The catalog is in PostgreSQL.\n";
  text += fmt::format("{} says so.\n", Printable(answer["settings"].text()));
  if (answer["left_behind"].items().empty()) return text;
  return text + "These are no longer used. Delete them once `varve verify` passes:\n" +
         PresentLines("  ", answer["left_behind"]);
}

std::string PresentRecovery(const Json& answer) {
  std::string text;
  if (const Json& aside = answer["set_aside"]; !aside.is_null()) {
    text += fmt::format("The catalog was damaged. It is kept as {}.\n", Printable(aside.text()));
  }
  for (const Json& dataset : answer["datasets"].items()) {
    text += fmt::format("Recovered {} at version {}, with {}.\n", dataset["name"].text(),
                        dataset["version"].text(), Counted(dataset["rows"].AsInt(), "row"));
  }
  for (const Json& table : answer["left"].items()) {
    text += fmt::format("Left {} as it is: {}\n", Printable(table["location"].text()),
                        Printable(table["reason"].text()));
  }
  return text.empty() ? "There is nothing in storage that the catalog lacks.\n" : text;
}

void Backup(const Invocation& invocation, Operations) {
  const auto request = FromJson<custody::BackupRequest>(invocation.request, "The command");
  Answer(invocation, ToJson(custody::Backup(PlacesOf(invocation), request)), PresentBackup);
}

void Migrate(const Invocation& invocation, Operations) {
  const auto request = FromJson<custody::MigrateRequest>(invocation.request, "The command");
  Answer(invocation, ToJson(custody::Migrate(PlacesOf(invocation), request)), PresentMigration);
}

void Recover(const Invocation& invocation, Operations) {
  Answer(invocation, ToJson(custody::Recover(PlacesOf(invocation))), PresentRecovery);
}

}  // namespace

Command BackupCommand() {
  return {.name = "backup",
          .help = "Copy the workspace into a folder, even while it is served.",
          .request = ShapeOf<custody::BackupRequest>(),
          .run = Backup};
}

Command MigrateCommand() {
  return {.name = "migrate",
          .help = "Move the tables to S3, or the catalog to PostgreSQL.",
          .request = ShapeOf<custody::MigrateRequest>(),
          .run = Migrate};
}

Command RecoverCommand() {
  return {.name = "recover",
          .help = "Rebuild a lost or damaged catalog from the tables.",
          .request = {.kind = Shape::kObject},
          .run = Recover};
}

}  // namespace varve::cli
