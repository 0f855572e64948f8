#include "lake/tags/tagging.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "access/tag_policies.h"
#include "base/text.h"
#include "catalog/records.h"
#include "datasets/seen.h"
#include "lake/objects/data_object.h"
#include "lake/selecting.h"
#include "lake/tags/glossary.h"
#include "lake/tags/suggest.h"

namespace varve::lake {
namespace {

using access::Permission;
using catalog::Kind;
using catalog::Tagging;
using catalog::Verdict;

constexpr int64_t kRowsLookedAt = 10'000;
constexpr size_t kPageTags = 100;

Profile SampleOf(const datasets::Seen& seen, const Columns& columns) {
  const auto rows = seen.Ask(fmt::format("FROM dataset LIMIT {}", kRowsLookedAt));
  Profiler profiler(columns);
  while (const Batch batch = rows->Next()) profiler.Add(batch);
  return profiler.Finish();
}

// A field that has gone keeps its tags until someone takes them off.
void SetField(catalog::Catalog& catalog, const Columns& columns, const Profile& profile,
              const std::string& label, Tagging& tagging) {
  if (tagging.verdict == Verdict::kRejected && !FindColumn(columns, label) &&
      std::ranges::contains(TagsAt(catalog, tagging.subject_id, tagging.path), label,
                            &Tagging::column)) {
    tagging.column = label;
    return;
  }
  const Column& column = columns[RequireColumn(columns, label, "--field")];
  tagging.column = column.name;
  if (tagging.verdict == Verdict::kAccepted) tagging.sketch = LikenessOf(column, profile);
}

// Gives the named thing under which the tag is kept.
catalog::Entry Aim(const Session& session, const catalog::Entry& entry, const TagRequest& request,
                   Tagging& tagging) {
  Lens lens(session);
  tagging.subject_id = entry.id;
  if (!entry.StaysInPlace()) {
    const datasets::Dataset dataset = OpenStructured(session.workspace, request.name);
    const Columns& columns = dataset.structure().columns;
    SetField(lens.catalog(), columns, SampleOf({session, dataset}, columns), request.column,
             tagging);
    return entry;
  }
  if (!request.path.empty()) lens.FolderOf(entry);
  Selection selection = SelectAt(lens, entry, request.path);
  const catalog::Entry subject = IsFolder(entry) ? lens.FolderOf(entry).source : entry;
  tagging.subject_id = subject.id;
  if (const std::optional<Resource>& resource = selection.resource) {
    const bool goes_on_set = resource->is_member && !request.column.empty();
    tagging.path = goes_on_set ? resource->set_path : resource->path;
  }
  if (request.column.empty()) return subject;
  if (tagging.verdict == Verdict::kAccepted) RequireRecords(selection);
  for (Column& column : selection.columns) column.alias = selection.Reported(column.name);
  SetField(lens.catalog(), selection.columns, ProfileOf(lens, selection), request.column, tagging);
  return subject;
}

Tagged DecideOnMember(const Session& session, const DataObject& object, const TagRequest& request,
                      Verdict verdict) {
  const size_t dot = request.column.find('.');
  const Member& member = MemberCalled(object, request.column.substr(0, dot));
  const Address address = Address::Parse(member.address);
  access::RequireLive(session.workspace.catalog, session.principal, address.name,
                      Permission::kCurate);
  return Decide(session, {address.name, request.tag, address.path, request.column.substr(dot + 1)},
                verdict);
}

void Store(const Session& session, const catalog::Entry& subject, Tagging& tagging) {
  catalog::Catalog& catalog = session.workspace.catalog;
  constexpr std::string_view kSame =
      "WHERE subject_id = $1 AND path = $2 AND column_name = $3 AND tag = $4";
  const std::vector<catalog::Value> key = {tagging.subject_id, tagging.path, tagging.column,
                                           tagging.tag};
  if (const auto earlier = catalog::SelectOne<Tagging>(catalog, kSame, key)) {
    if (earlier->verdict == Verdict::kAccepted && tagging.verdict == Verdict::kRejected &&
        std::ranges::contains(access::TagPolicies(catalog), tagging.tag, &access::TagPolicy::tag)) {
      access::Require(session.principal, subject, Permission::kRestrict);
    }
    tagging.confidence = earlier->confidence;
    tagging.reason = earlier->reason;
    catalog.Run(fmt::format("DELETE FROM taggings {}", kSame), key);
  }
  catalog::Insert(catalog, tagging);
  catalog::MarkForSearch(catalog, subject.id);
  // Other fields may be like this one.
  if (!tagging.column.empty()) catalog.Run("UPDATE sources SET settled = 0");
}

// Tells which of the tags under one name the asker may see.
class Onlooker {
 public:
  Onlooker(Lens& lens, const catalog::Entry& entry) : lens_(lens), entry_(entry) {}

  bool Sees(const Tagging& tagging) {
    if (tagging.path != path_) Look(tagging.path);
    // A set that has come apart keeps its fields' tags, in case it forms again.
    if (!is_there_ || (columns_.empty() && !tagging.column.empty())) return false;
    if (!restriction_ || tagging.column.empty()) return true;
    if (std::ranges::contains(restriction_->hidden, tagging.column) ||
        !std::ranges::contains(columns_, tagging.column, &Column::name))
      return false;
    // A suggestion tells of the values.
    return tagging.verdict == Verdict::kAccepted ||
           (restriction_->filters.empty() && !restriction_->masks.contains(tagging.column));
  }

