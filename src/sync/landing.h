// One batch of a stream becomes one commit. What breaks a rule becomes dead letters.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "datasets/load.h"
#include "sync/dead_letters.h"
#include "sync/position.h"
#include "sync/records.h"

namespace varve::sync {

struct Landing {
  std::string name;            // What history calls its source.
  datasets::LoadRequest load;  // Its mode counts only if it is replace.
  datasets::Repeats repeats = datasets::Repeats::kLastWins;

  // Where a record was in its stream, in words.
  std::function<std::string(size_t index)> place_of;

  // The rest may be empty. The row that a record is a change of.
  std::function<std::string(size_t index)> subject_of;

  // Moves the position that the commit gets. It may refuse.
  std::function<void(Position&)> move;

  const Records* originals = nullptr;  // What dead letters keep, if not the records themselves.

  std::map<size_t, std::string> unfit;  // Records that are known to be bad, and why.
  std::vector<int64_t> replays;         // The dead letters that the records are.
};

struct Landed {
  datasets::Outcome outcome;
  std::vector<size_t> dead;  // By index, in order.
};

Landed Land(const datasets::Session& session, const catalog::Entry& entry, Records& records,
            const Landing& landing);

// The dataset's, as of its latest commit.
DeadLetters LettersNow(const datasets::Session& session, const catalog::Entry& entry);

// Loads dead letters again; all, if none is named. Those that still break a rule get new numbers.
struct Replayed {
  int64_t replayed = 0;
  int64_t still_dead = 0;
  bool changed = false;
};
Replayed Replay(const datasets::Session& session, const catalog::Entry& entry,
                const std::vector<int64_t>& numbers);

}  // namespace varve::sync
