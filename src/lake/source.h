// A store outside the workspace, whose contents varve catalogs and only ever reads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "connectors/location.h"
#include "datasets/workspace.h"
#include "formats/read_options.h"
#include "lake/stage.h"

namespace varve::lake {

using datasets::Session;

// What people choose about a source. In a request, whatever is left out stays as it is.
struct SourceOptions {
  std::optional<std::string> schedule;
  std::optional<std::string> schedule_zone;
  std::optional<int64_t> set_files;
  std::optional<std::string> encoding;
  std::optional<std::string> decimal;
  std::optional<std::string> date_format;
  std::optional<std::string> zone;

  void Fields(this auto& self, auto&& field) {
    field(self.schedule, {"schedule", "When a server scans it; empty for never.", 0, "CRON"});
    field(self.schedule_zone, {"schedule_zone", "The schedule's zone; else UTC.", 0, "ZONE"});
    field(self.set_files, {"set_files", "The fewest files that make a file set; by default 3."});
    field(self.encoding, {"encoding", "Its text files' encoding; else it is found.", 0, "NAME"});
    field(self.decimal, {"decimal", "Their decimal mark: `.` or `,`.", 0, "MARK"});
    field(self.date_format, {"date_format", "`dmy`, `mdy`, `ymd`, or a pattern.", 0, "FORMAT"});
    field(self.zone, {"zone", "The zone of times that name none.", 0, "ZONE"});
  }

  formats::ReadOptions ForReader() const;
};

struct Counts {
  int64_t resources = 0;
  int64_t file_sets = 0;
  int64_t failed = 0;
  int64_t misfits = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.resources, {"resources", "Files, tables and views. A file set counts as one."});
    field(self.file_sets, {"file_sets", "How many of those are file sets."});
    field(self.failed, {"failed", "How many cannot be read."});
    field(self.misfits, {"misfits", "How many lie among a set's files, and do not fit it."});
  }
};

struct Source {
  static constexpr std::string_view kTable = "sources";

  std::string id;
  std::string connection_id;
  SourceOptions options;
  int64_t revision = 0;  // Counts the listings that found a change.
  bool settled = false;  // Its sets and suggested tags follow from all that is cataloged.
  std::optional<Instant> listed_at;
  std::optional<Instant> next_scan_at;
  Counts counts;
  std::string job;  // Of the last scan, if a server ran it.
  std::vector<Stage> stages;
  std::string failure;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.connection_id, {"connection_id"});
    field(self.options, {"options"});
    field(self.revision, {"revision"});
    field(self.settled, {"settled"});
    field(self.listed_at, {"listed_at"});
    field(self.next_scan_at, {"next_scan_at"});
    field(self.counts, {"counts"});
    field(self.job, {"job"});
    field(self.stages, {"stages"});
    field(self.failure, {"failure"});
  }
};

Source SourceById(catalog::Catalog& catalog, const std::string& id);

// Reads, changes and stores it in one transaction.
void ChangeSource(catalog::Catalog& catalog, const std::string& id,
                  const std::function<void(Source&)>& change);

// `location` is an address or a connection's name. Each first checks that it answers.
void AddSource(const Session& session, const catalog::Entry& entry, const std::string& location,
               const connectors::Secrets& secrets, const SourceOptions& options);
void MoveSource(const Session& session, const catalog::Entry& entry, const std::string& location,
                const connectors::Secrets& secrets);

// After a change to how files are read, the next scan reads them all again.
void SetOptions(const Session& session, const catalog::Entry& entry, const SourceOptions& options);
void MarkAllPending(catalog::Catalog& catalog, Source& source);

// The names of those whose scan is due. Their schedules move on.
std::vector<std::string> TakeDueSources(catalog::Catalog& catalog, Instant now);

}  // namespace varve::lake
