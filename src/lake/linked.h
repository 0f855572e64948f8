// Linked datasets: resources of one schema, from any folders, read as one table. A grant on one
// is enough to read it, and the policies on its members' folders still apply.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lake/field_report.h"
#include "lake/named.h"

namespace varve::lake {

struct Linking {
  std::vector<std::string> members;
  std::vector<std::string> patterns;
  std::map<std::string, std::string> renames;
  std::map<std::string, Type> types;
  int64_t schema_version = 1;

  void Fields(this auto& self, auto&& field) {
    field(self.members, {"member", "The resources that were chosen singly, as FOLDER/PATH."});
    field(self.patterns, {"pattern", "The patterns that choose more, as FOLDER/PATTERN."});
    field(self.renames, {"rename", "The reported names that differ, by discovered name."});
    field(self.types, {"type", "The reported types that differ, by discovered name."});
    field(self.schema_version, {"schema_version", "Counts its reported schemas, from 1."});
  }
};

// Each that is given replaces all of its kind.
struct LinkingChange {
  std::optional<std::vector<std::string>> members;
  std::optional<std::vector<std::string>> patterns;
  std::optional<std::map<std::string, std::string>> renames;
  std::optional<std::map<std::string, Type>> types;

  void Fields(this auto& self, auto&& field) {
    field(self.members, {"member", "A file, file set, table or view.", 0, "FOLDER/PATH"});
    field(self.patterns, {"pattern", "All that match, now or later.", 0, "FOLDER/PATTERN"});
    field(self.renames, {"rename", "Report a field under another name.", 0, "FIELD=NAME"});
    field(self.types, {"type", "Report a field as another type.", 0, "FIELD=TYPE"});
  }
};

// Whoever adds a member or a pattern must read the whole of its folder. Refuses with
// `schema_differs` a single member whose fields are not the others'.
void SaveLinked(const datasets::Session& session, const catalog::Entry& entry,
                const LinkingChange& change);

struct Origin {
  std::string folder;
  int64_t members = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.folder, {"folder", "A source or virtual folder."});
    field(self.members, {"members", "How many members come from it."});
  }
};

struct LinkedReport {
  Heading heading;
  Linking linking;
  std::optional<int64_t> members;
  std::optional<int64_t> records;
  std::optional<int64_t> bytes;
  bool profiled = false;
  std::vector<Origin> origins;
  std::vector<FieldReport> schema;
  std::vector<std::string> misfits;

  void Fields(this auto& self, auto&& field) {
    self.heading.Fields(field);
    self.linking.Fields(field);
    field(self.members,
          {"members", "How many files and tables it has, unless a policy filters them."});
    field(self.records, {"records", "Their records, unless a policy filters them."});
    field(self.bytes, {"bytes", "Their size."});
    field(self.profiled, {"profiled", "Whether a scan has read all of them, as last listed."});
    field(self.origins, {"origins", "Where they are."});
    field(self.schema, {"schema", "The oldest member's fields, with figures over all members."});
    field(self.misfits, {"misfits", "The first that were chosen, and are gone or do not fit."});
  }
};

LinkedReport ReportOnLinked(const datasets::Session& session, const catalog::Entry& entry);

}  // namespace varve::lake
