// A member's values, as hashes, for comparing with another's.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lake/objects/data_object.h"

namespace varve::lake {

// Of one field, or of several together.
struct Values {
  std::vector<uint64_t> by_row;    // 0 for a null.
  std::vector<uint64_t> distinct;  // Sorted.
  bool is_key = false;             // Every row has a value of its own.

  Values() = default;
  explicit Values(std::vector<uint64_t> hashes);
  static Values Together(std::span<const Values* const> parts);

  // The percentage of these that the other has.
  int64_t ShareIn(const Values& other) const;
};

struct SampledField {
  size_t member = 0;
  FieldReport report;
  std::vector<std::string> words;  // Of its name.
  Values values;
};

// The fields that could be joined on: text, whole numbers and dates. It reads the members' first
// records, as many as a bound on memory allows.
std::vector<SampledField> SampleFields(const datasets::Session& session,
                                       std::span<const Member> members);

}  // namespace varve::lake
