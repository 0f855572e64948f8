#include "lake/objects/suggest_joins.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/limits.h"
#include "base/range.h"
#include "base/text.h"
#include "lake/browse.h"
#include "lake/objects/values.h"
#include "lake/selecting.h"
#include "lake/tags/looks.h"

namespace varve::lake {
namespace {

using Field = SampledField;

constexpr int64_t kMostMembers = 50;
constexpr int64_t kSome = 50;  // Percent of values in common, where a name or a tag agrees.
constexpr int64_t kMost = 90;  // And where nothing else does.
constexpr size_t kFewValues = 3;

bool IsAmong(const std::string& word, std::string_view words) {
  return words.contains(" " + word + " ");
}

std::string Singular(std::string word) {
  if (word.ends_with("ies")) return word.replace(word.size() - 3, 3, "y");
  if (word.ends_with("sses")) return word.substr(0, word.size() - 2);
  if (word.size() > 1 && word.ends_with('s') && !word.ends_with("ss")) word.pop_back();
  return word;
}

std::string Plain(const Field& field) { return Join(field.words, ""); }

bool SoundsLikeReference(const Field& field) {
  return !field.words.empty() && IsAmong(field.words.back(), " id key code no nr ref to by ");
}

// Each folder gives way to the resources in it.
std::vector<std::string> Unfolded(const Session& session, std::span<const std::string> texts) {
  CheckRange("The number of members", std::ssize(texts), 1, kMostMembers);
  std::vector<std::string> unfolded;
  Lens lens(session);
  for (const std::string& text : texts) {
    const Address address = Address::Parse(ParseMembers({&text, 1}).front().address);
    const catalog::Entry entry = access::RequireLive(lens.catalog(), session.principal,
                                                     address.name, access::Permission::kRead);
    if (!IsFolder(entry) || !SelectAt(lens, entry, address.path).resource->IsContainer()) {
      unfolded.push_back(text);
      continue;
    }
    const BrowseRequest all{
        {address.name, address.path}, false, {.paging = {.limit = limits::kPageItems}}};
    for (const Summary& resource : Browse(session, all).resources) {
      if (resource.fields) unfolded.push_back(resource.name + "/" + resource.path);
    }
  }
  CheckRange("The number of members", std::ssize(unfolded), 0, kMostMembers);
  return unfolded;
}

// Whole numbers from 1 up lie within every other such column, so values alone prove little. Each
// rule below is weaker than the last, and fills only the gaps that those before it left.
class Matcher {
 public:
  Matcher(std::span<const Member> members, std::vector<Field> fields)
      : members_(members), fields_(std::move(fields)) {
    for (const Member& member : members) {
      const std::string name = ParseMembers({&member.address, 1}).front().alias;
      nouns_.push_back(Singular(Join(WordsOfName(name), "")));
    }
  }

  std::vector<SuggestedJoin> Run() && {
    for (const Field& field : fields_) ByName(field);
    for (const Field& field : fields_) ByTag(field);
    for (size_t from = 0; from < members_.size(); ++from) {
      for (size_t to = 0; to < members_.size(); ++to) ByCompositeKey(from, to);
    }
    for (const Field& field : fields_) ByValues(field);
    std::ranges::stable_sort(joins_, std::greater(), &SuggestedJoin::confidence);
    return std::move(joins_);
  }

 private:
  const std::string& Noun(size_t member) const { return nouns_[member]; }

  // Whether the key is called after its own member, as CustomerId is in Customer.
  bool IsOwnKey(const Field& key) const { return Plain(key).starts_with(Noun(key.member)); }

  bool IsNamedFor(const Field& field, const Field& key) const {
    const std::string name = Plain(key);
    if (Plain(field).ends_with(Noun(key.member) + name)) return true;
    if (IsOwnKey(key)) return Plain(field).ends_with(name);
    if (Plain(field) == Noun(key.member)) return true;
    return Plain(field) == name && !IsOwnKey(field) &&
           !IsAmong(name, " id key code name no title ") &&
           (!field.values.is_key || SoundsLikeReference(field));
  }

  bool AreJoined(size_t a, size_t b) const { return joined_.contains(std::minmax(a, b)); }

  void Add(std::span<const Field* const> from, std::span<const Field* const> to, int64_t weight,
           int64_t overlap, std::string reason) {
    JoinOn join{members_[from.front()->member].alias, {}, members_[to.front()->member].alias, {}};
    for (size_t i = 0; i < from.size(); ++i) {
      join.from_fields.push_back(from[i]->report.name);
      join.to_fields.push_back(to[i]->report.name);
      pairs_.insert(std::minmax(from[i], to[i]));
      placed_.insert(from[i]);
    }
    joined_.insert(std::minmax(from.front()->member, to.front()->member));
    joins_.push_back({join, join.Condition(), weight * overlap / 100, overlap, std::move(reason)});
  }

