#include "datasets/history/row_finder.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "base/text.h"
#include "datasets/rows/fingerprint.h"
#include "delta/data_file.h"
#include "delta/statistics.h"
#include "formats/convert.h"

namespace varve::datasets {
namespace {

formats::Converted AsValue(const std::string& text, const Column& column) {
  return formats::Convert(TextArray({&text, 1}), Type::kText, column);
}

}  // namespace

RowFinder::RowFinder(const Dataset& newest, std::vector<std::string> values)
    : names_(newest.structure().key), values_(std::move(values)) {
  if (names_.empty()) {
    throw Refusal("key_needed",
                  fmt::format("A row is followed by its key, and {} has none.", newest.name()),
                  fmt::format("`varve try-key {}` suggests one.", newest.name()));
  }
  if (values_.size() != names_.size()) {
    throw Refusal(
        "bad_key",
        fmt::format(
            "The key of {} is {}, and {} given.", newest.name(), Join(names_),
            values_.size() == 1 ? "1 value was" : Counted(std::ssize(values_), "value") + " were"),
        "Give one value for each of its columns, in that order.");
  }
  for (size_t i = 0; i < names_.size(); ++i) {
    const auto faults = AsValue(values_[i], *Named(newest.structure().columns, names_[i])).faults;
    if (faults.empty()) continue;
    throw Refusal("bad_key",
                  fmt::format("No row can have that {}: \"{}\" {}.", names_[i], Shorten(values_[i]),
                              faults.front().detail),
                  "Write it as a query shows it.");
  }
}

void RowFinder::Restart(const Dataset& state) {
  row_.reset();
  unread_.clear();
  for (const delta::DataFile& file : state.snapshot.files) unread_.emplace(file.Identity(), file);
  key_.clear();
  wanted_ = nullptr;
  std::vector<Array> arrays;
  for (size_t i = 0; i < names_.size(); ++i) {
    const Column* column = Named(state.structure().columns, names_[i]);
    if (column == nullptr) return;
    formats::Converted value = AsValue(values_[i], key_.emplace_back(*column));
    if (!value.faults.empty()) return;
    arrays.push_back(std::move(value.values));
  }
  wanted_ = MakeBatch(key_, std::move(arrays), 1);
}

void RowFinder::Follow(const Dataset& after, const delta::Commit& commit) {
  if (commit.metadata) return Restart(after);
  for (const delta::DataFile& file : commit.removed) {
    unread_.erase(file.Identity());
    if (file.Identity() == holder_) row_.reset();
  }
  for (const delta::DataFile& file : commit.added) unread_.emplace(file.Identity(), file);
}

std::optional<FoundRow> RowFinder::Find(const Dataset& state) {
  while (wanted_ && !row_ && !unread_.empty()) {
    const auto next = unread_.extract(unread_.begin());
    holder_ = next.key();
    row_ = Search(state, next.mapped());
  }
  return row_;
}

std::optional<FoundRow> RowFinder::Search(const Dataset& state, const delta::DataFile& file) const {
  for (size_t i = 0; i < key_.size(); ++i) {
    if (!delta::MayHold(file, key_[i], *wanted_->column(static_cast<int>(i)), 0))
      return std::nullopt;
  }
  const std::string wanted(
      RowEncoder(wanted_, key_, AllPositions(key_.size()), RowEncoder::kKey).Encode(0));
  std::optional<int64_t> place;
  delta::ScanDataFile(
      state.table, file, key_, [&](int64_t, int64_t) { return !place; },
      [&](const Batch& batch, int64_t first) {
        RowEncoder keys(batch, key_, AllPositions(key_.size()), RowEncoder::kKey);
        for (uint32_t row = 0; !place && row < batch->num_rows(); ++row) {
          if (keys.Encode(row) == wanted) place = first + row;
        }
      });
  if (!place) return std::nullopt;
  const auto holds = [at = *place](int64_t first, int64_t rows) {
    return first <= at && at < first + rows;
  };
  FoundRow found{nullptr, state.layout.Stored()};
  delta::ScanDataFile(state.table, file, found.columns, holds,
                      [&, at = *place](const Batch& batch, int64_t first) {
                        const auto row = static_cast<uint32_t>(at - first);
                        if (holds(first, batch->num_rows()))
                          found.batch = TakeRows(batch, {&row, 1});
                      });
  return found;
}

}  // namespace varve::datasets
