// Answers that were worked out before. A key holds all that its answer depends on, the versions
// read and the policies applied among it, so nothing in here goes stale.
#pragma once

#include <any>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "base/binding.h"

namespace varve::query {

// About how much memory a value takes.
size_t Weight(const Json& json);

// Past its budget, it forgets what was used longest ago. Safe from several threads.
class Cache {
 public:
  explicit Cache(size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  // One key always has one type of answer. `compute` runs with no lock held.
  template <class Compute, class Answer = std::invoke_result_t<Compute>>
  Answer Get(const std::string& key, Compute compute) {
    if (const Kept kept = Find(key)) return std::any_cast<Answer>(*kept);
    Answer answer = compute();
    if (budget_bytes_ > 0) Keep(key, std::make_shared<std::any>(answer), Weight(ToJson(answer)));
    return answer;
  }

  struct Figures {
    int64_t hits = 0;
    int64_t misses = 0;
    int64_t bytes = 0;
  };
  Figures figures() const;

 private:
  using Kept = std::shared_ptr<const std::any>;

  struct Slot {
    std::string key;
    Kept answer;
    size_t bytes;
  };

  Kept Find(const std::string& key);
  void Keep(const std::string& key, Kept answer, size_t bytes);

  const size_t budget_bytes_;
  mutable std::mutex mutex_;
  std::list<Slot> by_use_;  // The latest first.
  std::unordered_map<std::string_view, std::list<Slot>::iterator> by_key_;
  Figures figures_;
};

}  // namespace varve::query
