#include "base/names.h"

#include <fmt/format.h>
#include <unicode/translit.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/ascii.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace varve {
namespace {

// The words that DuckDB 1.4 does not take as a bare column or table name.
constexpr std::string_view kReservedWords =
    " all analyse analyze and anti any array as asc asof asymmetric at authorization binary both"
    " by case cast check collate collation column concurrently constraint create cross default"
    " deferrable desc describe distinct do else end except false fetch for foreign freeze from"
    " full glob group having ilike in initially inner intersect into is isnull join lambda"
    " lateral leading left like limit natural not notnull null offset on only or order outer"
    " overlaps pivot pivot_longer pivot_wider placing positional primary qualify references"
    " returning right select semi show similar some summarize symmetric table tablesample then"
    " to trailing true union unique unpack unpivot using variadic verbose when where window with ";

// Leaves room for a suffix that makes the name unique.
constexpr size_t kDerivedNameLength = limits::kColumnNameLength - 8;

bool IsWordCharacter(char c) {
  return IsLower(c) || IsDigit(c) || c == '_' || (c >= 'A' && c <= 'Z');
}

bool IsIdentifier(std::string_view word) {
  return !word.empty() && !IsDigit(word.front()) && std::ranges::all_of(word, IsWordCharacter);
}

std::string ToAscii(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return std::string(text);
  // Built on first use, since it takes ICU tens of milliseconds.
  thread_local const std::unique_ptr<icu::Transliterator> to_ascii = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::Transliterator> made(icu::Transliterator::createInstance(
        "NFKC; Any-Latin; Latin-ASCII", UTRANS_FORWARD, status));
    Invariant(U_SUCCESS(status), "ICU has its transliteration rules");
    return made;
  }();
  icu::UnicodeString unicode = icu::UnicodeString::fromUTF8(text);
  to_ascii->transliterate(unicode);
  std::string ascii;
  return unicode.toUTF8String(ascii);
}

std::string SnakeCase(std::string_view ascii) {
  std::string word;
  bool gap = false;
  for (const char c : Lower(ascii)) {
    if (IsLower(c) || IsDigit(c)) {
      if (std::exchange(gap, false) && !word.empty()) word += '_';
      word += c;
    } else if (c != '\'') {
      gap = true;
    }
  }
  return word;
}

// In "owner.First Name" the dot marks nesting. In "No. of items" and "v1.2" it does not.
bool IsPath(std::span<const std::string> parts) {
  return std::ranges::all_of(parts, [&](const std::string& part) {
    const bool first = &part == parts.data();
    return !SnakeCase(part).empty() && Trim(part) == part && (first || !IsDigit(part.front()));
  });
}

}  // namespace

std::string DatasetNameFor(std::string_view text) {
  std::string offer = SnakeCase(ToAscii(Shorten(text))).substr(0, limits::kDatasetNameLength - 10);
  if (offer.empty() || IsDigit(offer.front())) offer.insert(0, offer.empty() ? "data" : "data_");
  if (IsReservedWord(offer)) offer += "_data";
  return offer;
}

DatasetName DatasetName::Parse(std::string_view text) {
  const auto refuse = [&](std::string_view reason) {
    return Refusal("bad_name",
                   fmt::format("\"{}\" cannot name a dataset: {}.", Shorten(text), reason),
                   fmt::format("Use a name such as {}.", DatasetNameFor(text)));
  };
  if (!IsIdentifier(text) || !IsLower(text.front()) || Lower(text) != text) {
    throw refuse("a name is a lowercase letter, then lowercase letters, digits and _");
  }
  if (text.size() > limits::kDatasetNameLength) {
    throw refuse(fmt::format("it is over {} characters long", limits::kDatasetNameLength));
  }
  if (IsReservedWord(text)) throw refuse("it is a reserved word in SQL");
  DatasetName name;
  name.text_ = text;
  return name;
}

bool IsReservedWord(std::string_view word) {
  return IsIdentifier(word) && kReservedWords.contains(" " + Lower(word) + " ");
}

bool IsColumnName(std::string_view name) {
  if (name.size() > limits::kColumnNameLength) return false;
  const std::vector<std::string> parts = Split(name, '.');
  return std::ranges::all_of(parts, IsIdentifier) && !IsReservedWord(parts.front());
}

std::string ColumnNameFor(std::string_view header) {
  header = Trim(header);
  if (IsColumnName(header)) return std::string(header);
  const std::string ascii = ToAscii(Shorten(header, 4 * limits::kColumnNameLength));
  std::vector<std::string> parts = Split(ascii, '.');
  if (!IsPath(parts)) parts = {ascii};
  for (std::string& part : parts) {
    part = SnakeCase(part);
    if (!part.empty() && IsDigit(part.front())) part.insert(0, "_");
  }
  if (IsReservedWord(parts.front())) parts.front() += '_';
  std::string name = Join(parts, ".").substr(0, kDerivedNameLength);
  if (name.ends_with('.')) name.pop_back();
  return name;
}

std::string UniqueNames::Claim(std::string_view name) {
  std::string candidate(name);
  for (int suffix = 2; !taken_.insert(Lower(candidate)).second; ++suffix) {
    candidate = fmt::format("{}_{}", name.substr(0, kDerivedNameLength), suffix);
  }
  return candidate;
}

}  // namespace varve
