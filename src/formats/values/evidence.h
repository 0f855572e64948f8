// What a column's values have been seen to be, and the types that this calls for.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/column.h"
#include "formats/values/number.h"

namespace varve::formats {

// The least that a type needs in order to hold some numbers.
struct NumberRange {
  int whole_digits = 0;
  int needed_places = 0;
  int written_places = 0;
  int integer_bits = 0;  // 16, 32, 64, or 128 for more.
  bool all_written_whole = true;
  bool all_two_places = true;
  bool fit_float32 = true;
  bool fit_float64 = true;

  void Add(const Number& number);
  void Merge(const NumberRange& other);
  bool operator==(const NumberRange&) const = default;
};

// The order in which values are added or merged never matters.
struct Evidence {
  enum Seen : uint32_t {
    kText = 1U << 0U,
    kNumber = 1U << 1U,
    kBool = 1U << 2U,
    kDate = 1U << 3U,
    kTime = 1U << 4U,
    kTimestamp = 1U << 5U,
    kList = 1U << 6U,
    kObject = 1U << 7U,
    kBinary = 1U << 8U,

    // Values that fit more than one kind, and follow their neighbours.
    kMarker = 1U << 9U,       // NA
    kNan = 1U << 10U,         // A float, or else a marker.
    kInfinity = 1U << 11U,    // A float, or else text.
    kNo = 1U << 12U,          // False, or else Norway.
    kMaybeDate = 1U << 13U,   // 12-03-04
    kMaybeTime = 1U << 14U,   // 3:16
    kDateNumber = 1U << 15U,  // A number that also fits the date pattern.

    // Where the values came from, which decides whether a mixture is text or json.
    kLoose = 1U << 16U,       // A text file or a workbook.
    kJsonString = 1U << 17U,  // A JSON string.
    kJsonOther = 1U << 18U,   // Any other JSON value.
    kEmptyString = 1U << 19U,
  };

  uint32_t seen = 0;
  NumberRange numbers;          // Of all that a number column would take, such as 007 or $5.
  std::vector<Evidence> items;  // One, for the items of lists, or none.
  std::vector<Type> given;      // The different types that formats with types have given.
  bool is_declared = false;     // A type was given, and no value was looked at.

  bool has_values() const { return (seen & ~kEmptyString) != 0; }
  Evidence& item() { return items.empty() ? items.emplace_back() : items.front(); }
  void AddGiven(const Type& type);
  void Merge(const Evidence& other);
  bool operator==(const Evidence&) const = default;
};

// A type that holds every value. With no value it is the given type, or text.
Type InferType(const Evidence& evidence);

// As KnownColumn::wider_types promises.
std::vector<Type> WiderTypes(const Column& column, const Evidence& evidence);

}  // namespace varve::formats
