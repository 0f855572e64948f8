// A structure together with what its table holds besides, as the Delta log stores both.
#pragma once

#include <string>
#include <vector>

#include "datasets/structure/structure.h"
#include "delta/actions.h"

namespace varve::datasets {

struct Layout {
  Structure structure;
  bool has_extra = false;
  std::vector<std::string> dropped;

  // The table's columns: the structure's, then `_extra` if it has one.
  Columns Stored() const;

  bool operator==(const Layout&) const = default;

  void Fields(this auto& self, auto&& field) {
    field(self.structure, {"structure", "The approved structure.", kNeeded});
    field(self.has_extra,
          {"has_extra", "The table has `_extra`, which it gets when first needed.", kSparse});
    field(self.dropped,
          {"dropped", "Removed columns, in lowercase, that files may still hold.", kSparse});
  }
};

// `layout` after a change to `structure`.
Layout Restructured(const Layout& layout, Structure structure);

// Sets the schema and the layout, and leaves the rest of `metadata` alone.
void StoreLayout(const Layout& layout, delta::Metadata& metadata);

// If another engine has changed the schema since, the layout follows it: new columns join, and
// rules on columns that are gone lapse.
Layout ReadLayout(const delta::Metadata& metadata);

}  // namespace varve::datasets
