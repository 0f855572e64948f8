// From what the files have shown to how they are read: each field's column, forms and type.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/reader.h"
#include "formats/reading/settle.h"
#include "formats/reading/study.h"

namespace varve::formats {

struct FilePlan {
  // For each field, a position in Plan::columns. A field with none is `_extra`, or is left out
  // because it is empty and either unnamed or a parent of nested fields.
  Matches columns;
  std::vector<Settled> settled;
  std::optional<size_t> extra;
  std::string delimiter;
};

struct Plan {
  Columns columns;                 // The known ones, then the unknown.
  std::vector<bool> has_type;      // For each, whether its type is given and not inferred.
  std::vector<Evidence> evidence;  // For each, from all files.
  std::vector<FilePlan> files;
  Findings findings;

  // The first flag, such as `--type amuont`, that names no field.
  std::optional<Error> stray_flag;
};

// Refuses too many columns, and a `--rename` or `--type` that cannot be obeyed.
Plan MakePlan(std::span<const FileStudy> files, const Rules& rules);

// The forms that a file's current profiles call for.
std::vector<Settled> SettleFile(const FileStudy& file, const FilePlan& placed, const Plan& plan,
                                const Rules& rules);

// Whether the findings for a column would be the same given this evidence.
bool StandsUpTo(const Plan& plan, size_t column, const Evidence& evidence);

}  // namespace varve::formats