 private:
  void Look(const std::string& path) {
    const Session& session = lens_.session();
    path_ = path;
    is_there_ = true;
    if (!entry_.StaysInPlace()) {
      columns_ = Open(session.workspace, entry_).structure().columns;
      restriction_ = access::RestrictionOn(lens_.catalog(), session.principal, entry_, columns_);
      return;
    }
    if (IsFolder(entry_)) {
      const Folder& folder = lens_.FolderOf(entry_);
      const auto resource = FindResource(lens_.catalog(), folder.source.id, path);
      is_there_ = resource && lens_.Shows(folder, *resource);
      if (!is_there_) return;
    }
    Selection selection = SelectAt(lens_, entry_, path);
    columns_ = std::move(selection.columns);
    restriction_ = std::move(selection.restriction);
  }

  Lens& lens_;
  const catalog::Entry& entry_;
  std::optional<std::string> path_;
  bool is_there_ = false;
  Columns columns_;
  std::optional<engine::Restriction> restriction_;
};

// By name. A virtual folder stands in for a source that the asker does not read.
std::vector<catalog::Entry> TaggedEntries(Lens& lens) {
  const access::Principal& asker = lens.session().principal;
  std::vector<catalog::Entry> entries = EntriesInPlace(lens.catalog());
  std::erase_if(entries, [&](const catalog::Entry& entry) {
    return entry.kind != Kind::kVirtualFolder ||
           HeldOn(asker, lens.FolderOf(entry).source).Has(Permission::kRead);
  });
  for (const catalog::Row& row : lens.catalog().Run("SELECT DISTINCT subject_id FROM taggings")) {
    const auto entry = catalog::FindById(lens.catalog(), row.Text(0));
    if (entry && entry->state == catalog::State::kLive) entries.push_back(*entry);
  }
  std::erase_if(entries,
                [&](const auto& entry) { return !HeldOn(asker, entry).Has(Permission::kRead); });
  std::ranges::sort(entries, {}, &catalog::Entry::name);
  return entries;
}

}  // namespace

Tagged Decide(const Session& session, const TagRequest& request, Verdict verdict) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const catalog::Entry entry = catalog::RequireLive(catalog, request.name);
  Tagging tagging{.tag = RequireTerm(catalog, request.tag).tag,
                  .verdict = verdict,
                  .author = session.principal.name};
  if (!request.path.empty() && !IsFolder(entry)) RequireKind(entry, Kind::kSource);
  if (request.path.empty() && request.column.empty()) {
    ReviseMetadata(session, entry, [&](datasets::Metadata& metadata) {
      if (verdict == Verdict::kAccepted) return metadata.tags.push_back(tagging.tag);
      std::erase_if(metadata.tags, std::bind_front(EqualIgnoringCase, tagging.tag));
    });
  } else if (entry.kind == Kind::kDataObject) {
    return DecideOnMember(session, OpenDataObject(catalog, entry), request, verdict);
  } else {
    const catalog::Entry subject = Aim(session, entry, request, tagging);
    catalog.Transact([&] { Store(session, subject, tagging); });
  }
  return {request.name, std::move(tagging)};
}

TaggedListing ListTagged(const Session& session, const TaggedRequest& request) {
  Lens lens(session);
  const size_t size = request.paging.Size(kPageTags);
  auto after = FromJson<std::vector<std::string>>(
      Json::Parse(request.paging.cursor.value_or("[]"), "The cursor"), "The cursor");
  after.resize(4);
  TaggedListing listing;
  for (const catalog::Entry& entry :
       request.name ? std::vector{catalog::RequireLive(lens.catalog(), *request.name)}
                    : TaggedEntries(lens)) {
    const std::string& name = entry.name.ToString();
    if (name < after[0]) continue;
    if (name > after[0]) after = {name, "", "", ""};
    Onlooker onlooker(lens, entry);
    for (bool more = true; more;) {
      std::vector<Tagging> some = catalog::Select<Tagging>(
          lens.catalog(),
          "WHERE subject_id = $1 AND (path, column_name, tag) > ($2, $3, $4) AND $5 IN ('', path) "
          "AND $6 IN ('', tag) AND (verdict = $7 OR ($7 = '' AND verdict <> 'rejected')) ORDER BY "
          "path, column_name, tag LIMIT 500",
          {IsFolder(entry) ? lens.FolderOf(entry).source.id : entry.id, after[1], after[2],
           after[3], request.path.value_or(""), Lower(request.tag.value_or("")),
           request.verdict ? catalog::ToValue(*request.verdict) : ""});
      more = !some.empty();
      for (Tagging& tagging : some) {
        after = {name, tagging.path, tagging.column, tagging.tag};
        if (!onlooker.Sees(tagging)) continue;
        if (listing.tagged.size() == size) {
          const auto& [last_name, last] = listing.tagged.back();
          listing.next_cursor = Json::Array({last_name, last.path, last.column, last.tag}).Dump();
          return listing;
        }
        listing.tagged.push_back({name, std::move(tagging)});
      }
    }
  }
  return listing;
}

void SuggestForDataset(const Session& session, const catalog::Entry& entry) {
  catalog::Catalog& catalog = session.workspace.catalog;
  const datasets::Dataset dataset = OpenStructured(session.workspace, entry.name.ToString());
  const Columns& columns = dataset.structure().columns;
  const Profile profile = SampleOf({session, dataset}, columns);
  catalog.Transact(
      [&] { Suggester(catalog, session.principal).Suggest(entry.id, "", columns, profile); });
}

}  // namespace varve::lake
