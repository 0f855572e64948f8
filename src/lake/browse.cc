#include "lake/browse.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/limits.h"
#include "base/range.h"
#include "base/text.h"
#include "engine/sql_text.h"
#include "lake/objects/data_object.h"
#include "lake/selecting.h"

namespace varve::lake {
namespace {

using catalog::Kind;

constexpr size_t kPageResources = 100;
constexpr int64_t kMostWords = 64;

void AddFields(Details& details, std::vector<FieldReport> fields) {
  std::set<std::string> tags;
  for (const FieldReport& field : fields) tags.insert(field.tags.begin(), field.tags.end());
  details.summary.field_tags.assign(tags.begin(), tags.end());
  if (!fields.empty()) details.summary.fields = std::ssize(fields);
  details.schema = std::move(fields);
}

// A linked dataset as a whole, as if it were a set.
Resource SumOf(const Selection& selection) {
  Resource sum{.kind = ResourceKind::kLinked, .members = std::ssize(selection.pieces)};
  for (const Resource& piece : selection.pieces) {
    sum.records += piece.records;
    sum.bytes += piece.bytes;
    sum.pending |= piece.pending;
    sum.modified_at = std::max(sum.modified_at, piece.modified_at);
  }
  return sum;
}

// All but the fields' figures and the misfits.
Details Describe(Lens& lens, const Selection& selection) {
  const Resource resource = selection.resource ? *selection.resource : SumOf(selection);
  Summary summary{.name = selection.entry.name.ToString(),
                  .path = resource.path,
                  .kind = resource.kind,
                  .format = resource.format,
                  .modified_at = resource.modified_at,
                  .failure = resource.failure,
                  .pending = resource.pending,
                  .restricted = selection.restriction.has_value()};
  if (resource.path.empty()) {
    summary.tags = MetadataOf(lens.session().workspace, selection.entry).metadata.tags;
  } else {
    summary.seen_at =
        std::max(std::optional(resource.seen_at), lens.SourceOf(resource.source_id).listed_at);
    for (const catalog::Tagging& tag : TagsAt(lens.catalog(), resource.source_id, resource.path)) {
      if (tag.column.empty()) summary.tags.push_back(tag.tag);
    }
    if (!IsFolder(selection.entry)) summary.path = selection.folders.front() + "/" + resource.path;
  }
  (resource.is_member ? summary.member_of : summary.misfit_of) = resource.set_path;
  if (summary.restricted && !summary.failure.empty()) summary.failure = kFailureUnderPolicy;
  if (!selection.columns.empty() && !selection.HidesRows()) summary.records = resource.records;
  if (resource.modified_at && !resource.IsContainer() && !summary.restricted)
    summary.bytes = resource.bytes;
  if (resource.members > 0 && !selection.HidesRows()) summary.members = resource.members;
  Details details{std::move(summary)};
  AddFields(details, FieldsOf(lens, selection));
  details.profiled = !selection.columns.empty() && !resource.pending;
  return details;
}

Details DescribeObject(const Session& session, const catalog::Entry& entry) {
  const DataObject object = OpenDataObject(session.workspace.catalog, entry);
  Details details{{.name = entry.name.ToString(),
                   .kind = ResourceKind::kDataObject,
                   .members = std::ssize(object.members),
                   .tags = MetadataOf(session.workspace, entry).metadata.tags}};
  AddFields(details, FieldsOf(session, object));
  return details;
}

// Gathers one page of what passes a filter.
class Pager {
 public:
  Pager(const Filter& filter, const std::vector<std::string>& words)
      : filter_(filter), size_(filter.paging.Size(kPageResources)) {
    for (const std::string& word : Split(Lower(Join(words, " ")), ' ')) {
      if (!word.empty()) words_.push_back(word);
    }
    CheckRange("The number of words", std::ssize(words_), 0, kMostWords);
    const std::string cursor = filter.paging.cursor.value_or("");
    after_ = {cursor.substr(0, cursor.find('/')), cursor.substr(cursor.find('/') + 1)};
  }

  const Address& after() const { return after_; }
  const std::vector<std::string>& words() const { return words_; }
  bool IsFull() const { return listing_.next_cursor.has_value(); }

  // What can be told without looking further.
  bool MayPass(const Resource& resource) const {
    return filter_.kind.value_or(resource.kind) == resource.kind &&
           EqualIgnoringCase(filter_.format.value_or(resource.format), resource.format) &&
           (!filter_.troubled || !resource.failure.empty() ||
            (!resource.is_member && !resource.set_path.empty()));
  }

  // False once the page is full.
  bool Offer(Details details) {
    if (!Passes(details)) return true;
    if (listing_.resources.size() == size_) {
      listing_.next_cursor = listing_.resources.back().name + "/" + listing_.resources.back().path;
    } else {
      listing_.resources.push_back(std::move(details.summary));
    }
    return !IsFull();
  }

  void Walk(Lens& lens, const Folder& folder, Range range) {
    if (folder.entry.name.ToString() == after_.name) range.after = after_.path;
    ForEachResource(lens.catalog(), range, [&](Resource& resource) {
      return !MayPass(resource) || !lens.Shows(folder, resource) ||
             Offer(Describe(lens, lens.Select(folder, std::move(resource))));
    });
  }

  Listing Finish() && { return std::move(listing_); }

 private:
  bool Passes(const Details& details) const {
    const Summary& summary = details.summary;
    std::vector<std::string> texts = summary.tags;
    texts.insert(texts.end(), summary.field_tags.begin(), summary.field_tags.end());
    const auto is_the_tag = [&](const auto& tag) { return EqualIgnoringCase(tag, *filter_.tag); };
    if (filter_.tag && std::ranges::none_of(texts, is_the_tag)) return false;
    texts.push_back(summary.path.empty() ? summary.name : summary.path);
    for (const FieldReport& field : details.schema) texts.push_back(field.name);
    const std::string all = Lower(Join(texts, " "));
    return std::ranges::all_of(words_, [&](const std::string& word) { return all.contains(word); });
  }

