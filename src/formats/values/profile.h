// What one field of one file has shown so far, before it is known how the file spells its values.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "formats/source.h"
#include "formats/values/evidence.h"
#include "formats/values/moment.h"

namespace varve::formats {

// What the values say about a choice between two readings: the first or second Mark or DateOrder.
struct Clues {
  std::array<bool, 2> proven{};  // Some value can be read only in that way.
  std::string two_ways;          // The first value that means something else in each.
  int64_t line = 0;              // Where that is.

  bool conflict() const { return proven[0] && proven[1]; }
  bool matter() const { return proven[0] || proven[1] || !two_ways.empty(); }
  void Merge(const Clues& later);
  bool operator==(const Clues&) const = default;
};

struct Profile {
  std::array<Evidence, 2> by_mark;
  Clues marks;
  Clues orders;

  uint16_t markers = 0;     // Bits, as in words.h.
  uint16_t currencies = 0;  // Bits, as in number.h.
  bool percent = false;
  bool accounting = false;
  bool short_year = false;

  void Add(const Cell& cell, int64_t line, const DateFormat& format);

  // Values that have a type. They count as needing all of it, unless `one_by_one`.
  void Add(const arrow::Array& values, const Type& type, bool one_by_one);

  void Merge(const Profile& later);

  Evidence ReadWith(Mark mark) const;

  // Whether more values in the plain spelling of `type` would leave every decision as it is.
  bool IsSettledFor(const Type& type, Mark mark) const;

  bool operator==(const Profile&) const = default;
};

}  // namespace varve::formats
