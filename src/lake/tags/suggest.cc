#include "lake/tags/suggest.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/text.h"
#include "catalog/records.h"
#include "lake/tags/looks.h"

namespace varve::lake {
namespace {

constexpr int64_t kMostExamples = 1'000;
constexpr int64_t kLeastShare = 80;  // Percent of the values that must fit a pattern.
constexpr int64_t kFewValues = 5;
constexpr int64_t kLeastOverlap = 50;
constexpr int64_t kLeastShared = 3;

// Empty for a name that says too little.
std::string TellingName(const std::string& column) {
  const std::string name = Join(WordsOfName(column), "");
  constexpr std::string_view kVague = " id name value type code key date status title text ";
  return kVague.contains(" " + name + " ") || name.starts_with("column") ? "" : name;
}

void Offer(auto& found, const std::string& tag, int64_t confidence, std::string reason) {
  auto& best = found[tag];
  if (confidence > best.first) best = {confidence, std::move(reason)};
}

void AddByPattern(const Column& column, const Figures& figures, auto& found) {
  const std::vector<std::string> words = WordsOfName(column.name);
  for (const Look& look : Looks()) {
    const auto fitting = figures.looks.find(std::string(look.name));
    if (fitting == figures.looks.end()) continue;
    const int64_t share = 100 * fitting->second / figures.tried;
    const bool is_hinted = std::ranges::any_of(
        words, [&](const std::string& word) { return look.hints.contains(" " + word + " "); });
    if (share < kLeastShare || (look.needs_hint && !is_hinted)) continue;
    const int64_t weight =
        (is_hinted && !look.needs_hint ? 99 : 85) - (figures.distinct < kFewValues ? 20 : 0);
    Offer(found, std::string(look.tag), share * weight / 100,
          fmt::format("{}% of the values that were tried look like {}{}.", share, look.what,
                      is_hinted ? ", and its name agrees" : ""));
  }
}

}  // namespace

// Any two columns of small numbers overlap, so only text counts.
std::string LikenessOf(const Column& column, const Profile& profile) {
  const auto figures = profile.find(column.name);
  return column.type == Type::kText && figures != profile.end() ? figures->second.sketch : "";
}

Suggester::Suggester(catalog::Catalog& catalog, const access::Principal& reader)
    : catalog_(catalog),
      examples_(catalog::Select<catalog::Tagging>(
          catalog,
          "WHERE verdict = 'accepted' AND column_name <> '' ORDER BY subject_id, path LIMIT $1",
          {kMostExamples})) {
  for (size_t i = 0; i < examples_.size(); ++i) {
    const auto subject = catalog::FindById(catalog, examples_[i].subject_id);
    if (!subject || !access::ReadsWhole(reader, *subject)) examples_[i].sketch.clear();
    for (const uint64_t hash : HashesIn(examples_[i].sketch)) by_value_.emplace(hash, i);
    const std::string name = TellingName(examples_[i].column);
    if (!name.empty()) by_name_.emplace(name, i);
  }
}

void Suggester::AddByLikeness(const Column& column, const Profile& profile,
                              Suggestions& found) const {
  const std::string name = TellingName(column.name);
  for (auto [at, end] = by_name_.equal_range(name); at != end; ++at)
    Offer(found, examples_[at->second].tag, 55, "A field of the same name has this tag.");
  const std::string sketch = LikenessOf(column, profile);
  const std::vector<uint64_t> hashes = HashesIn(sketch);
  std::map<size_t, int64_t> shared;
  for (const uint64_t hash : hashes) {
    for (auto [at, end] = by_value_.equal_range(hash); at != end; ++at) ++shared[at->second];
  }
  for (const auto& [number, count] : shared) {
    const catalog::Tagging& example = examples_[number];
    const int64_t fewer = std::ssize(hashes) *
                          std::min(std::ssize(sketch), std::ssize(example.sketch)) /
                          std::ssize(sketch);
    const int64_t overlap = 100 * count / fewer;
    if (count < kLeastShared || overlap < kLeastOverlap) continue;
    const bool has_its_name = !name.empty() && name == TellingName(example.column);
    Offer(found, example.tag, 40 + overlap * 2 / 5 + (has_its_name ? 15 : 0),
          fmt::format("It shares {}its values with a field that has this tag.",
                      has_its_name ? "its name and most of " : "most of "));
  }
}

void Suggester::Suggest(const std::string& subject_id, const std::string& path,
                        const Columns& columns, const Profile& profile) const {
  catalog_.Run("DELETE FROM taggings WHERE subject_id = $1 AND path = $2 AND verdict = 'suggested'",
               {subject_id, path});
  for (const Column& column : columns) {
    Suggestions found;
    if (const auto figures = profile.find(column.name); figures != profile.end())
      AddByPattern(column, figures->second, found);
    AddByLikeness(column, profile, found);
    for (const auto& [tag, suggestion] : found) {
      catalog_.Run(
          "INSERT INTO taggings VALUES ($1, $2, $3, $4, 'suggested', $5, $6, '', '') ON CONFLICT "
          "DO NOTHING",
          {subject_id, path, column.name, tag, suggestion.first, suggestion.second});
    }
  }
}

}  // namespace varve::lake
