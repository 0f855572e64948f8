#include "datasets/sample/sampler.h"

#include <arrow/array/builder_binary.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "base/cells.h"
#include "base/text.h"
#include "datasets/rows/reshape.h"

namespace varve::datasets {
namespace {

using Values = std::vector<std::optional<std::string>>;

constexpr size_t kMostOptions = 200'000;
constexpr size_t kRandomTries = 20;

// Calls `visit` with each row that has no null in these columns, until it gives false.
void ForEachRow(const RowFiles& files, const Columns& columns,
                const std::function<bool(Values)>& visit) {
  bool wanted = true;
  for (size_t file = 0; wanted && file < files.size(); ++file) {
    ScanFile(files, file, columns, [&](const Batch& batch, Place) {
      const arrow::ArrayVector& arrays = batch->columns();
      for (int64_t row = 0; wanted && row < batch->num_rows(); ++row) {
        Values values;
        for (size_t i = 0; i < columns.size() && arrays[i]->IsValid(row); ++i) {
          values.emplace_back(CellText(*arrays[i], row, columns[i].type));
        }
        if (values.size() == columns.size()) wanted = visit(std::move(values));
      }
    });
  }
}

Values ValuesAt(const Values& row, const std::vector<size_t>& columns) {
  Values values;
  for (const size_t column : columns) values.push_back(row[column]);
  return values;
}

void Put(const Values& values, const std::vector<size_t>& columns, Values& row) {
  for (size_t i = 0; i < columns.size(); ++i) row[columns[i]] = values[i];
}

std::string Identity(const Values& values) {
  std::string identity;
  for (const auto& value : values) AppendJsonString(value.value_or(""), identity);
  return identity;
}

bool NeedsValue(const Structure& structure, const std::string& name) {
  return Named(structure.columns, name)->required || std::ranges::contains(structure.key, name) ||
         std::ranges::any_of(structure.checks, [&](const RowCheck& check) {
           return check.kind == CheckKind::kNotBlank && std::ranges::contains(check.columns, name);
         });
}

}  // namespace

Sampler::Sampler(Workspace& workspace, const Dataset& dataset, const RowFiles& kept, uint64_t seed)
    : dataset_(dataset),
      columns_(dataset.structure().columns),
      dice_(seed),
      counters_(columns_.size()) {
  const Structure& structure = dataset.structure();
  for (const Relationship& link : structure.relationships) AddRelationship(workspace, kept, link);
  for (const RowCheck& check : structure.checks) {
    if (check.kind != CheckKind::kOneOf) continue;
    const size_t column = PositionsOf(columns_, check.columns).front();
    const std::vector<std::string> allowed = AllowedValues(check, columns_[column]);
    if (!IsChosen(column)) {
      Choice& choice = choices_.emplace_back(Choice{{column}});
      for (const std::string& value : allowed) choice.options.push_back({value});
    }
    for (Choice& choice : choices_) {
      const size_t at = std::ranges::find(choice.columns, column) - choice.columns.begin();
      if (at == choice.columns.size()) continue;
      std::erase_if(choice.options, [&](const Row& option) {
        return option[at] && !std::ranges::contains(allowed, *option[at]);
      });
      if (choice.options.empty()) choice.options.emplace_back(choice.columns.size());
    }
  }
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (columns_[column].type != Type::kBool || IsChosen(column)) continue;
    choices_.push_back({{column}, {{"true"}, {"false"}}});
  }
  if (!structure.key.empty()) AddUnique(kept, structure.key);
  for (const RowCheck& check : structure.checks) {
    if (check.kind == CheckKind::kUnique) AddUnique(kept, check.columns);
  }
}

void Sampler::AddRelationship(Workspace& workspace, const RowFiles& kept,
                              const Relationship& relationship) {
  Choice choice{.columns = PositionsOf(columns_, relationship.columns),
                .points_at_own_key = relationship.to == dataset_.name()};
  const Dataset target = choice.points_at_own_key ? dataset_ : Open(workspace, relationship.to);
  ForEachRow(choice.points_at_own_key ? kept : target.Files(),
             Pick(target.structure().columns, target.structure().key), [&](Values key) {
               choice.options.push_back(std::move(key));
               return choice.options.size() < kMostOptions;
             });
  if (choice.options.empty() && !choice.points_at_own_key) {
    const auto needs_value = [&](const auto& name) {
      return NeedsValue(dataset_.structure(), name);
    };
    if (std::ranges::any_of(relationship.columns, needs_value)) {
      throw CannotFill(fmt::format("{} must point at a row of {}, which has none",
                                   Join(relationship.columns), relationship.to),
                       fmt::format("Load or fill {} first.", relationship.to));
    }
    choice.options.emplace_back(choice.columns.size());
  }
  choices_.push_back(std::move(choice));
}

