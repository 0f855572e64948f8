// What needs which columns of what. Every kind of named thing records its needs here, and this is
// the one place that trashing and structure changes ask.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/versions.h"
#include "catalog/names.h"

namespace varve::catalog {

struct Need {
  std::string id;      // Of what is needed.
  std::string column;  // Empty for the thing as a whole.
};

// That the dataset keep this version.
Need NeedOfVersion(const std::string& id, Version version);
std::set<Version> NeededVersions(Catalog& catalog, const std::string& id);

struct Dependent {
  Entry entry;
  std::vector<std::string> columns;  // The ones that it needs.
};

// Checks that each needed thing is live and records the need, in one transaction. It is called
// before the change that has those needs is committed, so that nothing is trashed in between.
void AddNeeds(Catalog& catalog, const std::string& id, std::span<const Need> needs);

// Makes these its only needs.
void SetNeeds(Catalog& catalog, const std::string& id, std::span<const Need> needs);

// The live things, other than itself, that need `id`. Sorted by name.
std::vector<Dependent> DependentsOf(Catalog& catalog, const std::string& id);

// By name.
std::vector<Entry> NeedsOf(Catalog& catalog, const std::string& id);

// Whether any of these is built on `id`, at any remove. A relationship does not count.
bool Reaches(Catalog& catalog, std::span<const Need> needs, const std::string& id);

// The ids of all that is built on `id`, at any remove, and whether each is a derived dataset.
std::map<std::string, bool> BuiltOn(Catalog& catalog, const std::string& id);

// The trashed things that `id` needs.
std::vector<Entry> TrashedNeedsOf(Catalog& catalog, const std::string& id);

}  // namespace varve::catalog
