// What a sync or a stream asks of a load, beyond what a person's file does.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/json.h"

namespace varve::datasets {

// What becomes of rows that share a key.
enum class Repeats {
  kRefused,
  kLaterFileWins,  // Within one file they are still refused.
  kLastWins,
  kFirstWins,  // A stored row comes before any that arrive.
};

struct Feeding {
  // The load is refused with `position_moved` unless the dataset is at the first. It commits the
  // second, whether or not rows change.
  Json position_before;
  Json position;

  Repeats repeats = Repeats::kRefused;

  // Whether the record on this line removes the row with its key. May be empty.
  std::function<bool(int64_t line)> removes;

  // With no key: the source gives again the rows whose value in this column is the watermark. Each
  // that is stored already counts as unchanged.
  std::string overlap_column;

  // Is told of each row that breaks a rule, before the load is refused. May be empty.
  std::function<void(int64_t line, const std::string& reason)> rejected;
};

}  // namespace varve::datasets
