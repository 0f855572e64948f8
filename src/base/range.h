// The refusal of a number that is outside what its flag takes.
#pragma once

#include <cstdint>
#include <string_view>

namespace varve {

// Refuses with `out_of_range` a `value` that is not from `least` to `most`.
void CheckRange(std::string_view flag, int64_t value, int64_t least, int64_t most);

}  // namespace varve
