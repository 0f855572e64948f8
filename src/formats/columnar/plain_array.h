// From an Arrow array of any type to one of varve's types, losing nothing.
#pragma once

#include <span>

#include "formats/convert.h"

namespace varve::formats {

// The type that holds every value of `type`. A struct is json.
Type PlainType(const arrow::DataType& type);

// Whether it is timestamps, or lists of them, that name no zone.
bool IsZoneless(const arrow::DataType& type);

// `values` as their PlainType, without a copy where the two are laid out alike. A row is null if
// it is null in any of `parents`, the structs in which the values lie.
Converted ToPlain(const Array& values, std::span<const Array> parents);

}  // namespace varve::formats
