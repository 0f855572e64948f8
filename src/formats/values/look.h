// What one cell looks like at a glance, for telling headers, records and footers apart.
#pragma once

#include <cstdint>

#include "formats/source.h"

namespace varve::formats {

enum class Look : uint8_t { kEmpty, kMarker, kText, kNumber, kMoment, kTruth };

Look LookOf(const Cell& cell);

constexpr bool IsTyped(Look look) { return look > Look::kText; }
inline bool LooksTyped(const Cell& cell) { return IsTyped(LookOf(cell)); }

}  // namespace varve::formats
