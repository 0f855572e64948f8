// Gives each field of each file its column.
#pragma once

#include <span>

#include "formats/reading/plan.h"

namespace varve::formats {

// A plan with its columns named, and its files' `columns` and `extra`. No type is inferred yet.
Plan PlaceFields(std::span<const FileStudy> files, const Rules& rules);

}  // namespace varve::formats
