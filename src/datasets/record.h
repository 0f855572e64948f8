// What varve adds to each Delta commit, under `commitInfo.varve`. It holds no cell values, but for
// a watermark.
//
// A record says both what its commit did and how the dataset then stood, so the newest one alone
// tells a dataset's version, rows and age.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/json.h"
#include "base/versions.h"
#include "datasets/structure/structure.h"

namespace varve::datasets {

// Raised when an older release would misread what a newer one writes.
constexpr int64_t kRecordFormat = 1;

enum class Action {
  kLoad,
  kEdit,
  kRestore,
  kFill,
  kAdopt,
  kExternal,  // Another engine's commit. Its record is worked out, and kept only in the catalog.
  kStructure,
  kName,
  kOptimize,
  kExpire,
  kTrash,
  kDerive,
  kErase,
};
constexpr auto Spellings(Action) {
  return Spelled("load", "edit", "restore", "fill", "adopt", "external", "structure", "name",
                 "optimize", "expire", "trash", "derive", "erase");
}

struct Counts {
  int64_t added = 0;
  int64_t updated = 0;
  int64_t unchanged = 0;
  int64_t removed = 0;

  bool AnyChange() const { return added + updated + removed > 0; }

  void Fields(this auto& self, auto&& field) {
    field(self.added, {"added", "Rows that are new."});
    field(self.updated, {"updated", "Rows that got other values."});
    field(self.unchanged, {"unchanged", "Rows that were given, and were stored already."});
    field(self.removed, {"removed", "Rows that are gone."});
  }
};

struct SourceFile {
  std::string name;
  int64_t bytes = 0;
  std::string checksum;
  std::string stamp;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The file's name."});
    field(self.bytes, {"bytes", "Its size."});
    field(self.checksum, {"checksum", "Taken where a repeat must be recognised.", kSparse});
    field(self.stamp,
          {"stamp", "Of a file that a sync took: differs once it has changed.", kSparse});
  }
};

// A dataset that a query read.
struct InputVersion {
  std::string id;
  std::string name;
  Version version;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "Its id."});
    field(self.name, {"name", "Its name."});
    field(self.version, {"version", "The version that was read."});
  }
};

// What a derived dataset's rows were last worked out from.
struct Build {
  std::string fingerprint;
  std::vector<InputVersion> inputs;

  void Fields(this auto& self, auto&& field) {
    field(self.fingerprint, {"fingerprint", "Differs once any input, or a view on the way, does."});
    field(self.inputs, {"inputs", "The datasets."});
  }
};

// One arrival of rows.
struct Changeset {
  std::string id;
  std::string author;
  std::string mode;
  std::optional<Instant> as_of;
  Counts counts;
  std::vector<SourceFile> files;
  std::string idempotency_key;
  std::optional<Version> restored_from;
  std::vector<InputVersion> inputs;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "The load's id."});
    field(self.author, {"author", "Who made it."});
    field(self.mode, {"mode", "A load's mode, or `edit`, `restore`, `adopt` or `external`."});
    field(self.as_of, {"as_of", "The moment that the data describes."});
    self.counts.Fields(field);
    field(self.files, {"files", "The files that it came from."});
    field(self.idempotency_key, {"idempotency_key", "The key that it was sent with.", kSparse});
    field(self.restored_from, {"restored_from", "The version that it brought back."});
    field(self.inputs, {"inputs", "If its rows were a query's answer, what that read.", kSparse});
  }
};

// Carried from each record to the next.
struct Standing {
  Version version;
  StructureVersion structure_version;
  int64_t rows = 0;
  std::optional<Instant> as_of;
  std::optional<Refresh> refresh;
  bool unchecked = false;
  Json reading;
  std::optional<Build> build;
  Json position;

  void Fields(this auto& self, auto&& field) {
    field(self.version, {"version", "The dataset's version after this commit."});
    field(self.structure_version, {"structure_version", "Its structure version."});
    field(self.rows, {"rows", "How many rows it has."});
    field(self.as_of, {"as_of", "The moment that they describe."});
    field(self.refresh, {"refresh", "The structure's refresh."});
    field(self.unchecked, {"unchecked", "Another engine wrote rows that await checking.", kSparse});
    field(self.reading, {"reading", "How its files have been read.", kSparse});
    field(self.build, {"build", "For a derived dataset."});
    field(self.position, {"position", "How far its source has been read.", kSparse});
  }
};

struct VersionName {
  std::string name;
  Version version;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The name."});
    field(self.version, {"version", "The version that it stands for."});
  }
};

struct CommitRecord {
  int64_t format = kRecordFormat;
  std::string dataset_id;
  std::string dataset;
  std::string kind = "delta";
  Action action = Action::kLoad;
  std::string author;
  Instant committed_at;
  bool makes_version = false;
  Standing standing;
  std::vector<Changeset> changesets;
  int64_t proposal = 0;
  std::optional<VersionName> names;
  std::vector<Version> expires;
  std::vector<std::string> retires;
  int64_t erased = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.format, {"format", "The format of this record."});
    field(self.dataset_id, {"dataset_id", "The dataset's id."});
    field(self.dataset, {"dataset", "Its name."});
    field(self.kind, {"kind", "Its kind."});
    field(self.action, {"action", "What the commit did."});
    field(self.author, {"author", "Who did it."});
    field(self.committed_at, {"committed_at", "When. Later than every earlier commit's."});
    field(self.makes_version, {"makes_version", "Whether the version is new."});
    self.standing.Fields(field);
    field(self.changesets, {"changesets", "The loads in it.", kSparse});
    field(self.proposal, {"proposal", "The waiting proposal that it approves.", kSparse});
    field(self.names, {"names", "A name that it gives to a version."});
    field(self.expires, {"expires", "Versions that it gives up.", kSparse});
    field(self.retires, {"retires", "The ids of the metrics that it gives up.", kSparse});
    field(self.erased, {"erased", "How many rows it erased from earlier versions.", kSparse});
  }
};

Json RecordToJson(const CommitRecord& record);

// Refuses with `newer_workspace` a format that this release does not know.
CommitRecord RecordFromJson(const Json& json);

}  // namespace varve::datasets
