// What a reader has to tell once it has read: the person now, and the dataset for next time.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/reading/plan.h"

namespace varve::formats {

// `read_as` has, for each of the plan's columns, the column that it was read into, if any.
struct Outcome {
  std::span<const FileStudy> files;
  const Plan& plan;
  const Rules& rules;
  std::span<const std::optional<Column>> read_as;
};

// A few sentences, however many files and columns there are.
std::vector<std::string> WriteNotes(const Outcome& outcome);

// The old habits, with what these files have shown or these flags have said.
Habits LearnHabits(const Outcome& outcome);

}  // namespace varve::formats
