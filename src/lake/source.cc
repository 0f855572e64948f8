#include "lake/source.h"

#include "base/range.h"
#include "catalog/records.h"
#include "connectors/connections.h"
#include "formats/convert.h"
#include "jobs/cron.h"
#include "lake/named.h"
#include "lake/origin.h"

namespace varve::lake {
namespace {

constexpr int64_t kMostSetFiles = 1'000'000;

void Reschedule(Source& source, Instant now) {
  const SourceOptions& options = source.options;
  source.next_scan_at.reset();
  if (!options.schedule) return;
  source.next_scan_at =
      jobs::Cron(*options.schedule, options.schedule_zone.value_or("")).After(now);
}

// Gives whether files are now read in another way.
bool Apply(const SourceOptions& change, Source& source, Instant now) {
  SourceOptions& options = source.options;
  const Json reading_before = ToJson(options.ForReader());
  for (const auto text :
       {&SourceOptions::schedule, &SourceOptions::schedule_zone, &SourceOptions::encoding,
        &SourceOptions::decimal, &SourceOptions::date_format, &SourceOptions::zone}) {
    if (change.*text) options.*text = (change.*text)->empty() ? std::nullopt : change.*text;
  }
  if (change.set_files) {
    CheckRange("--set-files", *change.set_files, 2, kMostSetFiles);
    options.set_files = change.set_files;
    source.settled = false;
  }
  if (change.schedule || change.schedule_zone) Reschedule(source, now);
  if (ToJson(options.ForReader()) == reading_before) return false;
  CheckReadOptions(options.ForReader());
  return true;
}

connectors::Connection Connect(const Session& session, const std::string& location,
                               const connectors::Secrets& secrets) {
  // To the folder's owner, a plain word is a folder here unless a connection has that name.
  std::error_code absent;
  const bool is_folder_here =
      session.principal.Is(access::Means::kFolder) && !location.contains('/') &&
      std::filesystem::is_directory(location, absent) &&
      session.workspace.catalog.Run("SELECT 1 FROM connections WHERE name = $1", {location})
          .empty();
  const connectors::Connection connection = connectors::Choose(
      session.Connecting(), session.principal, (is_folder_here ? "./" : "") + location, secrets);
  Origin(session, connectors::Open(session.Connecting(), connection)).CheckAnswers();
  return connection;
}

std::string Keep(const Session& session, const catalog::Entry& entry,
                 connectors::Connection connection) {
  datasets::Workspace& workspace = session.workspace;
  connectors::Keep(workspace.catalog, connection, NewUuid(workspace.random), entry.id,
                   workspace.clock());
  return connection.id;
}

}  // namespace

formats::ReadOptions SourceOptions::ForReader() const {
  return {.encoding = encoding, .decimal = decimal, .date_format = date_format, .zone = zone};
}

Source SourceById(catalog::Catalog& catalog, const std::string& id) {
  std::optional<Source> source = catalog::SelectOne<Source>(catalog, "WHERE id = $1", {id});
  if (!source) throw Refusal("not_found", "The source has been purged.", "Add it again.");
  return std::move(*source);
}

void ChangeSource(catalog::Catalog& catalog, const std::string& id,
                  const std::function<void(Source&)>& change) {
  catalog.Transact([&] {
    Source source = SourceById(catalog, id);
    change(source);
    catalog::Update(catalog, source);
  });
}

void AddSource(const Session& session, const catalog::Entry& entry, const std::string& location,
               const connectors::Secrets& secrets, const SourceOptions& options) {
  Source source{.id = entry.id};
  Apply(options, source, session.workspace.clock());
  const connectors::Connection connection = Connect(session, location, secrets);
  SaveEntry(session, entry, [&] {
    source.connection_id = Keep(session, entry, connection);
    catalog::Insert(session.workspace.catalog, source);
  });
}

void MoveSource(const Session& session, const catalog::Entry& entry, const std::string& location,
                const connectors::Secrets& secrets) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const connectors::Connection connection = Connect(session, location, secrets);
  ChangeSource(catalog, entry.id, [&](Source& source) {
    catalog.Run("DELETE FROM connections WHERE holder_id = $1", {entry.id});
    source.connection_id = Keep(session, entry, connection);
  });
}

void SetOptions(const Session& session, const catalog::Entry& entry, const SourceOptions& options) {
  catalog::Catalog& catalog = session.workspace.catalog;
  ChangeSource(catalog, entry.id, [&](Source& source) {
    if (Apply(options, source, session.workspace.clock())) MarkAllPending(catalog, source);
  });
}

void MarkAllPending(catalog::Catalog& catalog, Source& source) {
  catalog.Run(
      "UPDATE resources SET pending = 1 WHERE source_id = $1 AND kind NOT IN ('folder', "
      "'database')",
      {source.id});
  source.settled = false;
}

std::vector<std::string> TakeDueSources(catalog::Catalog& catalog, Instant now) {
  std::vector<std::string> names;
  for (const catalog::Row& row :
       catalog.Run("SELECT sources.id, name FROM sources JOIN names ON names.id = sources.id "
                   "WHERE next_scan_at <= $1 AND state = 'live'",
                   {now.micros})) {
    ChangeSource(catalog, row.Text(0), [&](Source& source) { Reschedule(source, now); });
    names.push_back(row.Text(1));
  }
  return names;
}

std::vector<Stage> StagesOfJob(catalog::Catalog& catalog, const std::string& job_id) {
  return catalog::SelectOne<Source>(catalog, "WHERE job = $1", {job_id}).value_or(Source()).stages;
}

}  // namespace varve::lake
