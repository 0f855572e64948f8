// Copies a whole catalog, between databases of either kind.
#pragma once

#include "catalog/catalog.h"

namespace varve::catalog {

// Makes `to` hold exactly what `from` held at one moment, or leaves it as it was. Whatever `to`
// held before is gone. `from` may be written to meanwhile. Inside from.ReadTogether, the moment is
// that one's. Memory does not grow with the catalog.
void CopyCatalog(Catalog& from, Catalog& to);

}  // namespace varve::catalog
