#include "datasets/structure/try_key.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "base/cells.h"
#include "base/text.h"
#include "datasets/write/audit.h"
#include "engine/sql_text.h"

namespace varve::datasets {
namespace {

constexpr size_t kColumnsConsidered = 60;
constexpr size_t kMostTrials = 30;
constexpr size_t kMostSuggestions = 5;

struct Candidate {
  std::string name;
  double distinct;  // An estimate, raised so that it is hardly ever too low.
};

Layout KeyAlone(const Dataset& dataset, const std::vector<std::string>& key) {
  Layout layout{.structure = {.columns = Pick(dataset.structure().columns, key), .key = key}};
  for (Column& column : layout.structure.columns) column.required = false;
  return layout;
}

// Amounts and measurements may happen to be unique, but identify nothing.
bool MayIdentify(const Type& type) {
  return type.is_integer() || type == Type::kText || type == Type::kDate || type == Type::kTime ||
         type == Type::kTimestamp || (type.kind() == Type::kDecimal && type.scale() == 0);
}

// The columns that have no null, in order.
std::vector<Candidate> FindCandidates(const Dataset& dataset, const RowFiles& files) {
  Columns columns = dataset.structure().columns;
  std::erase_if(columns, [](const Column& column) { return !MayIdentify(column.type); });
  columns.resize(std::min(columns.size(), kColumnsConsidered));
  if (columns.empty()) return {};
  std::vector<std::string> estimates;
  for (const Column& column : columns) {
    estimates.push_back(fmt::format("if(count({0}) = count(*), approx_count_distinct({0}), 0)",
                                    engine::QuoteName(column.name)));
  }
  const auto answer = engine::Select(fmt::format("SELECT {} FROM stored", Join(estimates)))
                          .Run({{"stored", BindingOf(files, columns)}}, {});
  const Batch row = answer->Next();
  std::vector<Candidate> candidates;
  for (int i = 0; i < row->num_columns(); ++i) {
    const int64_t distinct = CellJson(*row->column(i), 0, answer->columns()[i].type).AsInt();
    if (distinct > 0) candidates.push_back({columns[i].name, 2.0 * static_cast<double>(distinct)});
  }
  return candidates;
}

std::vector<std::vector<std::string>> Suggest(Workspace& workspace, const Dataset& dataset,
                                              const RowFiles& files) {
  const auto rows = static_cast<double>(dataset.standing().rows);
  std::vector<std::vector<std::string>> keys;
  size_t trials = 0;
  const auto consider = [&](const std::vector<std::string>& key, double distinct) {
    if (distinct < rows || keys.size() == kMostSuggestions || ++trials > kMostTrials) return;
    const Layout layout = KeyAlone(dataset, key);
    Rejections rejections(layout.Stored());
    Audit(files, layout, rejections, workspace.random());
    if (rejections.rows() == 0) keys.push_back(key);
  };
  const std::vector<Candidate> candidates = FindCandidates(dataset, files);
  for (const Candidate& one : candidates) consider({one.name}, one.distinct);
  if (!keys.empty()) return keys;
  for (size_t second = 1; second < candidates.size(); ++second) {
    for (const Candidate& first : std::span(candidates).first(second)) {
      consider({first.name, candidates[second].name}, first.distinct * candidates[second].distinct);
    }
  }
  return keys;
}

}  // namespace

KeyTrial TryKey(Workspace& workspace, const Dataset& dataset,
                const std::vector<std::string>& labels) {
  const RowFiles files = dataset.Files();
  KeyTrial trial{.dataset = dataset.name(),
                 .rows = dataset.standing().rows,
                 .key = Validated({.columns = dataset.structure().columns, .key = labels}).key};
  if (!trial.key.empty()) {
    const Layout layout = KeyAlone(dataset, trial.key);
    Rejections rejections(layout.Stored());
    Audit(files, layout, rejections, workspace.random());
    trial.holds = rejections.rows() == 0;
    trial.examples = rejections.problems();
    for (const ProblemCount& count : rejections.counts()) {
      (count.rule == "blank_key" ? trial.blank : trial.repeated) += count.count;
    }
  }
  trial.suggestions = Suggest(workspace, dataset, files);
  return trial;
}

}  // namespace varve::datasets
