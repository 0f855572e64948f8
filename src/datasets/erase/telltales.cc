#include "datasets/erase/telltales.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/ascii.h"
#include "base/calendar.h"
#include "base/checksum.h"
#include "base/text.h"

namespace varve::datasets {
namespace {

// With this many, it may be a phone or card number.
constexpr int kFewestTellingDigits = 7;

bool IsShortNumber(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const auto digits = std::ranges::count_if(text, IsDigit);
  return digits < kFewestTellingDigits && digits + (text.contains('.') ? 1 : 0) == std::ssize(text);
}

// As in ISO 8601, for text in lowercase.
bool IsDateOrTimestamp(std::string_view text) {
  std::string shape(text);
  std::ranges::replace_if(shape, IsDigit, '0');
  const bool has_time =
      (shape.starts_with("0000-00-00t00:00") || shape.starts_with("0000-00-00 00:00")) &&
      shape.find_first_not_of("0:.+-z ", shape.find(':')) == std::string::npos;
  if (shape != "0000-00-00" && !has_time) return false;
  const auto part = [&](size_t at, size_t digits) {
    return static_cast<int>(ParseInt(text.substr(at, digits)).value_or(0));
  };
  return DaysFromCivil({part(0, 4), part(5, 2), part(8, 2)}).has_value();
}

// For text in lowercase.
bool IsInWord(std::string_view text, size_t at) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); };
  return at > 0 && at < text.size() && is_letter(text[at - 1]) && is_letter(text[at]);
}

std::string AsInJson(std::string_view text) {
  std::string quoted;
  AppendJsonString(text, quoted);
  return quoted.substr(1, quoted.size() - 2);
}

std::string AsInSql(std::string_view text) { return Join(Split(text, '\''), "''"); }

}  // namespace

std::string ErasedFileName(std::string_view dataset_id, std::string_view name) {
  const std::string erased =
      fmt::format("{} {}", kErasedText, Checksum(fmt::format("{}/{}", dataset_id, name)));
  const size_t hash_at = erased.find(':') + 1;
  const bool is_erased =
      name.size() == erased.size() && name.starts_with(erased.substr(0, hash_at)) &&
      name.find_first_not_of("0123456789abcdef", hash_at) == std::string_view::npos;
  return std::string(is_erased ? name : std::string_view(erased));
}

void Telltales::AddNamed(std::string_view condition, const engine::Parameters& parameters) {
  // Every second part lies between quotes, and an empty part between two of those is a quote.
  const std::vector<std::string> parts = Split(condition, '\'');
  for (size_t at = 1; at < parts.size(); at += 2) {
    const bool names_a_field = Trim(parts[at - 1]).ends_with("->>") ||
                               Trim(parts[at - 1]).ends_with("->") || parts[at].starts_with("$.");
    std::string value = parts[at];
    for (; at + 2 < parts.size() && parts[at + 1].empty(); at += 2) value += '\'' + parts[at + 2];
    if (!names_a_field) Add(value, &Telltale::is_named);
  }
  for (const auto& [name, value] : parameters) Add(value.text(), &Telltale::is_named);
}

void Telltales::AddHeld(const Json& cell) {
  if (cell.kind() == Json::Kind::kString) Add(cell.text(), &Telltale::is_held);
  for (const Json& item : cell.items()) AddHeld(item);
  for (const auto& [name, member] : cell.members()) AddHeld(member);
}

void Telltales::Add(std::string_view text, bool Telltale::* origin) {
  if (text.size() < kShortestTelltale || text.size() > kLongestTelltale) return;
  const std::string lower = Lower(text);
  if (IsShortNumber(lower) || IsDateOrTimestamp(lower)) return;
  if (by_spelling_.size() >= kMostTelltales && !by_spelling_.contains(lower)) return;
  for (const std::string& spelling : {lower, AsInJson(lower), AsInSql(lower)}) {
    by_spelling_.try_emplace(spelling, Telltale{lower}).first->second.*origin = true;
    beginnings_.insert(spelling.substr(0, kShortestTelltale));
    lengths_.insert(spelling.size());
  }
}

void Telltales::Drop(const std::set<std::string>& texts) {
  std::erase_if(by_spelling_, [&](const auto& entry) { return texts.contains(entry.second.text); });
}

const Telltale* Telltales::Find(std::string_view text) const {
  if (!lengths_.contains(text.size())) return nullptr;
  const auto found = by_spelling_.find(Lower(text));
  return found == by_spelling_.end() ? nullptr : &found->second;
}

std::vector<const Telltale*> Telltales::In(std::string_view text) const {
  std::vector<const Telltale*> met;
  if (empty()) return met;
  const std::string lower = Lower(text);
  for (size_t at = 0; at + kShortestTelltale <= lower.size(); ++at) {
    if (IsInWord(lower, at) || !beginnings_.contains(lower.substr(at, kShortestTelltale))) continue;
    for (const size_t length : lengths_) {
      if (at + length > lower.size()) break;
      if (IsInWord(lower, at + length)) continue;
      const auto found = by_spelling_.find(std::string_view(lower).substr(at, length));
      if (found != by_spelling_.end()) met.push_back(&found->second);
    }
  }
  return met;
}

Json Telltales::Redacted(const Json& json) const {
  if (json.kind() == Json::Kind::kString && AreIn(json.text())) return kErasedText;
  if (json.kind() == Json::Kind::kArray) {
    std::vector<Json> items = json.items();
    for (Json& item : items) item = Redacted(item);
    return Json::Array(std::move(items));
  }
  if (json.kind() != Json::Kind::kObject) return json;
  std::vector<Json::Member> members = json.members();
  for (auto& [name, member] : members) member = Redacted(member);
  return Json::Object(std::move(members));
}

}  // namespace varve::datasets
