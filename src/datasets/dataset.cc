#include "datasets/dataset.h"

#include <fmt/format.h>

#include <array>

#include "access/rights.h"
#include "base/calendar.h"
#include "base/error.h"
#include "catalog/feeds.h"
#include "datasets/history/catch_up.h"
#include "datasets/open_datasets.h"
#include "delta/log.h"

namespace varve::datasets {
namespace {

int64_t PeriodSeconds(Refresh refresh) {
  constexpr int64_t kDay = 86'400;
  constexpr int64_t kYear = 31'556'952;  // The Gregorian mean.
  static constexpr std::array<int64_t, 6> kPeriods = {3'600,      kDay,      7 * kDay,
                                                      kYear / 12, kYear / 4, kYear};
  return kPeriods[static_cast<size_t>(refresh)];
}

std::optional<std::string_view> ForeignFeature(const delta::Snapshot& snapshot) {
  const auto mapping = snapshot.metadata.configuration.find("delta.columnMapping.mode");
  if (mapping != snapshot.metadata.configuration.end() && mapping->second != "none") {
    return "column mapping";
  }
  if (!snapshot.metadata.partition_columns.empty()) return "partitions";
  return std::nullopt;
}

// The catalog knows of this version, so a log that stops short of it is damaged.
delta::Snapshot ReadKnownSnapshot(const Dataset& dataset, LogVersion version) {
  std::string fault = "is missing from";
  try {
    if (auto snapshot = delta::ReadSnapshot(dataset.table, version, delta::Tombstones::kNotNeeded))
      return *std::move(snapshot);
  } catch (const Error& error) {
    if (error.code != "unknown_version") throw;
    fault = fmt::format("lacks commit {} in", version);
  }
  throw Refusal("damaged_table",
                fmt::format("{}'s log {} {}.", dataset.name(), fault,
                            dataset.table.storage->Locate(dataset.table.folder)),
                "If the catalog was put back from a backup, run `varve recover`. Otherwise put "
                "back that folder from one.");
}

Dataset OpenNewest(Workspace& workspace, const catalog::Entry& entry) {
  LoggedRecord newest = CatchUp(workspace, entry);
  return OpenAt(workspace, entry, newest.log_version, std::move(newest.record));
}

}  // namespace

RowFiles Dataset::Files() const {
  if (const auto feature = ForeignFeature(snapshot)) {
    throw Refusal("unsupported_feature",
                  fmt::format("Another engine has given {}'s table {}.", name(), *feature),
                  fmt::format("Earlier versions still open. To go on from here, copy it into a "
                              "plain table: `varve adopt NEW_NAME {}`.",
                              table.storage->Locate(table.folder)));
  }
  return FilesOf(table, snapshot);
}

delta::Table TableOf(Workspace& workspace, const catalog::Entry& entry) {
  std::string folder = fmt::format("tables/{}-{}", entry.name, entry.id);
  if (entry.generation > 0) folder += fmt::format(".{}", entry.generation);
  return {&workspace.storage, std::move(folder)};
}

Dataset Open(Workspace& workspace, const catalog::Entry& entry) {
  // A stream keeps its entry for days, through any erasure.
  catalog::Entry current = entry;
  current.generation = catalog::FindById(workspace.catalog, entry.id).value_or(entry).generation;
  return OpenNewest(workspace, current);
}

Dataset Open(Workspace& workspace, std::string_view name) {
  return OpenNewest(workspace, catalog::RequireLive(workspace.catalog, name));
}

Dataset OpenStructured(Workspace& workspace, std::string_view name) {
  Dataset dataset = Open(workspace, name);
  RequireKind(dataset.entry, catalog::Kind::kDataset);
  RequireStructure(dataset);
  return dataset;
}

void RequireStructure(const Dataset& dataset) {
  if (dataset.HasStructure()) return;
  throw Refusal(
      "not_approved",
      fmt::format("{} has no approved structure yet, so it has and takes no data.", dataset.name()),
      fmt::format("Run `varve approve {0}` if a proposal waits, and otherwise `varve propose {0}`.",
                  dataset.name()));
}

void RequireOwnRows(const catalog::Entry& entry, std::string_view task) {
  RequireKind(entry, catalog::Kind::kDataset);
  if (!entry.IsDerived()) return;
  throw Refusal("wrong_kind", fmt::format("{} is derived, so you cannot {}.", entry.name, task),
                "Change what it is derived from, or save its rows as a dataset of their own with "
                "`varve save`.");
}

Dataset OpenAt(Workspace& workspace, const catalog::Entry& entry, LogVersion log_version,
               CommitRecord record) {
  Dataset dataset{.entry = entry, .table = TableOf(workspace, entry), .record = std::move(record)};
  if (log_version.value < 0) return dataset;
  OpenDatasets* const known = workspace.open_datasets;
  if (known != nullptr && known->Recall(log_version, dataset)) return dataset;
  dataset.snapshot = ReadKnownSnapshot(dataset, log_version);
  dataset.layout = ReadLayout(dataset.snapshot.metadata);
  if (known != nullptr) known->Remember(dataset);
  return dataset;
}

query::Reading ReadingOf(const Standing& standing, Instant now) {
  query::Reading reading{.version = standing.version,
                         .structure_version = standing.structure_version,
                         .as_of = standing.as_of};
  if (!standing.as_of) return reading;
  reading.age_seconds =
      std::max<int64_t>(0, now.micros - standing.as_of->micros) / kMicrosPerSecond;
  if (standing.refresh) {
    const bool late = 2 * *reading.age_seconds > 3 * PeriodSeconds(*standing.refresh);
    reading.freshness = late ? query::Freshness::kOutOfDate : query::Freshness::kUpToDate;
  }
  return reading;
}

query::Reading LatestReading(const Session& session, const catalog::Entry& entry,
                             const Standing& standing) {
  const Instant now = session.workspace.clock();
  const std::optional<catalog::Feed> feed = catalog::FindFeed(session.workspace.catalog, entry.id);
  if (!feed) return ReadingOf(standing, now);
  Standing confirmed = standing;
  confirmed.as_of = std::max(standing.as_of, feed->confirmed_at);
  query::Reading reading = ReadingOf(confirmed, now);
  reading.live = feed->live && !feed->paused;
  if (feed->error) {
    // The reason may name the source, or quote its rows.
    const bool writes = access::HeldOn(session.principal, entry).Has(access::Permission::kWrite);
    reading.failure = writes ? feed->error->message : "Its last sync failed.";
  }
  if (feed->confirmed_at && (!standing.refresh || reading.live) && !feed->paused) {
    reading.freshness = feed->error ? query::Freshness::kOutOfDate : query::Freshness::kUpToDate;
  }
  return reading;
}

}  // namespace varve::datasets
