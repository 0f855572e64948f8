// What every answer says about the data that it read.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/fields.h"
#include "base/versions.h"

namespace varve::query {

enum class Freshness { kUnknown, kUpToDate, kOutOfDate };
constexpr auto Spellings(Freshness) { return Spelled("unknown", "up_to_date", "out_of_date"); }

struct Reading {
  Version version;
  StructureVersion structure_version;
  Freshness freshness = Freshness::kUnknown;
  std::optional<Instant> as_of;
  std::optional<int64_t> age_seconds;
  std::map<std::string, Version> built_from;
  bool behind = false;
  std::string failure;
  bool live = false;

  void Fields(this auto& self, auto&& field) {
    field(self.version, {"version", "The version of the data; 0 before the first load."});
    field(self.structure_version, {"structure_version", "The version of the structure."});
    field(self.freshness, {"freshness", "Whether the data is as recent as its refresh expects."});
    field(self.as_of, {"as_of", "The moment that the data describes."});
    field(self.age_seconds, {"age_seconds", "How long ago that was."});
    field(self.built_from, {"built_from", "For a derived dataset, its inputs' versions.", kSparse});
    field(self.behind, {"behind", "An input has changed since.", kSparse});
    field(self.failure, {"failure", "Why it could not be built or synced again.", kSparse});
    field(self.live, {"live", "It is synced whenever it is read.", kSparse});
  }
};

}  // namespace varve::query
