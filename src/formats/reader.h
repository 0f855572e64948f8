// Reads the files of one load as exact, typed batches.
//
// A reader first studies only the start of each file, so that an ordinary load takes one pass.
// What it finds there is a guess, which reading checks against every value:
//
//   Reader reader(inputs, options, known, memory);
//   try {
//     Load(reader.findings(), reader.Read(...));
//   } catch (const Surprise&) {
//     reader.StudyEverything();
//     Load(reader.findings(), reader.Read(...));
//   }
//
// Either way the result is the one that all the rows call for.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/pipeline.h"
#include "formats/block.h"
#include "formats/input.h"
#include "formats/read_options.h"

namespace varve::formats {

// What the files hold for a column that the dataset has.
struct KnownColumn {
  // The files that lack it. Never JSON files, where an absent field is null.
  std::vector<std::string> missing_from;

  // Empty unless the column is a guess that the files outgrow. Then, best first, the types that
  // hold every incoming value and may hold the stored ones: other number types for a number, and
  // the inferred type alone for a column that was always blank.
  std::vector<Type> wider_types;
};

struct FileFindings {
  std::string name;
  Format format = Format::kCsv;
  Json detected;  // An object of how it is read, keyed like the flags: {"delimiter": ";"}.
  Columns
      columns;  // Each under its name in this load, with the type that this file alone suggests.
};

struct Findings {
  std::vector<KnownColumn> known;  // One for each column that the reader was given.

  // The fields that match no known column, in order of first appearance, as they would be added:
  // with unique valid names, headers, aliases and inferred or stated types. Never `_extra`.
  Columns unknown;

  bool has_extra = false;  // Whether a file has an `_extra` field of its own, as an export may.
  std::vector<FileFindings> files;
};

// A value, or a JSON field, contradicts what the start of the files suggested.
struct Surprise : std::exception {
  const char* what() const noexcept override {
    return "a file's start did not speak for all of it";
  }
};

// Gives the task that makes the next block, and an empty task at the end. For RunInOrder.
using BlockStream = std::move_only_function<Task<Block>()>;

class Reader {
 public:
  // `known` is the dataset's columns without `_extra`, or none for a new one. `memory` is what
  // memory() gave after the dataset's last load, or null. Refuses a file that is unreadable or
  // that reads two ways, naming the flag that settles it.
  Reader(std::vector<Input> inputs, ReadOptions options, Columns known, Json memory);
  ~Reader();

  const Findings& findings() const;

  // Studies every row, in parallel. Afterwards the findings are final and nothing is a Surprise.
  void StudyEverything();
  bool studied_everything() const;

  // Reads the files from their start, into `columns`: the known ones in their order, each perhaps
  // with one of its wider types; then any of the unknown ones, perhaps as text; then perhaps
  // `_extra`, which takes all other fields. The reader must outlive the stream and its tasks.
  BlockStream Read(Columns columns);

  // Once reading is done: sentences on what was detected or assumed, where a person might not
  // expect it; and how the files were read, without cell values, for the dataset to remember.
  std::vector<std::string> notes() const;
  Json memory() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace varve::formats
