// Virtual folders: the parts of a source on which roles are granted. A source is its own root one.
#pragma once

#include <string>
#include <vector>

#include "datasets/workspace.h"

namespace varve::lake {

struct Patterns {
  std::vector<std::string> include;
  std::vector<std::string> exclude;

  // A pattern that matches a folder matches all that is in it.
  bool Admit(std::string_view path) const;
  bool AdmitAll() const { return include.empty() && exclude.empty(); }

  void Fields(this auto& self, auto&& field) {
    field(self.include, {"include", "Paths that it holds; by default all.", 0, "PATTERN"});
    field(self.exclude, {"exclude", "Paths that it leaves out of those.", 0, "PATTERN"});
  }
};

// Refuses with `bad_pattern` too many, and one that is blank or too long.
void CheckPatterns(std::span<const std::string> patterns);

struct Folder {
  catalog::Entry entry;
  catalog::Entry source;
  Patterns patterns;
};

bool IsFolder(const catalog::Entry& entry);

// Refuses with `wrong_kind` what is neither a source nor a virtual folder.
Folder OpenFolder(catalog::Catalog& catalog, const catalog::Entry& entry);

// Creates or changes one. Since that gives a way into the source, it needs `share` there.
void SaveFolder(const datasets::Session& session, const Folder& folder);

}  // namespace varve::lake