  void Add(const Field& from, const Field& to, int64_t weight, std::string reason) {
    Add(std::array{&from}, std::array{&to}, weight, from.values.ShareIn(to.values),
        std::move(reason));
  }

  void ByName(const Field& field) {
    const Field* best = nullptr;
    std::pair<bool, int64_t> best_fit;
    for (const Field& key : fields_) {
      if (&key == &field || !key.values.is_key || !IsNamedFor(field, key)) continue;
      const std::pair fit(IsOwnKey(key), field.values.ShareIn(key.values));
      if (fit.second < kSome || fit <= best_fit || pairs_.contains(std::minmax({&field, &key})))
        continue;
      best = &key;
      best_fit = fit;
    }
    if (best == nullptr) return;
    Add(field, *best, 98, "It is named for the other's key.");
    named_keys_.insert(best);
  }

  void ByTag(const Field& field) {
    for (const Field& other : fields_) {
      const auto tag = std::ranges::find_first_of(field.report.tags, other.report.tags);
      if (tag == field.report.tags.end() || other.member == field.member ||
          pairs_.contains(std::minmax({&field, &other})) ||
          (field.values.is_key && !other.values.is_key) ||
          field.values.ShareIn(other.values) < kSome)
        continue;
      Add(field, other, other.values.is_key ? 90 : 60, fmt::format("Both have the tag {}.", *tag));
    }
  }

  // The fewest of the fields that both have which together are a key, where none is by itself.
  void ByCompositeKey(size_t from, size_t to) {
    if (from == to || AreJoined(from, to)) return;
    std::vector<const Field*> own;
    std::vector<const Field*> theirs;
    for (const Field& other : std::ranges::equal_range(fields_, to, {}, &Field::member)) {
      for (const Field& field : std::ranges::equal_range(fields_, from, {}, &Field::member)) {
        if (field.words != other.words || other.values.is_key) continue;
        own.push_back(&field);
        theirs.push_back(&other);
      }
    }
    const auto together = [](const std::vector<const Field*>& parts) {
      std::vector<const Values*> values;
      values.reserve(parts.size());
      for (const Field* part : parts) values.push_back(&part->values);
      return Values::Together(values);
    };
    if (own.size() < 2 || !together(theirs).is_key) return;
    for (auto spare = std::ssize(own) - 1; spare >= 0 && own.size() > 2; --spare) {
      std::vector<const Field*> fewer = theirs;
      fewer.erase(fewer.begin() + spare);
      if (!together(fewer).is_key) continue;
      theirs = std::move(fewer);
      own.erase(own.begin() + spare);
    }
    const int64_t overlap = together(own).ShareIn(together(theirs));
    if (overlap >= kMost) Add(own, theirs, 85, overlap, "Together they are the other's key.");
  }

  // A key that others refer to by its name is seldom referred to by another as well, so one that
  // nothing refers to yet is likelier; and after that, the one that the values fill best.
  void ByValues(const Field& field) {
    const bool is_text = field.report.type == Type::kText;
    if (placed_.contains(&field) || (is_text ? field.values.distinct.size() < kFewValues
                                             : field.values.is_key || !SoundsLikeReference(field)))
      return;
    const auto cost = [&](const Field& key) {
      return std::pair(named_keys_.contains(&key), key.values.distinct.size());
    };
    const Field* best = nullptr;
    for (const Field& key : fields_) {
      if (&key == &field || !key.values.is_key || (key.report.type == Type::kText) != is_text)
        continue;
      if (is_text ? AreJoined(field.member, key.member) || key.member == field.member
                  : !SoundsLikeReference(key))
        continue;
      if ((best == nullptr || cost(key) < cost(*best)) && field.values.ShareIn(key.values) >= kMost)
        best = &key;
    }
    if (best != nullptr) Add(field, *best, is_text ? 70 : 50, "Only its values point to that key.");
  }

  std::span<const Member> members_;
  const std::vector<Field> fields_;
  std::vector<std::string> nouns_;  // "customer", for a member at lake/Customers.csv.
  std::vector<SuggestedJoin> joins_;
  std::set<std::pair<const Field*, const Field*>> pairs_;
  std::set<std::pair<size_t, size_t>> joined_;
  std::set<const Field*> placed_;
  std::set<const Field*> named_keys_;
};

}  // namespace

JoinGraph SuggestJoins(const Session& session, std::span<const std::string> members) {
  JoinGraph graph{ParseMembers(Unfolded(session, members))};
  graph.joins = Matcher(graph.members, SampleFields(session, graph.members)).Run();
  return graph;
}

}  // namespace varve::lake
