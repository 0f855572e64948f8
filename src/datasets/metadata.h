// What people say about a dataset. It has a history of its own, which never touches the data.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::datasets {

struct Metadata {
  std::string alias;
  std::string description;
  std::vector<std::string> tags;

  bool operator==(const Metadata&) const = default;
  bool HasTag(std::string_view tag) const;  // In any case.

  void Fields(this auto& self, auto&& field) {
    field(self.alias, {"alias", "A name for people, in any script.", 0, "TEXT"});
    field(self.description, {"description", "What it holds.", 0, "TEXT"});
    field(self.tags, {"tags", "Words to find it by.", kCommas, "A,B"});
  }
};

struct MetadataRevision {
  static constexpr std::string_view kTable = "metadata";

  std::string subject_id;
  int64_t revision = 0;
  std::string author;
  Instant changed_at;
  Metadata metadata;

  void Fields(this auto& self, auto&& field) {
    field(self.subject_id, {"subject_id", "The dataset's id."});
    field(self.revision, {"revision", "Counts from 1; at 0 nothing had been said."});
    field(self.author, {"author", "Who made it."});
    field(self.changed_at, {"changed_at", "When."});
    self.metadata.Fields(field);
  }
};

// The latest, or the one with this number. Refuses with `not_found`.
MetadataRevision MetadataOf(Workspace& workspace, const catalog::Entry& entry,
                            std::optional<int64_t> revision = std::nullopt);

// Newest first, down to revision 0.
std::vector<MetadataRevision> MetadataHistory(Workspace& workspace, const catalog::Entry& entry);

// With each tag once. Refuses text that is too long.
Metadata Tidied(Metadata metadata);

// Makes a revision, unless `change` changes nothing.
MetadataRevision ReviseMetadata(const Session& session, const catalog::Entry& entry,
                                const std::function<void(Metadata&)>& change);

}  // namespace varve::datasets
