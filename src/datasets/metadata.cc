#include "datasets/metadata.h"

#include <fmt/format.h>

#include "base/label.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalog/records.h"

namespace varve::datasets {
namespace {

MetadataRevision Blank(const catalog::Entry& entry) {
  return {.subject_id = entry.id, .author = entry.owner, .changed_at = entry.created_at};
}

}  // namespace

bool Metadata::HasTag(std::string_view tag) const {
  return std::ranges::any_of(tags,
                             [&](const std::string& own) { return EqualIgnoringCase(own, tag); });
}

MetadataRevision MetadataOf(Workspace& workspace, const catalog::Entry& entry,
                            std::optional<int64_t> revision) {
  const MetadataRevision found =
      catalog::SelectOne<MetadataRevision>(
          workspace.catalog,
          "WHERE subject_id = $1 AND revision <= $2 ORDER BY revision DESC LIMIT 1",
          {entry.id, revision.value_or(INT64_MAX)})
          .value_or(Blank(entry));
  if (!revision || found.revision == revision) return found;
  throw Refusal("not_found",
                fmt::format("{}'s metadata has no revision {}.", entry.name, *revision),
                fmt::format("`varve metadata history {}` lists them.", entry.name));
}

std::vector<MetadataRevision> MetadataHistory(Workspace& workspace, const catalog::Entry& entry) {
  std::vector<MetadataRevision> history = catalog::Select<MetadataRevision>(
      workspace.catalog, "WHERE subject_id = $1 ORDER BY revision DESC", {entry.id});
  history.push_back(Blank(entry));
  return history;
}

Metadata Tidied(Metadata metadata) {
  metadata.alias = std::string(Trim(metadata.alias));
  if (!metadata.alias.empty()) CheckLabel("An alias", metadata.alias);
  CheckDescription("A description", metadata.description);
  if (metadata.tags.size() > limits::kTags) {
    throw Refusal("too_many_tags", fmt::format("A dataset has at most {} tags.", limits::kTags),
                  "Leave some out.");
  }
  for (const std::string& given : std::exchange(metadata.tags, {})) {
    const std::string_view tag = Trim(given);
    if (!tag.empty() && !metadata.HasTag(tag)) CheckLabel("A tag", metadata.tags.emplace_back(tag));
  }
  return metadata;
}

MetadataRevision ReviseMetadata(const Session& session, const catalog::Entry& entry,
                                const std::function<void(Metadata&)>& change) {
  Workspace& workspace = session.workspace;
  MetadataRevision latest;
  workspace.catalog.Transact([&] {
    latest = MetadataOf(workspace, entry);
    Metadata next = latest.metadata;
    change(next);
    next = Tidied(std::move(next));
    if (next == latest.metadata) return;
    latest = {entry.id, latest.revision + 1, session.principal.name, workspace.clock(),
              std::move(next)};
    catalog::Insert(workspace.catalog, latest);
    catalog::MarkForSearch(workspace.catalog, entry.id);
  });
  return latest;
}

}  // namespace varve::datasets
