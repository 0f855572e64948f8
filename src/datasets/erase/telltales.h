// The texts by which erased rows are known outside their table: in a past query, a job's answer or
// a file's name. They are only ever in memory. Case is ignored. A short number, a date or a
// timestamp is never one.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "base/json.h"
#include "engine/select.h"

namespace varve::datasets {

// What stands in a telltale's place.
constexpr const char* kErasedText = "[erased]";

// What stands in history for the name of a file that a sync took, by which the next sync still
// knows the file. A name of this form stays as it is.
std::string ErasedFileName(std::string_view dataset_id, std::string_view name);

// A shorter text would be met by chance.
constexpr size_t kShortestTelltale = 4;
constexpr size_t kLongestTelltale = 256;
constexpr size_t kMostTelltales = 100'000;

struct Telltale {
  std::string text;
  bool is_named = false;  // By the condition.
  bool is_held = false;   // By an erased row.
};

class Telltales {
 public:
  // Its quoted values, and its parameters.
  void AddNamed(std::string_view condition, const engine::Parameters& parameters);

  // Every text in it, at any depth.
  void AddHeld(const Json& cell);

  // What a row that stays holds too tells nothing.
  void Drop(const std::set<std::string>& texts);

  bool empty() const { return by_spelling_.empty(); }

  // The one that is this whole text, or null.
  const Telltale* Find(std::string_view text) const;

  // Those that stand in the text as whole words: plainly, or as JSON or SQL would quote them.
  std::vector<const Telltale*> In(std::string_view text) const;
  bool AreIn(std::string_view text) const { return !In(text).empty(); }

  // With kErasedText for each string that has one in it.
  Json Redacted(const Json& json) const;

 private:
  void Add(std::string_view text, bool Telltale::* origin);

  std::map<std::string, Telltale, std::less<>> by_spelling_;
  std::unordered_set<std::string> beginnings_;
  std::set<size_t> lengths_;
};

}  // namespace varve::datasets
