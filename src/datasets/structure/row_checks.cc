#include "datasets/structure/row_checks.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/cells.h"
#include "base/text.h"

namespace varve::datasets {
namespace {

// Keeps the first fault of each cell, and for a row that does not fit its file only that fault.
void OrderAndThin(std::vector<formats::Fault>& faults) {
  std::ranges::stable_sort(
      faults, {}, [](const formats::Fault& fault) { return std::pair(fault.row, fault.column); });
  const auto [first, last] = std::ranges::unique(faults, [](const auto& kept, const auto& next) {
    return kept.row == next.row && (!kept.column || kept.column == next.column);
  });
  faults.erase(first, last);
}

}  // namespace

RowChecks::RowChecks(const Structure& structure) {
  const Columns& columns = structure.columns;
  const auto add = [&](Rule::Test test, size_t column, std::string name, std::string detail) {
    rules_.push_back({test, column, columns[column].type, std::move(name), std::move(detail)});
  };
  for (const size_t column : PositionsOf(columns, structure.key)) {
    add(Rule::kNotBlank, column, "blank_key", "is blank, and a key never is");
  }
  for (size_t column = 0; column < columns.size(); ++column) {
    if (columns[column].required) {
      add(Rule::kHasValue, column, "required", "is blank; the column is required");
    }
  }
  for (const RowCheck& check : structure.checks) {
    for (const size_t column : PositionsOf(columns, check.columns)) {
      if (check.kind == CheckKind::kNotBlank) {
        add(Rule::kNotBlank, column, "not_blank", "is blank; a check says that it never is");
      } else if (check.kind == CheckKind::kOneOf) {
        const std::vector<std::string> allowed = AllowedValues(check, columns[column]);
        add(Rule::kOneOf, column, "one_of", "is not one of: " + ListSome(allowed));
        rules_.back().allowed.insert(allowed.begin(), allowed.end());
      }
    }
  }
}

void RowChecks::Rule::Apply(const arrow::Array& values, std::vector<formats::Fault>& faults) const {
  const bool is_text = type == Type::kText;
  const bool reads_values = test == kOneOf || (test == kNotBlank && is_text);
  if (!reads_values && values.null_count() == 0) return;
  std::string spelled;
  for (int64_t row = 0; row < values.length(); ++row) {
    std::string_view text;
    bool blank = values.IsNull(row);
    if (!blank && reads_values) {
      text = is_text ? static_cast<const arrow::StringArray&>(values).GetView(row)
                     : (spelled = CellText(values, row, type));
      blank = is_text && Trim(text).empty();
    }
    if (test == kOneOf ? blank || allowed.contains(text) : !blank) continue;
    faults.push_back({static_cast<uint32_t>(row), column, std::string(text), name, detail});
  }
}

void RowChecks::Apply(formats::Block& block) const {
  for (const Rule& rule : rules_) rule.Apply(*block.batch->column(rule.column), block.faults);
  OrderAndThin(block.faults);
}

std::vector<std::string> DescribeRules(const Structure& structure) {
  std::vector<std::string> rules = {"every value fits its column's type"};
  if (!structure.key.empty()) {
    rules.push_back(fmt::format("the key ({}) is unique and never blank", Join(structure.key)));
  }
  std::vector<std::string> required;
  for (const Column& column : structure.columns) {
    if (column.required) required.push_back(column.name);
  }
  if (!required.empty()) rules.push_back("required columns have values: " + ListSome(required));
  for (const RowCheck& check : structure.checks) {
    rules.push_back(fmt::format("{} ({})", Describe(check), Spelling(check.kind)));
  }
  return rules;
}

}  // namespace varve::datasets
