// The tags that resources and fields may be given.
#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"

namespace varve::lake {

struct Term {
  std::string tag;
  std::string description;
  bool built_in = false;

  void Fields(this auto& self, auto&& field) {
    field(self.tag, {"tag", "The tag, in lowercase."});
    field(self.description, {"description", "What it means."});
    field(self.built_in, {"built_in", "Scans know it by its values' pattern.", kSparse});
  }
};

// By tag.
std::vector<Term> Glossary(catalog::Catalog& catalog);

// In any case. Refuses with `not_found` and a suggestion.
Term RequireTerm(catalog::Catalog& catalog, std::string_view tag);

// Adds it, or changes its description.
Term DefineTerm(catalog::Catalog& catalog, std::string_view tag, const std::string& description);

// Takes it off everything. Refuses one that is built in, or that a policy names.
void RemoveTerm(catalog::Catalog& catalog, const Term& term);

}  // namespace varve::lake
