#include "access/tag_policies.h"

#include <fmt/format.h>

#include "access/users.h"
#include "catalog/records.h"

namespace varve::access {

std::vector<TagPolicy> TagPolicies(Catalog& catalog) {
  return catalog::Select<TagPolicy>(catalog, "ORDER BY tag, holder_id");
}

void SetTagPolicy(Catalog& catalog, const TagPolicy& policy) {
  catalog.Transact([&] {
    EstablishHashKey(catalog);
    RemoveTagPolicy(catalog, policy.tag, policy.holder_id);
    catalog::Insert(catalog, policy);
  });
}

bool RemoveTagPolicy(Catalog& catalog, const std::string& tag, const std::string& holder_id) {
  return !catalog
              .Run("DELETE FROM tag_policies WHERE tag = $1 AND holder_id = $2 RETURNING tag",
                   {tag, holder_id})
              .empty();
}

std::vector<Policy> PoliciesByTag(Catalog& catalog, const std::string& user_id) {
  static const std::string sql = fmt::format(
      "SELECT DISTINCT subject_id, path, column_name, mask FROM tag_policies CROSS JOIN taggings "
      "WHERE {} AND taggings.tag = tag_policies.tag AND verdict = 'accepted' AND "
      "column_name <> '' ORDER BY 1, 2, 3, 4",
      kHeldByUser);
  std::vector<Policy> policies;
  for (const catalog::Row& row : catalog.Run(sql, {user_id})) {
    policies.push_back(
        {.id = "tag/" + row.Text(1),
         .dataset_id = row.Text(0),
         .rules = {.mask = {{row.Text(2), catalog::ToEnum<engine::Mask>(row.Text(3))}}},
         .tagged_path = row.Text(1)});
  }
  return policies;
}

}  // namespace varve::access
