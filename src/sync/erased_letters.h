// The dead letters that go with erased rows.
#pragma once

#include "datasets/erase/erase.h"

namespace varve::sync {

// Erases each that the choice would take if it were a row, or that holds a value which the
// condition names. One that only shares some other text with an erased row may be another's, and is
// named.
void EraseLetters(catalog::Catalog& catalog, const datasets::Choice& choice,
                  datasets::Erased& erased);

}  // namespace varve::sync
