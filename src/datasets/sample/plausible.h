// Made-up values that look right for a column's name and type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/column.h"

namespace varve::datasets {

// The same seed gives the same numbers, on every machine and in every release.
class Dice {
 public:
  explicit Dice(uint64_t seed) : state_(seed) {}

  // From 0 to `sides` - 1.
  uint64_t Roll(uint64_t sides);

 private:
  uint64_t state_;
};

// As text that the column takes.
std::string PlausibleValue(const Column& column, Dice& dice);

// Whether the column can count, so that its values never repeat.
bool CanCount(const Column& column);

// The column's `number`th value, from 1. It grows with `number`.
std::string CountedValue(const Column& column, int64_t number);

// A number after which no counted value equals `value`, which is as base/cells.h writes it.
int64_t CountReached(const Column& column, std::string_view value);

}  // namespace varve::datasets
