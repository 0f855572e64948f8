#include "lake/scan/file_sets.h"

#include <fmt/format.h>

#include "base/checksum.h"
#include "base/text.h"
#include "connectors/file_store.h"
#include "lake/scan/grouping.h"
#include "lake/schema.h"

namespace varve::lake {
namespace {

using catalog::Catalog;

constexpr int64_t kSetFiles = 3;

class Regrouping {
 public:
  Regrouping(Catalog& catalog, const std::string& source_id, Instant now)
      : catalog_(catalog), source_id_(source_id), now_(now), schemas_(catalog) {
    ForEachResource(catalog, {source_id}, [&](Resource& resource) {
      if (resource.IsLeaf()) {
        leaves_.push_back(std::move(resource));
      } else {
        earlier_.emplace(resource.path, resource);
      }
      return true;
    });
    for (const catalog::Row& row :
         catalog.Run("SELECT DISTINCT path FROM taggings WHERE subject_id = $1 AND verdict <> "
                     "'suggested' AND column_name <> ''",
                     {source_id})) {
      tagged_.insert(row.Text(0));
    }
  }

  void Run(int64_t fewest, ResourceKind container) {
    std::vector<Group> groups = FindGroups(FindCandidates(), fewest, deep_);
    // Those that were sets before choose their paths first.
    std::ranges::stable_partition(groups, [&](const Group& group) {
      return earlier_paths_.contains({std::string(group.root), group.likeness});
    });
    set_of_.resize(leaves_.size());
    for (const Group& group : groups) AddSet(group);
    for (size_t i = 0; i < leaves_.size(); ++i) Place(leaves_[i], set_of_[i], container);
    for (const auto& [path, set] : sets_) AddFoldersOf(set, container);
    Store();
  }

 private:
  std::vector<Candidate> FindCandidates() {
    std::vector<Candidate> candidates;
    std::map<std::string, size_t> likenesses;
    std::map<std::string, std::string> signatures;
    for (size_t i = 0; i < leaves_.size(); ++i) {
      const Resource& file = leaves_[i];
      if (file.kind != ResourceKind::kFile || file.schema_id.empty()) continue;
      std::string& signature = signatures[file.schema_id];
      if (signature.empty()) signature = schemas_.Get(source_id_, file.schema_id).Signature();
      std::string key = file.format + " " + signature;
      for (const Partition& partition : PartitionsOf(file.folder)) key += "/" + partition.column;
      const size_t likeness = likenesses.try_emplace(key, likenesses.size()).first->second;
      candidates.push_back({file.folder, likeness});
      leaf_of_.push_back(i);
      const auto set = file.is_member ? earlier_.find(file.set_path) : earlier_.end();
      if (set == earlier_.end() || !set->second.stamp.starts_with(Checksum(key))) continue;
      earlier_paths_.try_emplace({set->second.Root(), likeness}, set->first);
      if (file.folder != set->second.Root()) deep_.emplace(set->second.Root(), likeness);
    }
    keys_.resize(likenesses.size());
    for (const auto& [key, likeness] : likenesses) keys_[likeness] = Checksum(key);
    return candidates;
  }

  std::string PathFor(const Group& group, const std::string& format) const {
    const auto is_free = [&](const std::string& path) {
      return !sets_.contains(path) &&
             !std::ranges::binary_search(leaves_, path, {}, &Resource::path);
    };
    std::string root(group.root);
    const auto earlier = earlier_paths_.find({root, group.likeness});
    if (earlier != earlier_paths_.end() && is_free(earlier->second)) return earlier->second;
    if (group.dominates && !root.empty() && is_free(root)) return root;
    std::string path = connectors::JoinPath(root, "*." + format);
    for (int number = 2; !is_free(path); ++number)
      path = connectors::JoinPath(root, fmt::format("*.{}.{}", number, format));
    return path;
  }

  // A field of the files' own wins over a folder's key.
  void AddPartitionColumns(const Resource& file, Schema& schema) {
    Schema own;
    for (const Partition& partition : PartitionsOf(file.folder)) {
      const Column column{
          .name = partition.column, .type = partition.type(), .always_blank = !partition.value};
      const auto has_its_name = [&](const Column& other) {
        return EqualIgnoringCase(other.name, column.name);
      };
      if (std::ranges::none_of(schema.columns, has_its_name)) {
        schema.columns.push_back(column);
        schema.from_path.push_back(column.name);
      }
      if (std::ranges::contains(schema.from_path, column.name)) own.columns.push_back(column);
    }
    schema.Widen(own);
  }

  void AddSet(const Group& group) {
    const Resource& first = leaves_[leaf_of_[group.files.front()]];
    Resource set = NewResource(source_id_, PathFor(group, first.format), ResourceKind::kFileSet);
    set.format = first.format;
    set.seen_at = now_;
    set.members = std::ssize(group.files);
    Schema schema{schemas_.Get(source_id_, first.schema_id).columns};
    std::set<std::string_view> widened;
    std::string stamps;
    for (const size_t candidate : group.files) {
      const Resource& file = leaves_[leaf_of_[candidate]];
      set_of_[leaf_of_[candidate]] = set.path;
      set.bytes += file.bytes;
      set.records += file.records;
      set.modified_at = std::max(set.modified_at, file.modified_at);
      stamps += file.path + '\0' + file.stamp + '\0';
      if (widened.insert(file.schema_id).second)
        schema.Widen(schemas_.Get(source_id_, file.schema_id));
      AddPartitionColumns(file, schema);
    }
    set.schema_id = schemas_.Store(source_id_, schema);
    set.stamp = keys_[group.likeness] + Checksum(stamps);
    set.pending = true;
    if (group.dominates) claims_[std::string(group.root)] = {set.path, group.is_deep};
    sets_.emplace(set.path, set);
  }

