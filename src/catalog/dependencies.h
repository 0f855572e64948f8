// What needs which columns of what. Every kind of named thing records its needs here, and this is
// the one place that trashing and structure changes ask.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "catalog/names.h"

namespace varve::catalog {

struct Need {
  std::string id;  // Of what is needed.
  std::string column;
};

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

// The trashed things that `id` needs.
std::vector<Entry> TrashedNeedsOf(Catalog& catalog, const std::string& id);

}  // namespace varve::catalog
