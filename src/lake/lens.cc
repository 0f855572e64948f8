#include "lake/lens.h"

#include <fmt/format.h>

#include "base/text.h"
#include "catalog/records.h"

namespace varve::lake {

using access::Policy;

bool Selection::Hides(const std::string& column) const {
  return restriction && std::ranges::contains(restriction->hidden, column);
}

bool Selection::Masks(const std::string& column) const {
  return restriction && restriction->masks.contains(column);
}

const std::string& Selection::Reported(const std::string& column) const {
  const auto renamed = renames.find(column);
  return renamed == renames.end() ? column : renamed->second;
}

const Source& Lens::SourceOf(const std::string& id) {
  if (!sources_.contains(id)) sources_[id] = SourceById(catalog(), id);
  return sources_.at(id);
}

const Folder& Lens::FolderOf(const catalog::Entry& entry) {
  std::optional<Folder>& folder = folders_[entry.id];
  if (!folder) folder = OpenFolder(catalog(), entry);
  return *folder;
}

const Folder* Lens::VirtualFolder(const std::string& id) {
  if (folders_.try_emplace(id).second) {
    const std::optional<catalog::Entry> entry = catalog::FindById(catalog(), id);
    if (entry && IsFolder(*entry)) FolderOf(*entry);
  }
  const std::optional<Folder>& folder = folders_.at(id);
  return folder && folder->entry.kind == catalog::Kind::kVirtualFolder ? &*folder : nullptr;
}

const Schema& Lens::OwnSchemaOf(const Resource& resource) {
  return schemas_.Get(resource.source_id, resource.schema_id);
}

const Schema& Lens::SchemaOf(const Resource& resource) {
  if (!resource.is_member) return OwnSchemaOf(resource);
  const auto [id, is_new] = set_schema_ids_.try_emplace({resource.source_id, resource.set_path});
  if (is_new) {
    id->second =
        FindResource(catalog(), resource.source_id, resource.set_path).value_or(resource).schema_id;
  }
  return schemas_.Get(resource.source_id, id->second);
}

bool Lens::Shows(const Folder& folder, const Resource& resource) {
  if (IsVeiled(resource)) return false;
  if (folder.patterns.AdmitAll()) return true;
  if (resource.IsLeaf()) return folder.patterns.Admit(resource.path);
  bool holds_any = false;
  ForEachResource(catalog(),
                  resource.IsSet() ? FilesOfSet(resource, true)
                                   : Range{resource.source_id, resource.path, std::string(kIsLeaf)},
                  [&](const Resource& leaf) {
                    holds_any = folder.patterns.Admit(leaf.path);
                    return !holds_any;
                  });
  return holds_any;
}

std::vector<const Policy*> Lens::PoliciesNear(const std::string& source_id,
                                              const std::string& linked_id) {
  const access::Principal& asker = session_.principal;
  std::vector<const Policy*> near;
  if (!asker.under_policy.contains(source_id) && !asker.under_policy.contains(linked_id))
    return near;
  for (const Policy& policy : *asker.policies) {
    const Folder* folder = policy.tagged_path ? nullptr : VirtualFolder(policy.dataset_id);
    const std::string& id = folder != nullptr ? folder->source.id : policy.dataset_id;
    if (id == source_id || id == linked_id) near.push_back(&policy);
  }
  return near;
}

bool Lens::IsVeiled(const Resource& resource, const std::string& linked_id) {
  for (const Partition& partition :
       PartitionsOf(resource.IsLeaf() ? resource.folder : resource.path)) {
    const Column column{.name = partition.column};
    const auto withholds = [&](const Policy* policy) {
      return !policy->rules.filter.empty() || policy->rules.mask.contains(column.name) ||
             !policy->Hidden({&column, 1}).empty();
    };
    if (std::ranges::any_of(PoliciesNear(resource.source_id, linked_id), withholds)) return true;
  }
  return false;
}

Resource Lens::Require(const Folder& folder, const std::string& path, bool exactly) {
  std::vector<Resource> found = catalog::Select<Resource>(
      catalog(), "WHERE source_id = $1 AND lower_path = $2", {folder.source.id, Lower(path)});
  std::erase_if(found, [&](const Resource& resource) { return !Shows(folder, resource); });
  const auto exact = std::ranges::find(found, path, &Resource::path);
  if (exactly && exact != found.end()) return std::move(*exact);
  if (found.size() == 1) return std::move(found.front());
  const DatasetName& name = folder.entry.name;
  if (found.size() > 1) {
    throw Refusal("conflict",
                  fmt::format("In {}, {} and {} differ only by case, which SQL ignores.", name,
                              found[0].path, found[1].path),
                  "Make a virtual folder that holds only one of them.");
  }
  throw Refusal("not_found", fmt::format("{} has nothing at \"{}\".", name, Shorten(path, 200)),
                SourceOf(folder.source.id).listed_at
                    ? fmt::format("`varve resources list {}` shows what it has.", name)
                    : "Its source has not been scanned yet; see `varve sources scan`.");
}

std::vector<Resource> Lens::PiecesOf(const Folder& folder, const Resource& resource) {
  if (!resource.IsSet()) return {resource};
  std::vector<Resource> members;
  ForEachResource(catalog(), FilesOfSet(resource, true), [&](Resource& member) {
    if (folder.patterns.Admit(member.path)) members.push_back(std::move(member));
    return true;
  });
  return members;
}

Selection Lens::Select(const Folder& folder, Resource resource) {
  Selection selection{.entry = folder.entry, .schema = SchemaOf(resource)};
  selection.columns = selection.schema.columns;
  if (resource.IsLeaf() || !folder.patterns.AdmitAll() ||
      session_.principal.under_policy.contains(resource.source_id)) {
    selection.pieces = PiecesOf(folder, resource);
  }
  if (resource.IsSet() && !folder.patterns.AdmitAll()) {
    resource.members = std::ssize(selection.pieces);
    resource.records = resource.bytes = 0;
    for (const Resource& member : selection.pieces) {
      resource.records += member.records;
      resource.bytes += member.bytes;
    }
  }
  selection.resource = std::move(resource);
  Restrict(selection);
  return selection;
}

void Lens::Restrict(Selection& selection) {
  if (session_.principal.under_policy.empty()) return;
  const std::string linked_id = IsFolder(selection.entry) ? "" : selection.entry.id;
  // A file that does not fit its set may well hold the same things.
  std::map<std::string, std::set<std::string_view>> paths;
  for (const Resource& piece : selection.pieces)
    paths[piece.source_id].insert({piece.path, piece.set_path});
  // A set whose members have all gone keeps its profile until the next scan ends.
  if (selection.resource && selection.resource->IsSet())
    paths[selection.resource->source_id].insert(selection.resource->path);
  if (paths.empty()) return;
  std::vector<Policy> applying;
  for (const auto& [source_id, tagged] : paths) {
    const auto applies = [&](const Policy& policy) {
      if (policy.dataset_id == linked_id) return true;
      if (policy.tagged_path) return tagged.contains(*policy.tagged_path);
      const Folder* folder = VirtualFolder(policy.dataset_id);
      return folder == nullptr || selection.pieces.empty() ||
             std::ranges::any_of(selection.pieces, [&](const Resource& piece) {
               return piece.source_id == source_id && folder->patterns.Admit(piece.path);
             });
    };
    for (const Policy* policy : PoliciesNear(source_id, linked_id)) {
      if (applies(*policy)) applying.push_back(*policy);
    }
  }
  // Hashes are keyed by the source, so that its masked fields still join.
  selection.restriction = access::RestrictionFrom(catalog(), session_.principal, applying,
                                                  paths.begin()->first, selection.columns);
}

std::vector<catalog::Tagging> Lens::TagsOf(const Resource& resource) {
  std::vector<catalog::Tagging> tags = TagsAt(catalog(), resource.source_id, resource.path);
  if (!resource.is_member) return tags;
  for (catalog::Tagging& tag : TagsAt(catalog(), resource.source_id, resource.set_path)) {
    if (!tag.column.empty()) tags.push_back(std::move(tag));
  }
  return tags;
}

std::vector<catalog::Tagging> TagsAt(catalog::Catalog& catalog, const std::string& subject_id,
                                     const std::string& path) {
  return catalog::Select<catalog::Tagging>(
      catalog,
      "WHERE subject_id = $1 AND path = $2 AND verdict <> 'rejected' ORDER BY column_name, tag",
      {subject_id, path});
}

}  // namespace varve::lake