  const Filter& filter_;
  const size_t size_;
  std::vector<std::string> words_;
  Address after_;
  Listing listing_;
};

void ListMembers(Lens& lens, const catalog::Entry& entry, Pager& pager) {
  Selection one = SelectLinked(lens, entry, LinkingOf(lens.catalog(), entry));
  std::map<std::string, std::pair<Resource, std::string>> members;
  for (size_t i = 0; i < one.pieces.size(); ++i)
    members[one.folders[i] + "/" + one.pieces[i].path] = {one.pieces[i], one.folders[i]};
  for (auto at = members.upper_bound(pager.after().path); at != members.end(); ++at) {
    const auto& [member, folder] = at->second;
    if (!pager.MayPass(member) || lens.IsVeiled(member, entry.id)) continue;
    one.resource = member;
    one.pieces = {member};
    one.folders = {folder};
    lens.Restrict(one);
    if (!pager.Offer(Describe(lens, one))) return;
  }
}

// The catalog rules out most of what the pager would.
Range Likely(const Folder& folder, const Pager& pager, const Filter& filter) {
  Range range{folder.source.id, "", "is_member = 0 AND kind NOT IN ('folder', 'database')"};
  if (!filter.tag && pager.words().empty()) return range;
  std::string word =
      filter.tag ? Lower(*filter.tag) : std::ranges::max(pager.words(), {}, &std::string::size);
  std::ranges::replace(word, '\\', '_');
  range.value = "%" + word + "%";
  range.condition +=
      " AND (lower_path LIKE $4 OR schema_id IN (SELECT id FROM resource_schemas WHERE source_id = "
      "$1 AND names LIKE $4) OR path IN (SELECT path FROM taggings WHERE subject_id = $1 AND tag "
      "LIKE $4))";
  return range;
}

void OfferNamed(Lens& lens, const catalog::Entry& entry, Pager& pager) {
  const bool is_linked = entry.kind == Kind::kLinked;
  if (!pager.MayPass({.kind = is_linked ? ResourceKind::kLinked : ResourceKind::kDataObject}))
    return;
  try {
    pager.Offer(is_linked ? Describe(lens, SelectAt(lens, entry, ""))
                          : DescribeObject(lens.session(), entry));
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine) throw;  // Else the asker does not read all its members.
  }
}

}  // namespace

Listing Browse(const Session& session, const BrowseRequest& request) {
  Lens lens(session);
  Pager pager(request.filter, {});
  const catalog::Entry entry = catalog::RequireLive(lens.catalog(), request.place.name);
  if (entry.kind == Kind::kLinked) {
    ListMembers(lens, entry, pager);
    return std::move(pager).Finish();
  }
  const Folder& folder = lens.FolderOf(entry);
  const Resource place = request.place.path.empty()
                             ? NewResource(folder.source.id, "", ResourceKind::kFolder)
                             : lens.Require(folder, request.place.path);
  if (place.IsLeaf() || (request.members && !place.IsSet())) {
    throw Refusal("wrong_kind",
                  fmt::format("\"{}\" is a {}, which has no {}.", place.path, Spelling(place.kind),
                              request.members ? "members" : "resources in it"),
                  "See it with `varve resources show`.");
  }
  if (request.members || place.Root() != place.path) {
    pager.Walk(lens, folder, FilesOfSet(place, request.members));
  } else {
    pager.Walk(lens, folder, {folder.source.id, "", "is_member = 0 AND folder = $4", place.path});
  }
  return std::move(pager).Finish();
}

Listing Find(const Session& session, const FindRequest& request) {
  Lens lens(session);
  Pager pager(request.filter, request.words);
  const auto reads = [&](const catalog::Entry& entry) {
    return HeldOn(session.principal, entry).Has(access::Permission::kRead);
  };
  if (request.name) {
    const Folder& folder = lens.FolderOf(catalog::RequireLive(lens.catalog(), *request.name));
    pager.Walk(lens, folder, Likely(folder, pager, request.filter));
    return std::move(pager).Finish();
  }
  for (const catalog::Entry& entry : EntriesInPlace(lens.catalog())) {
    const std::string& name = entry.name.ToString();
    if (pager.IsFull()) break;
    if (!reads(entry) || name < pager.after().name) continue;
    if (!IsFolder(entry)) {
      if (name != pager.after().name && !request.only_in_folders) OfferNamed(lens, entry, pager);
      continue;
    }
    // Whoever reads the source finds each resource there, once.
    const Folder& folder = lens.FolderOf(entry);
    if (entry.kind == Kind::kSource || !reads(folder.source))
      pager.Walk(lens, folder, Likely(folder, pager, request.filter));
  }
  return std::move(pager).Finish();
}

Details Show(const Session& session, const ResourceRequest& request) {
  Lens lens(session);
  const catalog::Entry entry = catalog::RequireLive(lens.catalog(), request.name);
  if (entry.kind == Kind::kDataObject) {
    Details details = DescribeObject(session, entry);
    details.sql_name = entry.name.ToString();
    return details;
  }
  const Selection selection = SelectAt(lens, entry, request.path);
  Details details = Describe(lens, selection);
  details.schema = ProfiledFieldsOf(lens, selection);
  details.misfits = MisfitsOf(lens, selection);

  if (!selection.columns.empty()) {
    const Address address{details.summary.name, details.summary.path};
    details.sql_name = address.path.empty() ? address.name : engine::QuoteName(address.ToString());
  }
  return details;
}

}  // namespace varve::lake
