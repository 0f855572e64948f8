// Gathers the rows that break a rule, for one refusal and, if asked, a file of them all.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "datasets/rows/match.h"
#include "formats/block.h"

namespace varve::datasets {

// Where a row came from.
struct Origin {
  size_t input = 0;
  int64_t line = 0;

  auto operator<=>(const Origin&) const = default;
};

using Locate = std::function<Origin(Place)>;

// The rows of `files` numbered from 1, for rows that came from no file.
Locate ByRowNumber(std::span<const RowFile> files);

class RejectsFile;

class Rejections {
 public:
  // `inputs` names the files; with none, lines are row numbers. `rejects_path` gets every bad row,
  // as CSV unless its extension names another format, but only if Refuse is called.
  explicit Rejections(Columns columns, std::vector<std::string> inputs = {},
                      const std::optional<std::string>& rejects_path = std::nullopt);
  ~Rejections();

  // In both, the rows have the columns given above.
  void Add(const formats::Block& block);

  // Adds the incoming rows that clash or conflict in `columns`, which are the key if `is_key`.
  void AddRepeats(const Sides& sides, const Matches& matches, const Columns& columns, bool is_key,
                  const Locate& locate);

  // The flags that cure every `key_exists` problem.
  void SetConflictCure(std::vector<std::string> flags) { conflict_cure_ = std::move(flags); }

  // For rows that come from no file: each problem also gives the row's values in these columns.
  void NameRowsBy(const std::vector<std::string>& key) { key_ = key; }

  void Watch(std::function<void(int64_t line, const std::string& reason)> watcher) {
    watcher_ = std::move(watcher);
  }

  int64_t rows() const { return rows_; }

  // The first few, by file and line; and how often each rule was broken.
  std::vector<Problem> problems() const;
  std::vector<ProblemCount> counts() const;

  // A refusal with the counts and first problems. It names flags only if they cure every problem.
  Error Refuse(std::string code, std::string message, std::string hint);

 private:
  void AddRow(const Batch& batch, Origin origin, std::span<const formats::Fault> faults,
              const std::string& column_label);
  std::string Describe(Origin origin) const;
  std::string ValuesOf(const Batch& batch, uint32_t row,
                       const std::vector<std::string>& names) const;

  Columns columns_;
  std::vector<std::string> inputs_;
  std::unique_ptr<RejectsFile> file_;
  std::function<void(int64_t, const std::string&)> watcher_;
  std::vector<std::string> conflict_cure_;
  std::vector<std::string> key_;
  int64_t rows_ = 0;
  std::multimap<Origin, Problem> first_problems_;
  std::map<std::pair<std::string, std::string>, int64_t> counts_;  // By rule and column.
  std::map<std::string, std::vector<std::string>> cures_;          // By their first word.
  bool all_curable_ = true;
};

}  // namespace varve::datasets
