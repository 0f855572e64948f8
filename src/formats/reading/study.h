// Looks through files, to learn their fields and what the values of each are like.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/reading/headers.h"
#include "formats/reading/rules.h"
#include "formats/values/profile.h"

namespace varve::formats {

struct FileStudy {
  std::string name;
  std::unique_ptr<Source> source;
  bool whole = false;  // Whether every record has been seen.

  // One of each for every field, in order of first appearance.
  std::vector<std::string> headers;
  std::vector<Profile> profiles;
  std::unordered_map<std::string, std::vector<size_t>> fields_by_header;

  bool is_json() const;
  bool is_grid() const;  // Delimited text or a workbook.
  bool lacks_header() const;

  // Which field each of a block's is, if it has been seen.
  Matches Locate(std::span<const RawField> fields) const;
};

// Opens each file, and studies the whole of a small one and the first block of a large one.
std::vector<FileStudy> StudyStarts(std::span<const Input> inputs, const Rules& rules);

// Studies all of each file that has not been seen whole.
void StudyWholly(std::span<FileStudy> files, const Rules& rules);

// Makes blank each cell that the options name as a null marker.
void BlankStatedNulls(RawBlock& block, const ReadOptions& options);

// `known` is the type of the field's column, if it has one.
Profile ProfileOf(const RawField& field, std::span<const int64_t> lines, const Type* known,
                  const Rules& rules);

}  // namespace varve::formats
