// Policies that name a tag. Each masks, for a user or a group, every field that has the tag.
#pragma once

#include <string>
#include <vector>

#include "access/policies.h"

namespace varve::access {

struct TagPolicy {
  static constexpr std::string_view kTable = "tag_policies";

  std::string tag;
  std::string holder_id;
  engine::Mask mask = engine::Mask::kNull;

  void Fields(this auto& self, auto&& field) {
    field(self.tag, {"tag"});
    field(self.holder_id, {"holder_id"});
    field(self.mask, {"mask"});
  }
};

// By tag.
std::vector<TagPolicy> TagPolicies(catalog::Catalog& catalog);

void SetTagPolicy(catalog::Catalog& catalog, const TagPolicy& policy);

// False if there was none.
bool RemoveTagPolicy(catalog::Catalog& catalog, const std::string& tag,
                     const std::string& holder_id);

// What they come to for this user today: one policy for each field that is masked.
std::vector<Policy> PoliciesByTag(catalog::Catalog& catalog, const std::string& user_id);

}  // namespace varve::access
