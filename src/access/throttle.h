// Slows down the guessing of passwords. The counts are in the catalog, so all nodes share them.
#pragma once

#include <string_view>

#include "base/clock.h"
#include "catalog/catalog.h"

namespace varve::access {

// Counts an attempt as failed before it is judged, so that guesses made at once gain nothing.
// Refuses with `throttled` once the name or the address has failed too often in a minute.
void CountSignIn(catalog::Catalog& catalog, std::string_view name, std::string_view address,
                 Instant now);

// Takes that attempt back, since it succeeded.
void ForgiveSignIn(catalog::Catalog& catalog, std::string_view name, std::string_view address);

}  // namespace varve::access
