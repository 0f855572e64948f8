#include "query/binder.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/binding.h"
#include "base/text.h"

namespace varve::query {
namespace {

using access::Permission;

constexpr size_t kMostDepth = 16;
constexpr size_t kMostNames = 1'000;

// A name that starts with one of the statement's own tables is that table's, and follows nothing.
std::vector<std::string> MayFollow(std::span<const std::string> dotted_names,
                                   std::span<const std::string> tables) {
  std::vector<std::string> names;
  for (const std::string& name : dotted_names) {
    const size_t dot = name.find('.');
    if (!std::ranges::contains(tables, name.substr(0, dot))) names.push_back(name);
    if (name.find('.', dot + 1) != std::string::npos) names.push_back(name.substr(dot + 1));
  }
  return names;
}

void CheckHoldsPaths(catalog::Catalog& catalog, const access::Principal& asker,
                     const std::string& name) {
  const auto entry = catalog::FindByName(catalog, name.substr(0, name.find('/')));
  if (entry && entry->StaysInPlace() && entry->kind != catalog::Kind::kDataObject &&
      access::Sees(asker, *entry))
    return;
  throw Refusal("sql_not_allowed",
                fmt::format("The file name {} does not start with a source or a virtual folder.",
                            Shorten(name)),
                "Load the file first, or add its folder with `varve sources add`.");
}

}  // namespace

Binder::Binder(const Resolvers& resolvers, const Asking& asking, const Scope& scope,
               std::vector<engine::Lookup> lookups)
    : resolvers_(resolvers), asking_(asking), scope_(scope), lookups_(std::move(lookups)) {
  for (const auto& [table, version] : scope.at) frame_.at[RealName(table, scope)] = version;
}

BoundNames Binder::Run(std::span<const std::string> tables,
                       std::span<const std::string> dotted_names) && {
  if (scope_.dataset) resolvers_.Find(asking_.asker, Lower(*scope_.dataset), Permission::kRead);
  const std::vector<std::string> paths = MayFollow(dotted_names, tables);
  for (const std::string& table : tables) {
    engine::Binding binding = Resolve(RealName(table, scope_), paths);
    bound_.bindings[table] = std::move(binding);
  }
  for (const auto& [table, version] : scope_.at) {
    if (bound_.reads.contains(RealName(table, scope_))) continue;
    std::vector<std::string> names;
    for (const auto& [name, read] : bound_.reads) {
      if (!read.pinned) names.push_back(name);
    }
    throw Refusal("unused_version",
                  fmt::format("--at names {}, which the query does not read.", Shorten(table)),
                  Suggestion(table, names) + "Correct the name, or leave that flag out.");
  }
  bound_.state_key += bound_.definitions;
  return std::move(bound_);
}

std::string Binder::Add(engine::Binding binding) {
  // No dataset's name starts with a digit.
  std::string key = std::to_string(bound_.bindings.size());
  bound_.bindings[key] = std::move(binding);
  return key;
}

std::string Binder::Bind(const std::string& name, std::span<const std::string> dotted_names) {
  return Add(Resolve(name, dotted_names));
}

engine::Binding Binder::Define(const catalog::Entry& entry, const std::string& sql,
                               const std::map<std::string, std::string>& pins) {
  if (++depth_ > kMostDepth) {
    throw Refusal("too_intricate", fmt::format("Views are nested over {} deep.", kMostDepth),
                  "Make one of them a derived dataset.");
  }
  const engine::Select select(sql);
  bound_.passed[entry.id] = entry;
  bound_.definitions += ToJson(std::vector{entry.id, sql}).Dump();
  bound_.is_repeatable &= select.is_repeatable();
  std::optional<Frame> outer;
  if (!pins.empty()) outer = std::exchange(frame_, {entry.name.ToString() + "/", pins});
  engine::Binding binding{.sql = sql};
  const std::vector<std::string> paths = MayFollow(select.dotted_names(), select.tables());
  for (const std::string& table : select.tables()) binding.tables[table] = Bind(table, paths);
  if (outer) frame_ = std::move(*outer);
  --depth_;
  return binding;
}

std::optional<std::string> Binder::VersionOf(const std::string& name) {
  if (const auto wanted = frame_.at.find(name); wanted != frame_.at.end()) return wanted->second;
  const auto read = bound_.reads.find(frame_.prefix + name);
  if (read == bound_.reads.end()) return std::nullopt;
  return read->second.committed_at.ToString();
}

void Binder::Note(Read read, const std::string& state_key) {
  bound_.is_repeatable &= !read.reading.live;
  read.pinned = !frame_.prefix.empty();
  const std::string name = frame_.prefix + read.entry.name.ToString();
  // Several resources of one folder share its reading.
  const std::string failure = read.reading.failure;
  std::string& told = bound_.reads.try_emplace(name, std::move(read)).first->second.reading.failure;
  if (!told.contains(failure)) told += (told.empty() ? "" : "; ") + failure;
  bound_.state_key += state_key;
}

engine::Binding Binder::Resolve(const std::string& name,
                                std::span<const std::string> dotted_names) {
  if (++resolved_ > kMostNames) {
    throw Refusal("too_intricate",
                  fmt::format("With its views, the statement names datasets over {} times.",
                              Grouped(kMostNames)),
                  "Make one of those views a derived dataset.");
  }
  const size_t slash = name.find('/');
  path_ = slash == std::string::npos ? "" : name.substr(slash + 1);
  if (slash != std::string::npos) CheckHoldsPaths(resolvers_.catalog_, asking_.asker, name);
  const catalog::Entry entry =
      resolvers_.Find(asking_.asker, name.substr(0, slash), Permission::kRead);
  return resolvers_.resolvers_.at(entry.kind)(*this, Mention{entry, VersionOf(name), dotted_names});
}

}  // namespace varve::query
