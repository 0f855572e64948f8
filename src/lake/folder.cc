#include "lake/folder.h"

#include <fmt/format.h>

#include "base/text.h"
#include "catalog/dependencies.h"
#include "connectors/file_store.h"
#include "lake/named.h"

namespace varve::lake {
namespace {

constexpr size_t kMostPatterns = 100;
constexpr size_t kLongestPattern = 1'024;

bool MatchesItOrItsFolders(std::string_view path, std::string_view pattern) {
  if (pattern.size() > 1 && pattern.ends_with('/')) {
    pattern.remove_suffix(1);
    return MatchesItOrItsFolders(path,
                                 (pattern.starts_with('/') ? "" : "/") + std::string(pattern));
  }
  for (size_t end = path.find('/');; end = path.find('/', end + 1)) {
    if (connectors::MatchesPattern(path.substr(0, end), pattern)) return true;
    if (end == std::string_view::npos) return false;
  }
}

}  // namespace

bool Patterns::Admit(std::string_view path) const {
  const auto matches = std::bind_front(MatchesItOrItsFolders, path);
  return (include.empty() || std::ranges::any_of(include, matches)) &&
         std::ranges::none_of(exclude, matches);
}

void CheckPatterns(std::span<const std::string> patterns) {
  if (patterns.size() > kMostPatterns) {
    throw Refusal("bad_pattern", fmt::format("That is over {} patterns.", kMostPatterns),
                  "Use wider ones.");
  }
  for (const std::string& pattern : patterns) {
    if (!Trim(pattern).empty() && pattern.size() <= kLongestPattern) continue;
    throw Refusal("bad_pattern",
                  fmt::format("The pattern \"{}\" is blank, or over {} bytes long.",
                              Shorten(pattern), Grouped(kLongestPattern)),
                  "Give one such as sales/** or *.csv.");
  }
}

bool IsFolder(const catalog::Entry& entry) {
  return entry.kind == catalog::Kind::kSource || entry.kind == catalog::Kind::kVirtualFolder;
}

Folder OpenFolder(catalog::Catalog& catalog, const catalog::Entry& entry) {
  if (entry.kind != catalog::Kind::kVirtualFolder) {
    RequireKind(entry, catalog::Kind::kSource);
    return {entry, entry};
  }
  const std::vector<catalog::Entry> needs = catalog::NeedsOf(catalog, entry.id);
  // It may lie in the trash after its source has ended.
  return {entry, needs.empty() ? catalog::Entry() : needs.front(),
          FromJson<Patterns>(OutlineOf(catalog, entry), "A virtual folder")};
}

void SaveFolder(const datasets::Session& session, const Folder& folder) {
  catalog::Catalog& catalog = session.workspace.catalog;
  RequireKind(folder.source, catalog::Kind::kSource);
  CheckPatterns(folder.patterns.include);
  CheckPatterns(folder.patterns.exclude);
  if (folder.entry.state == catalog::State::kLive &&
      OpenFolder(catalog, folder.entry).source.id != folder.source.id) {
    throw Refusal("conflict", fmt::format("{} belongs to another source.", folder.entry.name),
                  "Make a new virtual folder for this one.");
  }
  SaveEntry(session, folder.entry, [&] {
    catalog::AddNeeds(catalog, folder.entry.id, std::vector<catalog::Need>{{folder.source.id}});
    StoreOutline(catalog, folder.entry, ToJson(folder.patterns));
  });
}

}  // namespace varve::lake
