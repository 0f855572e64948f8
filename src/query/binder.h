// The binding of one statement, as its resolvers see it.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/lookup.h"
#include "query/resolvers.h"

namespace varve::query {

class Binder {
 public:
  // With `lookups`, the bindings may lack rows that those rule out, and so serve no other SQL.
  Binder(const Resolvers& resolvers, const Asking& asking, const Scope& scope,
         std::vector<engine::Lookup> lookups = {});

  BoundNames Run(std::span<const std::string> tables, std::span<const std::string> dotted_names) &&;

  const Asking& asking() const { return asking_; }

  // Those of the statement, while the one name in it is being resolved, and none on the way from
  // it.
  std::span<const engine::Lookup> lookups() const {
    return std::span(lookups_).first(resolved_ == 1 ? lookups_.size() : 0);
  }

  // Of the name that is being resolved: what follows its first slash, in lowercase.
  const std::string& path() const { return path_; }

  // Each gives the key under which it has put a binding.
  std::string Add(engine::Binding binding);
  std::string Bind(const std::string& name, std::span<const std::string> dotted_names = {});

  // The binding of `entry`, which `sql` defines. `pins` are the moments at which to read the
  // datasets in it. Refuses with `too_intricate` views that are nested too deeply or too often.
  engine::Binding Define(const catalog::Entry& entry, const std::string& sql,
                         const std::map<std::string, std::string>& pins = {});

  // The version at which the dataset is wanted here, if not as it is now.
  std::optional<std::string> VersionOf(const std::string& name);

  // Whether that is because --at or a pin names it.
  bool IsPinned(const std::string& name) const { return frame_.at.contains(name); }

  void Note(Read read, const std::string& state_key);

  // Whatever else decides which rows a name stands for, besides the versions that are read.
  void NoteDefinition(std::string_view text) { bound_.definitions += text; }

  void Note(Followed followed) { bound_.followed.push_back(std::move(followed)); }

 private:
  engine::Binding Resolve(const std::string& name, std::span<const std::string> dotted_names);

  struct Frame {
    std::string prefix;  // "VIEW/" under a pinned view.
    std::map<std::string, std::string> at;
  };

  const Resolvers& resolvers_;
  const Asking& asking_;
  const Scope& scope_;
  std::vector<engine::Lookup> lookups_;
  Frame frame_;
  std::string path_;
  size_t depth_ = 0;
  size_t resolved_ = 0;
  BoundNames bound_;
};

}  // namespace varve::query