  // The set among whose files one lies that is no member.
  std::string SetAround(const Resource& file) const {
    if (file.kind != ResourceKind::kFile || (file.schema_id.empty() && file.failure.empty()))
      return "";
    for (std::string_view folder = file.folder;; folder = ParentOf(folder)) {
      const auto claim = claims_.find(folder);
      if (claim != claims_.end() && (claim->second.second || folder == file.folder))
        return claim->second.first;
      if (folder.empty()) return "";
    }
  }

  void Place(Resource& leaf, const std::string& member_of, ResourceKind container) {
    const bool is_member = !member_of.empty();
    if (!is_member) AddFoldersOf(leaf, container);
    const std::string set_path = is_member ? member_of : SetAround(leaf);
    if (leaf.is_member == is_member && leaf.set_path == set_path) return;
    CarryTags(leaf.is_member ? leaf.set_path : leaf.path, is_member ? set_path : leaf.path);
    if (!leaf.is_member && !leaf.set_path.empty() && leaf.set_path != set_path) {
      // It lay among a set's files, and may well have replaced them.
      for (const Column& column : schemas_.Get(source_id_, leaf.schema_id).columns)
        CarryTags(leaf.set_path, is_member ? set_path : leaf.path, column.name);
    }
    if (is_member) {
      catalog_.Run("DELETE FROM taggings WHERE subject_id = $1 AND path = $2 AND column_name <> ''",
                   {source_id_, leaf.path});
    }
    leaf.is_member = is_member;
    leaf.set_path = set_path;
    StoreResource(catalog_, leaf);
  }

  // An accepted tag outranks any other verdict, since a mask may follow from it.
  void CarryTags(const std::string& from, const std::string& to, const std::string& only = "") {
    if (from == to || !tagged_.contains(from) || !carried_.emplace(from, to, only).second) return;
    catalog_.Run(
        "INSERT INTO taggings SELECT subject_id, $3, column_name, tag, verdict, confidence, "
        "reason, author, sketch FROM taggings WHERE subject_id = $1 AND path = $2 AND "
        "column_name <> '' AND $4 IN ('', column_name) AND verdict <> 'suggested' "
        "ON CONFLICT (subject_id, path, column_name, tag) DO UPDATE SET "
        "verdict = excluded.verdict WHERE taggings.verdict <> 'accepted'",
        {source_id_, from, to, only});
  }

  void AddFoldersOf(const Resource& resource, ResourceKind container) {
    for (std::string_view path = resource.folder; !path.empty(); path = ParentOf(path)) {
      if (!folders_.try_emplace(std::string(path), container).second) return;
    }
  }

  void Store() {
    for (const auto& [path, resource] : earlier_) {
      const bool stays = sets_.contains(path) || (!resource.IsSet() && folders_.contains(path));
      if (!stays) RemoveResource(catalog_, source_id_, path);
    }
    for (const auto& [path, set] : sets_) {
      const auto earlier = earlier_.find(path);
      if (earlier == earlier_.end() || earlier->second.stamp != set.stamp ||
          earlier->second.pending) {
        StoreResource(catalog_, set);
      }
    }
    for (const auto& [path, kind] : folders_) {
      if (FindResource(catalog_, source_id_, path)) continue;
      Resource folder = NewResource(source_id_, path, kind);
      folder.seen_at = now_;
      StoreResource(catalog_, folder);
    }
    catalog_.Run(
        "DELETE FROM resource_schemas WHERE source_id = $1 AND id NOT IN (SELECT schema_id FROM "
        "resources WHERE source_id = $1)",
        {source_id_});
  }

  Catalog& catalog_;
  const std::string& source_id_;
  const Instant now_;
  Schemas schemas_;
  std::vector<Resource> leaves_;             // By path.
  std::map<std::string, Resource> earlier_;  // The sets and folders, by path.
  std::set<std::string> tagged_;

  std::vector<size_t> leaf_of_;    // For each candidate.
  std::vector<std::string> keys_;  // For each likeness. A set's stamp starts with its own.
  std::map<std::pair<std::string, size_t>, std::string> earlier_paths_;  // By root and likeness.
  std::set<std::pair<std::string, size_t>> deep_;

  std::vector<std::string> set_of_;  // For each leaf.
  std::map<std::string, Resource> sets_;
  std::map<std::string, std::pair<std::string, bool>, std::less<>> claims_;  // Path, and if deep.
  std::map<std::string, ResourceKind> folders_;
  std::set<std::tuple<std::string, std::string, std::string>> carried_;
};

}  // namespace

void Regroup(Catalog& catalog, const Source& source, ResourceKind container, Instant now) {
  catalog.Transact([&] {
    Regrouping(catalog, source.id, now)
        .Run(source.options.set_files.value_or(kSetFiles), container);
  });
}

}  // namespace varve::lake
