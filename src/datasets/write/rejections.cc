#include "datasets/write/rejections.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "base/cells.h"
#include "base/limits.h"
#include "base/text.h"
#include "datasets/structure/structure.h"
#include "datasets/write/rejects_file.h"

namespace varve::datasets {

Locate ByRowNumber(std::span<const RowFile> files) {
  std::vector<int64_t> first_rows = {1};
  for (const RowFile& file : files) first_rows.push_back(first_rows.back() + file.rows);
  return [first_rows](Place place) { return Origin{.line = first_rows[place.file] + place.row}; };
}

Rejections::Rejections(Columns columns, std::vector<std::string> inputs,
                       const std::optional<std::string>& rejects_path)
    : columns_(std::move(columns)),
      inputs_(std::move(inputs)),
      file_(rejects_path ? std::make_unique<RejectsFile>(*rejects_path, columns_) : nullptr) {}

Rejections::~Rejections() = default;

void Rejections::Add(const formats::Block& block) {
  for (std::span<const formats::Fault> rest = block.faults; !rest.empty();) {
    const uint32_t row = rest.front().row;
    const auto end =
        std::ranges::find_if(rest, [&](const auto& fault) { return fault.row != row; });
    AddRow(block.batch, {block.input, block.lines[row]}, {rest.begin(), end}, "");
    rest = {end, rest.end()};
  }
}

void Rejections::AddRepeats(const Sides& sides, const Matches& matches, const Columns& columns,
                            bool is_key, const Locate& locate) {
  const std::vector<std::string> names = NamesOf(columns);

  const auto add = [&](const Batch& batch, Place place, uint32_t row) {
    formats::Fault fault{.row = row, .rule = "unique"};
    fault.value = ValuesOf(batch, row, names);
    if (matches.fates.Get(place) == Fate::kClash) {
      const auto earlier = matches.clashes_with.find(place);
      const std::string where = earlier == matches.clashes_with.end()
                                    ? "an earlier row"
                                    : Describe(locate(earlier->second));
      if (is_key) fault.rule = "duplicate_key";
      fault.detail = is_key ? fmt::format("is also the key of {}", where)
                            : fmt::format("is also in {}, and must be unique", where);
    } else if (is_key) {
      fault.rule = "key_exists";
      fault.detail = "is already the key of a different row";
      fault.flags = conflict_cure_;
    } else {
      fault.detail = "is already stored, and must be unique";
    }
    AddRow(batch, locate(place), {&fault, 1}, Join(names));
  };
  for (size_t file = sides.first_incoming; file < sides.files.size(); ++file) {
    if (!matches.fates.Any(file, Fate::kClash) && !matches.fates.Any(file, Fate::kConflict))
      continue;
    ScanFile(sides.files, file, columns_, [&](const Batch& batch, Place first) {
      for (uint32_t row = 0; row < batch->num_rows(); ++row) {
        const Place place{first.file, first.row + row};
        const Fate fate = matches.fates.Get(place);
        if (fate == Fate::kClash || fate == Fate::kConflict) add(batch, place, row);
      }
    });
  }
}

void Rejections::AddRow(const Batch& batch, Origin origin, std::span<const formats::Fault> faults,
                        const std::string& column_label) {
  ++rows_;
  const std::string file = inputs_.empty() ? "" : inputs_[origin.input];
  std::vector<std::string> reasons;
  for (const formats::Fault& fault : faults) {
    const std::string& column = fault.column ? columns_[*fault.column].name : column_label;
    ++counts_[{fault.rule, column}];
    if (fault.flags.empty()) {
      all_curable_ = false;
    } else {
      cures_.try_emplace(fault.flags.front(), fault.flags);
    }
    if (first_problems_.size() < limits::kProblemsShown ||
        origin < first_problems_.rbegin()->first) {
      const std::string key = column == Join(key_) ? "" : Shorten(ValuesOf(batch, fault.row, key_));
      const std::string detail =
          key.empty() ? fault.detail : fmt::format("{} ({} {})", fault.detail, Join(key_), key);
      first_problems_.emplace(
          origin, Problem{file, origin.line, column, Shorten(fault.value), fault.rule, detail});
      if (first_problems_.size() > limits::kProblemsShown) {
        first_problems_.erase(std::prev(first_problems_.end()));
      }
    }
    if (file_ || watcher_) {
      reasons.push_back(
          fmt::format("{} {} ({})", column.empty() ? "the row" : column, fault.detail, fault.rule));
    }
  }
  if (watcher_) watcher_(origin.line, Join(reasons, "; "));
  if (file_) file_->Add(*batch, faults, file, origin.line, Join(reasons, "; "));
}

std::string Rejections::ValuesOf(const Batch& batch, uint32_t row,
                                 const std::vector<std::string>& names) const {
  std::vector<std::string> values;
  for (const size_t at : PositionsOf(columns_, names)) {
    values.push_back(CellText(*batch->column(static_cast<int>(at)), row, columns_[at].type));
  }
  return Join(values);
}

std::string Rejections::Describe(Origin origin) const {
  if (inputs_.empty()) return fmt::format("row {}", origin.line);
  if (inputs_.size() == 1) return fmt::format("line {}", origin.line);
  return fmt::format("line {} of {}", origin.line, inputs_[origin.input]);
}

std::vector<Problem> Rejections::problems() const {
  std::vector<Problem> problems;
  problems.reserve(first_problems_.size());
  for (const auto& [origin, problem] : first_problems_) problems.push_back(problem);
  return problems;
}

std::vector<ProblemCount> Rejections::counts() const {
  std::vector<ProblemCount> counts;
  counts.reserve(counts_.size());
  for (const auto& [kind, count] : counts_) counts.push_back({kind.first, kind.second, count});
  return counts;
}

Error Rejections::Refuse(std::string code, std::string message, std::string hint) {
  Error error = Refusal(std::move(code), std::move(message), std::move(hint));
  error.problems = problems();
  error.counts = counts();
  for (const auto& [first_word, flags] : cures_) {
    if (all_curable_) error.flags.insert(error.flags.end(), flags.begin(), flags.end());
  }
  if (file_) error.message += fmt::format(" The bad rows are in {}.", file_->Publish());
  return error;
}

}  // namespace varve::datasets
