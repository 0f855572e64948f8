// The three things that count a dataset's changes. They do not convert to one another.
#pragma once

#include <compare>
#include <cstdint>

namespace varve {

template <class Tag>
struct Ordinal {
  int64_t value = 0;

  Ordinal Next() const { return {value + 1}; }
  auto operator<=>(const Ordinal&) const = default;
};

// Lets fmt print one.
template <class Tag>
int64_t format_as(Ordinal<Tag> ordinal) {  // NOLINT(*-identifier-naming)
  return ordinal.value;
}

// The data after a load or restore. Counts from 1; a dataset with no load yet is at 0.
using Version = Ordinal<struct VersionTag>;

// Counts approved structures, from 1.
using StructureVersion = Ordinal<struct StructureVersionTag>;

// Delta's own commit number. Counts from 0.
using LogVersion = Ordinal<struct LogVersionTag>;

}  // namespace varve
