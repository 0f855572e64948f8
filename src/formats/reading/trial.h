// For tests: loads files as a dataset would, and shows the result as text.
#pragma once

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <string>
#include <vector>

#include "base/cells.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/reader.h"

namespace varve::formats {

struct Trial {
  Findings findings;
  Columns columns;  // Without `_extra`.
  std::vector<Batch> batches;
  std::vector<std::string> rows;    // Each as the items of a JSON array, with any `_extra` last.
  std::vector<std::string> faults;  // "3: is not a number --flag"
  std::string notes;
  Json memory;
  bool surprised = false;

  // "id int64, name text"
  std::string structure() const {
    std::vector<std::string> parts;
    parts.reserve(columns.size());
    for (const Column& column : columns)
      parts.push_back(column.name + " " + column.type.ToString());
    return Join(parts);
  }

  std::string table() const { return Join(rows, " / "); }

  void Add(const Block& block) {
    batches.push_back(block.batch);
    for (int64_t row = 0; row < block.batch->num_rows(); ++row) {
      std::string& text = rows.emplace_back();
      for (int i = 0; i < block.batch->num_columns(); ++i) {
        const bool is_extra = i == std::ssize(columns);
        if (is_extra && block.batch->column(i)->IsNull(row)) continue;
        if (i > 0) text += ',';
        AppendCellJson(*block.batch->column(i), row, is_extra ? Type::kJson : columns[i].type,
                       text);
      }
    }
    for (const Fault& fault : block.faults) {
      faults.push_back(std::to_string(block.lines[fault.row]) + ": " + fault.detail);
      for (const std::string& flag : fault.flags) faults.back() += " " + flag;
    }
  }
};

// Guesses give way to their best wider type. A dataset that exists gets no new columns.
inline Trial TryInputs(const std::vector<Input>& inputs, const ReadOptions& options = {},
                       const Columns& known = {}, const Json& memory = {}) {
  Reader reader(inputs, options, known, memory);
  const auto read = [&](bool surprised) {
    Trial trial{.findings = reader.findings(), .surprised = surprised};
    trial.columns = known.empty() ? trial.findings.unknown : known;
    for (size_t i = 0; i < known.size(); ++i) {
      const std::vector<Type>& wider = trial.findings.known[i].wider_types;
      if (!wider.empty()) trial.columns[i].type = wider.front();
    }
    Columns all = trial.columns;
    all.push_back(ExtraColumn());
    RunInOrder(reader.Read(all), [&](const Block& block) { trial.Add(block); });
    trial.notes = Join(reader.notes(), " ");
    trial.memory = reader.memory();
    return trial;
  };
  try {
    return read(false);
  } catch (const Surprise&) {
    reader.StudyEverything();
    return read(true);
  }
}

// Each text is a file, whose content says what format it has.
inline Trial TryAll(const std::vector<std::string>& texts, const ReadOptions& options = {},
                    const Columns& known = {}, const Json& memory = {}) {
  const ScratchFolder folder;
  std::vector<Input> inputs;
  for (const std::string& text : texts) {
    const std::string name = "file" + std::to_string(inputs.size() + 1);
    File::Create(folder.path() / name).Write(text);
    inputs.push_back({.name = name, .path = folder.path() / name, .size = text.size()});
  }
  return TryInputs(inputs, options, known, memory);
}

inline Trial Try(const std::string& text, const ReadOptions& options = {},
                 const Columns& known = {}, const Json& memory = {}) {
  return TryAll({text}, options, known, memory);
}

// Into the dataset that an earlier trial made.
inline Trial TryAfter(const Trial& earlier, const std::string& text) {
  return Try(text, {}, earlier.columns, earlier.memory);
}

// The code and the curing flags of what `action` throws, or "" if it throws nothing.
std::string RefusalOf(auto action) {
  try {
    action();
    return "";
  } catch (const Error& error) {
    return error.flags.empty() ? error.code : error.code + " " + Join(error.flags, " ");
  }
}

}  // namespace varve::formats
