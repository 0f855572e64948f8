// One reading of a load's files into chosen columns, which checks the plan against every value.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/reading/plan.h"
#include "formats/values/parse_cells.h"

namespace varve::formats {

class Pass {
 public:
  // `columns` are as for Reader::Read. What the pass sees is added to the files' profiles.
  // Refuses a field that reads two ways.
  Pass(std::span<FileStudy> files, const Plan& plan, const Rules& rules, Columns columns);

  // Throws Surprise if the block overturns the plan. May be called from several threads.
  Block Convert(size_t file, RawBlock raw);

  // For each of the plan's columns, the one that it is read into, if any.
  std::vector<std::optional<Column>> ReadAs() const;

 private:
  struct Sighting {
    size_t field = 0;
    Profile profile;
  };

  Matches LocateFields(size_t file, const RawBlock& raw);
  void Check(size_t file, std::span<const Sighting> sightings);
  bool StillHolds(size_t file, std::span<const Sighting> sightings);
  bool IsSettled(size_t file, size_t field) const;
  Profile Observe(size_t file, size_t field, const RawField& values, std::span<const int64_t> lines,
                  std::span<const uint32_t> unusual) const;
  std::optional<size_t> TargetOf(size_t file, size_t field) const;

  std::span<FileStudy> files_;
  const Plan& plan_;
  const Rules& rules_;
  Columns columns_;
  bool keeps_extra_;
  Matches targets_;                      // For each of the plan's columns, its place in `columns_`.
  std::vector<std::string> extra_keys_;  // For each of the plan's columns.

  // For each file and field, whether only its unusual cells could overturn anything.
  std::vector<std::vector<bool>> settled_;

  std::mutex mutex_;
  std::vector<Evidence> evidence_;
  bool surprised_ = false;
};

}  // namespace varve::formats
