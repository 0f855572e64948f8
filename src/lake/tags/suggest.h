// Suggesting tags for fields, from their values' patterns and from fields that have been tagged.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "access/principal.h"
#include "catalog/taggings.h"
#include "lake/figures.h"

namespace varve::lake {

// What is kept of a field when it is tagged, to know others like it.
std::string LikenessOf(const Column& column, const Profile& profile);

class Suggester {
 public:
  // It learns from the values only of what `reader` reads whole, or it would confirm guesses.
  Suggester(catalog::Catalog& catalog, const access::Principal& reader);

  // Replaces the undecided suggestions of one resource or dataset. Decisions stay.
  void Suggest(const std::string& subject_id, const std::string& path, const Columns& columns,
               const Profile& profile) const;

 private:
  using Suggestions = std::map<std::string, std::pair<int64_t, std::string>>;  // By tag.

  void AddByLikeness(const Column& column, const Profile& profile, Suggestions& found) const;

  catalog::Catalog& catalog_;
  std::vector<catalog::Tagging> examples_;
  std::unordered_multimap<uint64_t, size_t> by_value_;
  std::multimap<std::string, size_t> by_name_;
};

}  // namespace varve::lake
