#include "lake/selecting.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"

namespace varve::lake {
namespace {

using catalog::Verdict;

// By source and path, each with the name of the first folder through which it was chosen.
using Chosen = std::map<std::pair<std::string, std::string>, std::pair<Resource, std::string>>;

void Choose(Chosen& chosen, const Folder& folder, Resource&& leaf) {
  std::pair key(leaf.source_id, leaf.path);
  chosen.try_emplace(std::move(key), std::move(leaf), folder.entry.name.ToString());
}

const Folder& FolderNamed(Lens& lens, const std::string& name) {
  return lens.FolderOf(catalog::RequireLive(lens.catalog(), name));
}

void ChooseMatches(Lens& lens, const Address& pattern, Chosen& chosen) {
  const Folder& folder = FolderNamed(lens, pattern.name);
  const Patterns wanted{{"/" + (pattern.path.empty() ? "**" : pattern.path)}};
  const std::string below(ParentOf(pattern.path.substr(0, pattern.path.find_first_of("*?"))));
  ForEachResource(
      lens.catalog(), {folder.source.id, below, std::string(kIsLeaf)}, [&](Resource& leaf) {
        const bool is_document = leaf.schema_id.empty() && leaf.failure.empty() && !leaf.pending;
        if (!is_document && wanted.Admit(leaf.path) && folder.patterns.Admit(leaf.path))
          Choose(chosen, folder, std::move(leaf));
        return true;
      });
}

// False if it is gone.
bool ChooseMember(Lens& lens, const Address& member, Chosen& chosen) {
  const Folder& folder = FolderNamed(lens, member.name);
  const auto resource = FindResource(lens.catalog(), folder.source.id, member.path);
  if (!resource || resource->IsContainer()) return false;
  if (resource->IsLeaf() && !folder.patterns.Admit(resource->path)) return false;
  for (Resource& leaf : lens.PiecesOf(folder, *resource)) Choose(chosen, folder, std::move(leaf));
  return true;
}

// Keeps one member, in the linked dataset's reported schema.
void KeepMember(Lens& lens, Selection& selection, const std::string& path, bool exactly) {
  std::vector<size_t> found;
  for (size_t i = 0; i < selection.pieces.size(); ++i) {
    const std::string address = selection.folders[i] + "/" + selection.pieces[i].path;
    if ((exactly ? address == path : EqualIgnoringCase(address, path)) &&
        !lens.IsVeiled(selection.pieces[i], selection.entry.id)) {
      found.push_back(i);
    }
  }
  if (found.size() != 1) {
    const DatasetName& name = selection.entry.name;
    throw Refusal("not_found",
                  fmt::format("{} has no one member \"{}\".", name, Shorten(path, 200)),
                  fmt::format("`varve resources list {}` shows them.", name));
  }
  selection.resource = selection.pieces[found.front()];
  selection.pieces = {*selection.resource};
  selection.folders = {selection.folders[found.front()]};
  selection.misfits.clear();
}

}  // namespace

Linking LinkingOf(catalog::Catalog& catalog, const catalog::Entry& entry) {
  RequireKind(entry, catalog::Kind::kLinked);
  return FromJson<Linking>(OutlineOf(catalog, entry), "A linked dataset");
}

Selection SelectLinked(Lens& lens, const catalog::Entry& entry, const Linking& linking) {
  Selection selection{.entry = entry, .renames = linking.renames};
  Chosen chosen;
  for (const std::string& member : linking.members) {
    const Address address = Address::Parse(member);
    if (ChooseMember(lens, address, chosen)) continue;
    const std::string& source_id = FolderNamed(lens, address.name).source.id;
    if (!lens.IsVeiled(NewResource(source_id, address.path, ResourceKind::kFolder), entry.id))
      selection.misfits.push_back(member);
  }
  for (const std::string& pattern : linking.patterns)
    ChooseMatches(lens, Address::Parse(pattern), chosen);

  const Resource* oldest = nullptr;
  const auto age = [](const Resource& leaf) { return leaf.modified_at.value_or(leaf.seen_at); };
  for (const auto& [key, choice] : chosen) {
    const Resource& leaf = choice.first;
    if (!leaf.schema_id.empty() && (oldest == nullptr || age(leaf) < age(*oldest))) oldest = &leaf;
  }
  if (oldest != nullptr) selection.schema = lens.SchemaOf(*oldest);
  const std::string signature = selection.schema.Signature();
  std::map<const Schema*, bool> fits;
  for (auto& [key, choice] : chosen) {
    auto& [leaf, folder] = choice;
    const Schema& schema = lens.SchemaOf(leaf);
    if (!fits.contains(&schema)) {
      fits[&schema] = !schema.columns.empty() && schema.Signature() == signature;
      if (fits[&schema]) selection.schema.Widen(schema);
    }
    if (fits[&schema]) {
      selection.pieces.push_back(std::move(leaf));
      selection.folders.push_back(folder);
    } else if (!lens.IsVeiled(leaf, entry.id)) {
      selection.misfits.push_back(folder + "/" + leaf.path);
    }
  }
  selection.columns = selection.schema.columns;
  for (Column& column : selection.columns) {
    if (linking.types.contains(column.name)) column.type = linking.types.at(column.name);
  }
  return selection;
}

Selection SelectAt(Lens& lens, const catalog::Entry& entry, const std::string& path, bool exactly) {
  if (entry.kind == catalog::Kind::kLinked) {
    Selection selection = SelectLinked(lens, entry, LinkingOf(lens.catalog(), entry));
    if (!path.empty()) KeepMember(lens, selection, path, exactly);
    lens.Restrict(selection);
    return selection;
  }
  const Folder& folder = lens.FolderOf(entry);
  return lens.Select(folder, path.empty() ? NewResource(folder.source.id, "", ResourceKind::kFolder)
                                          : lens.Require(folder, path, exactly));
}

void RequireRecords(const Selection& selection) {
  const std::optional<Resource>& resource = selection.resource;
  const std::string& entry = selection.entry.name.ToString();
  const std::string name = Address{entry, resource ? resource->path : ""}.ToString();
  if (!selection.columns.empty()) {
    if (!std::ranges::all_of(NamesOf(selection.columns),
                             std::bind_front(&Selection::Hides, &selection)))
      return;
    throw Refusal("policy_unusable",
                  fmt::format("The data policies that apply to you leave no field of {}.", name),
                  "Ask its owner or an admin.");
  }
  if (!resource) {
    throw Refusal("no_records", fmt::format("{} has no members yet.", name),
                  fmt::format("Choose some with `varve linked set {}`.", name));
  }
  if (resource->IsContainer()) {
    throw Refusal("no_records", fmt::format("{} is a folder, and no table.", name),
                  fmt::format("Name something in it as \"{0}/PATH\"; `varve resources list {0}` "
                              "shows what there is.",
                              entry));
  }
  if (resource->pending) {
    throw Refusal("no_records", fmt::format("{} has not been scanned yet.", name),
                  "Scan its source, with `varve sources scan`.");
  }
  throw Refusal("no_records", fmt::format("{} holds no records that varve can read.", name),
                selection.restriction ? std::string(kFailureUnderPolicy) : resource->failure);
}

std::vector<std::string> MisfitsOf(Lens& lens, const Selection& selection) {
  std::vector<std::string> misfits = selection.misfits;
  misfits.resize(std::min(misfits.size(), limits::kProblemsShown));
  if (!selection.resource || !selection.resource->IsSet()) return misfits;
  const Resource& set = *selection.resource;
  const Folder& folder = lens.FolderOf(selection.entry);
  ForEachResource(lens.catalog(), FilesOfSet(set, false), [&](const Resource& file) {
    if (lens.Shows(folder, file)) misfits.push_back(file.path);
    return misfits.size() < limits::kProblemsShown;
  });
  return misfits;
}

void AddTags(FieldReport& field, std::span<const catalog::Tagging> tags, bool with_suggestions) {
  for (const Verdict verdict : {Verdict::kAccepted, Verdict::kSuggested}) {
    for (const catalog::Tagging& tag : tags) {
      if (tag.verdict != verdict || tag.column != field.discovered_name ||
          std::ranges::contains(field.tags, tag.tag) ||
          std::ranges::contains(field.suggested, tag.tag, &SuggestedTag::tag))
        continue;
      if (verdict == Verdict::kAccepted) {
        field.tags.push_back(tag.tag);
      } else if (with_suggestions) {
        field.suggested.push_back({tag.tag, tag.confidence, tag.reason});
      }
    }
  }
}

void AddFigures(FieldReport& field, const Figures& figures) {
  field.samples = figures.samples;
  field.rows = figures.rows;
  field.distinct = figures.distinct;
  field.estimated = figures.estimated;
}

std::vector<FieldReport> FieldsOf(Lens& lens, const Selection& selection) {
  std::vector<catalog::Tagging> tags;
  if (IsFolder(selection.entry)) {
    tags = lens.TagsOf(selection.resource.value());
  } else {
    std::set<std::pair<std::string, std::string>> subjects = {{selection.entry.id, ""}};
    for (const Resource& piece : selection.pieces)
      subjects.emplace(piece.source_id, piece.is_member ? piece.set_path : piece.path);
    for (const auto& [id, path] : subjects)
      std::ranges::move(TagsAt(lens.catalog(), id, path), std::back_inserter(tags));
    const auto rejected = lens.catalog().Run(
        "SELECT column_name, tag FROM taggings WHERE subject_id = $1 AND verdict = 'rejected'",
        {selection.entry.id});
    std::erase_if(tags, [&](const catalog::Tagging& tag) {
      return tag.verdict == Verdict::kSuggested &&
             std::ranges::any_of(rejected, [&](const auto& row) {
               return row.Text(0) == tag.column && row.Text(1) == tag.tag;
             });
    });
  }
  std::vector<FieldReport> fields;
  for (size_t i = 0; i < selection.columns.size(); ++i) {
    const Column& found = selection.schema.columns[i];
    if (selection.Hides(found.name)) continue;
    FieldReport field{selection.Reported(found.name), selection.columns[i].type, found.name,
                      found.type};
    field.differs = field.name != found.name || field.type != found.type;
    field.from_path = std::ranges::contains(selection.schema.from_path, found.name);
    field.masked = selection.Masks(found.name);
    if (field.masked && selection.restriction->masks.at(found.name) != engine::Mask::kNull)
      field.type = Type::kText;
    AddTags(field, tags, !field.masked && !selection.HidesRows());
    fields.push_back(std::move(field));
  }
  return fields;
}

Profile ProfileOf(Lens& lens, const Selection& selection) {
  const std::optional<Resource>& resource = selection.resource;
  if (resource && (selection.pieces.empty() || resource->IsLeaf()))
    return StoredProfile(lens.catalog(), resource->source_id, resource->path);
  Profiler profiler(selection.columns);
  for (const Resource& piece : selection.pieces)
    profiler.Add(StoredProfile(lens.catalog(), piece.source_id, piece.path));
  return profiler.Finish();
}

std::vector<FieldReport> ProfiledFieldsOf(Lens& lens, const Selection& selection) {
  std::vector<FieldReport> fields = FieldsOf(lens, selection);
  if (selection.HidesRows()) return fields;
  const Profile profile = ProfileOf(lens, selection);
  for (FieldReport& field : fields) {
    const auto figures = profile.find(field.discovered_name);
    if (figures != profile.end() && !field.masked) AddFigures(field, figures->second);
  }
  return fields;
}

Columns ColumnsForPolicy(const Session& session, const catalog::Entry& entry) {
  Lens lens(session);
  if (entry.kind == catalog::Kind::kDataObject) {
    throw Refusal(
        "wrong_kind",
        fmt::format("{} is a data object, which is read under its members' policies.", entry.name),
        "Set the policy on a member, or on its folder.");
  }
  if (entry.kind == catalog::Kind::kLinked) {
    Selection selection = SelectLinked(lens, entry, LinkingOf(lens.catalog(), entry));
    for (Column& column : selection.columns) column.alias = selection.Reported(column.name);
    return selection.columns;
  }
  const Folder& folder = lens.FolderOf(entry);
  std::set<const Schema*> seen;
  std::map<std::string, Column> by_name;
  ForEachResource(lens.catalog(), {.source_id = folder.source.id, .condition = "is_member = 0"},
                  [&](const Resource& resource) {
                    const Schema& schema = lens.SchemaOf(resource);
                    if (seen.contains(&schema) || !lens.Shows(folder, resource)) return true;
                    seen.insert(&schema);
                    for (const Column& column : schema.columns)
                      by_name.try_emplace(column.name, column);
                    return true;
                  });
  Columns columns;
  columns.reserve(by_name.size());
  for (auto& [name, column] : by_name) columns.push_back(std::move(column));
  return columns;
}

}  // namespace varve::lake
