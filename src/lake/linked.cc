#include "lake/linked.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/limits.h"
#include "base/range.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "lake/selecting.h"

namespace varve::lake {
namespace {

constexpr int64_t kMostMembers = 1'000;

// Its readers will read what is added, so that is held to the rule for a derived dataset.
const Folder& FolderToLink(Lens& lens, const std::string& name) {
  const access::Principal& asker = lens.session().principal;
  const catalog::Entry entry =
      access::RequireLive(lens.catalog(), asker, name, access::Permission::kRead);
  access::RequireWhole(asker, entry, "link what it holds");
  return lens.FolderOf(entry);
}

// Each in its exact spelling, and once. Those that it had already are not looked at again.
std::vector<std::string> Checked(const std::vector<std::string>& given,
                                 const std::vector<std::string>& earlier,
                                 const std::function<void(Address&)>& check) {
  std::vector<std::string> checked;
  for (const std::string& text : given) {
    if (text.empty()) continue;
    Address address = Address::Parse(text);
    if (!std::ranges::contains(earlier, address.ToString())) check(address);
    if (!std::ranges::contains(checked, address.ToString())) checked.push_back(address.ToString());
  }
  return checked;
}

void ChangeMembers(Lens& lens, const LinkingChange& change, Linking& linking) {
  if (change.members) {
    CheckRange("The number of members", std::ssize(*change.members), 0, kMostMembers);
    linking.members = Checked(*change.members, linking.members, [&](Address& member) {
      const Selection selection =
          SelectAt(lens, FolderToLink(lens, member.name).entry, member.path);
      RequireRecords(selection);
      member.path = selection.resource->path;
    });
  }
  if (change.patterns) {
    linking.patterns = Checked(*change.patterns, linking.patterns,
                               [&](Address& pattern) { FolderToLink(lens, pattern.name); });
    CheckPatterns(linking.patterns);
  }
}

void CheckMembersFit(Lens& lens, const Selection& selection, const Linking& linking) {
  for (const std::string& member : linking.members) {
    const Address address = Address::Parse(member);
    const Folder& folder = lens.FolderOf(catalog::RequireLive(lens.catalog(), address.name));
    const auto resource = FindResource(lens.catalog(), folder.source.id, address.path);
    if (!resource || resource->schema_id.empty()) continue;
    const Schema& schema = lens.SchemaOf(*resource);
    if (schema.Signature() == selection.schema.Signature()) continue;
    throw Refusal(
        "schema_differs",
        fmt::format("{} has the fields {}, and the oldest member has {}.", member,
                    ListSome(NamesOf(schema.columns)), ListSome(NamesOf(selection.columns))),
        "Choose members that have the same fields.");
  }
}

void ChangeSchema(const Columns& discovered, const LinkingChange& change, Linking& linking) {
  if (change.types) {
    linking.types.clear();
    for (const auto& [label, type] : *change.types) {
      const Column& column = discovered[RequireColumn(discovered, label, "--type")];
      if (type != column.type) linking.types[column.name] = type;
    }
  }
  if (!change.renames) return;
  linking.renames.clear();
  for (const auto& [label, name] : *change.renames) {
    const Column& column = discovered[RequireColumn(discovered, label, "--rename")];
    if (name != column.name) linking.renames[column.name] = name;
  }
  UniqueNames names;
  for (const Column& column : discovered) {
    const std::string& name =
        linking.renames.contains(column.name) ? linking.renames.at(column.name) : column.name;
    if (IsColumnName(name) && name != kExtraColumn && names.Claim(name) == name) continue;
    throw Refusal(
        "bad_name",
        fmt::format("\"{}\" is no valid name for a field, or two would have it.", Shorten(name)),
        "Use letters, digits and _, and each name once.");
  }
}

}  // namespace

void SaveLinked(const Session& session, const catalog::Entry& entry, const LinkingChange& change) {
  Lens lens(session);
  catalog::Catalog& catalog = lens.catalog();
  SaveEntry(session, entry, [&] {
    const Linking earlier = LinkingOf(catalog, entry);
    Linking linking = earlier;
    ChangeMembers(lens, change, linking);
    const Selection selection = SelectLinked(lens, entry, linking);
    if (change.members || change.patterns) CheckMembersFit(lens, selection, linking);
    ChangeSchema(selection.schema.columns, change, linking);
    if (entry.state == catalog::State::kLive &&
        (linking.renames != earlier.renames || linking.types != earlier.types)) {
      ++linking.schema_version;
    }
    std::vector<catalog::Need> needs;
    for (const auto& addresses : {linking.members, linking.patterns}) {
      for (const std::string& address : addresses)
        needs.push_back({catalog::RequireLive(catalog, Address::Parse(address).name).id});
    }
    catalog::SetNeeds(catalog, entry.id, needs);
    StoreOutline(catalog, entry, ToJson(linking));
  });
}

LinkedReport ReportOnLinked(const Session& session, const catalog::Entry& entry) {
  Lens lens(session);
  const Selection selection = SelectAt(lens, entry, "");
  LinkedReport report{.heading = HeadingOf(session, entry),
                      .linking = LinkingOf(lens.catalog(), entry),

                      .profiled = !selection.pieces.empty(),
                      .schema = ProfiledFieldsOf(lens, selection),
                      .misfits = MisfitsOf(lens, selection)};
  std::map<std::string, int64_t> origins;
  int64_t records = 0;
  int64_t bytes = 0;
  for (size_t i = 0; i < selection.pieces.size(); ++i) {
    ++origins[selection.folders[i]];
    records += selection.pieces[i].records;
    bytes += selection.pieces[i].bytes;
    report.profiled &= !selection.pieces[i].pending;
  }
  if (!selection.HidesRows()) {
    for (const auto& [folder, members] : origins) report.origins.push_back({folder, members});
    report.members = std::ssize(selection.pieces);
    report.records = records;
  }
  if (selection.restriction) {
    // Its outline may name what is withheld.
    report.linking = {.schema_version = report.linking.schema_version};
  } else {
    report.bytes = bytes;
  }
  return report;
}

}  // namespace varve::lake
