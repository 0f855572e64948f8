#include "assist/rules.h"

#include <algorithm>
#include <array>

#include "base/ascii.h"
#include "base/names.h"
#include "base/text.h"

namespace varve::assist {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

constexpr auto kSpelledOut = std::to_array<Pair>({
    {"addr", "address"},
    {"amt", "amount"},
    {"avg", "average"},
    {"cnt", "count"},
    {"cust", "customer"},
    {"dept", "department"},
    {"desc", "description"},
    {"dob", "date of birth"},
    {"dt", "date"},
    {"eur", "EUR"},
    {"id", "ID"},
    {"ip", "IP"},
    {"lat", "latitude"},
    {"lng", "longitude"},
    {"lon", "longitude"},
    {"num", "number"},
    {"pct", "percent"},
    {"qty", "quantity"},
    {"sku", "SKU"},
    {"ts", "timestamp"},
    {"url", "URL"},
    {"usd", "USD"},
    {"utc", "UTC"},
    {"vat", "VAT"},
});

constexpr auto kSigns = std::to_array<Pair>(
    {{"%", "pct"}, {"#", "number"}, {"&", "and"}, {"€", "eur"}, {"£", "gbp"}, {"°", "deg"}});

// A tag, and the words in a column's name that point to it.
constexpr auto kSubjects = std::to_array<Pair>({
    {"finance", "amount amt price cost revenue salary tax vat invoice currency"},
    {"geography", "latitude lat longitude lon lng country city region postcode"},
    {"personal data", "email phone birthday dob surname passport"},
});

// In lowercase ASCII, parted at signs and where the case changes: "HTTPStatus" is two.
std::vector<std::string> WordsOf(std::string_view text) {
  std::string spaced = " ";  // A header that is no valid name is transliterated.
  for (size_t i = 0; i < text.size(); ++i) {
    if (i > 0 && IsUpper(text[i]) &&
        (IsLower(text[i - 1]) || (IsUpper(text[i - 1]) && i + 2 < text.size() &&
                                  IsLower(text[i + 1]) && IsLower(text[i + 2])))) {
      spaced += ' ';
    }
    spaced += text[i] == '.' ? ' ' : text[i];
  }
  std::vector<std::string> words = Split(Lower(ColumnNameFor(spaced)), '_');
  std::erase(words, "");
  return words;
}

}  // namespace

std::string AliasByRules(std::string_view name) {
  std::vector<std::string> words = WordsOf(name);
  for (std::string& word : words) {
    const auto* const longer = std::ranges::find(kSpelledOut, word, &Pair::first);
    if (longer != kSpelledOut.end()) word = longer->second;
  }
  std::string alias = Join(words, " ");
  if (!alias.empty() && IsLower(alias.front())) alias.front() += 'A' - 'a';
  return alias;
}

std::string NameByRules(std::string_view header) {
  std::string text(header);
  for (const auto& [sign, word] : kSigns) {
    for (size_t at = 0; (at = text.find(sign, at)) != std::string::npos;)
      text.replace(at, sign.size(), " " + std::string(word) + " ");
  }
  return ColumnNameFor(Join(WordsOf(text), " "));
}

std::vector<std::string> TagsByRules(std::string_view name, std::span<const Column> columns) {
  std::vector<std::string> tags;
  const auto add = [&](std::string_view tag) {
    if (!std::ranges::contains(tags, tag)) tags.emplace_back(tag);
  };
  for (const std::string& word : WordsOf(name)) {
    if (word.size() > 3) add(word);
  }
  for (const Column& column : columns) {
    if (column.type == Type::kDate || column.type == Type::kTimestamp) add("time series");
    for (const std::string& word : WordsOf(column.name)) {
      for (const auto& [tag, signs] : kSubjects) {
        if (std::ranges::contains(Split(signs, ' '), word)) add(tag);
      }
    }
  }
  return tags;
}

}  // namespace varve::assist