void Sampler::AddUnique(const RowFiles& kept, const std::vector<std::string>& names) {
  const std::vector<size_t> positions = PositionsOf(columns_, names);
  if (std::ranges::any_of(positions, [&](size_t column) { return counters_[column].has_value(); }))
    return;
  for (const size_t position : positions) {
    const Column& column = columns_[position];
    if (IsChosen(position) || !CanCount(column)) continue;
    int64_t& reached = counters_[position].emplace(0);
    ForEachRow(kept, {column}, [&](const Values& value) {
      reached = std::max(reached, CountReached(column, *value.front()));
      return true;
    });
    return;
  }
  Combination& combination = combinations_.emplace_back(Combination{positions});
  ForEachRow(kept, Pick(columns_, names), [&](const Values& values) {
    combination.used.insert(Identity(values));
    return true;
  });
}

bool Sampler::IsChosen(size_t column) const {
  return std::ranges::any_of(choices_, [&](const Choice& choice) {
    return std::ranges::contains(choice.columns, column);
  });
}

// The first row has no other to point at, so it points at itself.
void Sampler::PointAtOwnKey(Choice& choice, Row& row) {
  const Row key = ValuesAt(row, PositionsOf(columns_, dataset_.structure().key));
  if (choice.options.empty()) Put(key, choice.columns, row);
  choice.options.push_back(key);
}

// Random picks miss the last free combinations, so those are gone through in order.
bool Sampler::TakeUntried(Combination& combination, Row& row) const {
  uint64_t rest = combination.next_untried++;
  for (const Choice& choice : choices_) {
    const auto shared = std::ranges::find_first_of(choice.columns, combination.columns);
    if (shared == choice.columns.end() || choice.options.empty()) continue;
    Put(choice.options[rest % choice.options.size()], choice.columns, row);
    rest /= choice.options.size();
  }
  return rest == 0;
}

Sampler::Row Sampler::NextRow() {
  Row row(columns_.size());
  const auto is_used = [&](const Combination& combination) {
    const Values values = ValuesAt(row, combination.columns);
    return !std::ranges::contains(values, Cell()) && combination.used.contains(Identity(values));
  };
  auto clash = combinations_.end();
  // With nothing to choose from, only chance helps, and a seed may first replay every stored value.
  const auto patience = [&] {
    const bool chosen =
        std::ranges::any_of(clash->columns, std::bind_front(&Sampler::IsChosen, this));
    return kRandomTries + (chosen ? 0 : clash->used.size());
  };
  for (size_t tries = 0; tries == 0 || clash != combinations_.end(); ++tries) {
    if (tries == 0 || tries < patience()) {
      for (size_t i = 0; i < row.size(); ++i) row[i] = PlausibleValue(columns_[i], dice_);
      for (const Choice& choice : choices_) {
        if (choice.options.empty()) continue;
        Put(choice.options[dice_.Roll(choice.options.size())], choice.columns, row);
      }
    } else if (!TakeUntried(*clash, row)) {
      throw CannotFill(
          fmt::format("its rules leave room for only {}", Counted(rows_made_, "more row")),
          "Ask for fewer rows, or first add rows to the datasets that it points at.");
    }
    clash = std::ranges::find_if(combinations_, is_used);
  }
  for (size_t i = 0; i < row.size(); ++i) {
    if (!counters_[i]) continue;
    if (*counters_[i] == INT64_MAX) {
      throw CannotFill(columns_[i].name + " can count no higher", "Use --mode overwrite.");
    }
    row[i] = CountedValue(columns_[i], ++*counters_[i]);
  }
  for (Choice& choice : choices_) {
    if (choice.points_at_own_key) PointAtOwnKey(choice, row);
  }
  for (Combination& combination : combinations_) {
    combination.used.insert(Identity(ValuesAt(row, combination.columns)));
  }
  ++rows_made_;
  return row;
}

formats::Block Sampler::Next(int64_t rows) {
  std::vector<arrow::StringBuilder> builders(columns_.size());
  std::vector<int64_t> lines;
  while (std::ssize(lines) < rows) {
    const Row row = NextRow();
    lines.push_back(rows_made_);
    for (size_t i = 0; i < row.size(); ++i) {
      Check(row[i] ? builders[i].Append(*row[i]) : builders[i].AppendNull());
    }
  }
  Columns as_text;
  std::vector<Array> arrays;
  for (size_t i = 0; i < columns_.size(); ++i) {
    as_text.push_back({.name = columns_[i].name});
    arrays.push_back(Check(builders[i].Finish()));
  }
  formats::Block block =
      Reshape(MakeBatch(as_text, std::move(arrays), rows), as_text, dataset_.layout.Stored(), {});
  block.lines = std::move(lines);
  if (!block.faults.empty() && counters_[*block.faults.front().column]) {
    throw CannotFill(columns_[*block.faults.front().column].name + " can count no higher",
                     "Ask for fewer rows, or widen that column.");
  }
  return block;
}

Error Sampler::CannotFill(std::string_view reason, std::string hint) const {
  return Refusal(
      "cannot_fill",
      fmt::format("{} cannot be filled: {}. Nothing was written.", dataset_.name(), reason),
      std::move(hint));
}

}  // namespace varve::datasets
