#include "formats/reading/headers.h"

#include <fmt/format.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <unordered_set>

#include "base/limits.h"
#include "base/text.h"

namespace varve::formats {
namespace {

// Unicode counts some signs that change a header's meaning as punctuation.
bool IsSymbol(UChar32 c) {
  return (U_GET_GC_MASK(c) & U_GC_S_MASK) != 0 || c == '%' || c == '#' || c == U'‰';
}

bool IsTelling(UChar32 c) { return IsSymbol(c) || !(u_ispunct(c) || u_isspace(c)); }

bool HasSymbol(std::string_view header) {
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(header);
  for (int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    if (IsSymbol(text.char32At(i))) return true;
  }
  return false;
}

}  // namespace

std::string LooseKey(std::string_view header) {
  if (std::ranges::all_of(header, [](unsigned char c) { return c < 0x80; })) {
    std::string key = Lower(header);
    std::erase_if(key, [](char c) { return !IsTelling(c); });
    return key;
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
  Invariant(U_SUCCESS(status), "ICU has its case folding");
  // Normalising is quadratic in a run of accents, so a long header is told by its start.
  const icu::UnicodeString folded =
      folder->normalize(icu::UnicodeString::fromUTF8(Shorten(header, 4 * limits::kKiB)), status);
  icu::UnicodeString kept;
  for (int32_t i = 0; i < folded.length(); i = folded.moveIndex32(i, 1)) {
    if (IsTelling(folded.char32At(i))) kept.append(folded.char32At(i));
  }
  std::string key;
  return kept.toUTF8String(key);
}

std::string NameByPosition(size_t position) { return fmt::format("column_{}", position + 1); }

Error TooManyColumns(std::string_view file) {
  return Refusal(
      "too_many_columns",
      fmt::format("{} brings the load past {} columns, the most that a dataset can have.", file,
                  Grouped(limits::kColumns)),
      "Split the table, or state a nested field whose keys vary as json with --type.");
}

ColumnIndex::ColumnIndex(const Columns& known) : columns_(known) {
  names_.Claim(kExtraColumn);
  for (size_t i = 0; i < columns_.size(); ++i) {
    names_.Claim(columns_[i].name);
    Index(i);
  }
}

std::string ColumnIndex::KeyOf(Pass pass, const std::string& header) {
  if (pass == kAnyCase) return Lower(Trim(header));
  if (pass == kLoose) return LooseKey(header);
  return pass == kDerivedName ? Lower(ColumnNameFor(header)) : header;
}

void ColumnIndex::Index(size_t position) {
  const Column& column = columns_[position];
  const auto add = [&](Pass pass, const std::string& key) {
    if (key.empty()) return;
    std::vector<size_t>& positions = by_key_[pass][key];
    if (positions.empty() || positions.back() != position) positions.push_back(position);
  };
  add(kHeader, column.header.empty() ? column.name : column.header);
  add(kName, column.name);
  add(kDerivedName, Lower(column.name));
  for (const Pass pass : {kAnyCase, kLoose}) {
    for (const std::string& label : {column.header, column.name, column.alias}) {
      add(pass, KeyOf(pass, label));
    }
  }
}

// A name drops a header's symbols, so it stands for them only in a column that a person named.
bool ColumnIndex::Suits(Pass pass, const std::string& header, size_t position) const {
  const Column& column = columns_[position];
  return pass != kDerivedName || !HasSymbol(header) || (column.header.empty() && !column.guessed);
}

void ColumnIndex::Match(std::span<const std::string> headers, Matches& matches) const {
  std::unordered_set<size_t> taken;
  for (const std::optional<size_t>& match : matches) {
    if (match) taken.insert(*match);
  }
  for (const Pass pass : {kHeader, kName, kAnyCase, kLoose, kDerivedName}) {
    if (taken.size() == columns_.size()) return;
    std::unordered_map<std::string, std::vector<size_t>> seekers;
    std::vector<std::string> keys;
    for (size_t i = 0; i < headers.size(); ++i) {
      if (matches[i]) continue;
      const std::string key = KeyOf(pass, headers[i]);
      if (!by_key_[pass].contains(key)) continue;
      if (!seekers.contains(key)) keys.push_back(key);
      seekers[key].push_back(i);
    }
    for (const std::string& key : keys) {
      const std::vector<size_t>& fields = seekers[key];
      const std::string& header = headers[fields.front()];
      std::vector<size_t> free = by_key_[pass].at(key);
      std::erase_if(free,
                    [&](size_t it) { return taken.contains(it) || !Suits(pass, header, it); });
      // Repeats of one header go to its columns in order.
      const bool repeats =
          std::ranges::all_of(fields, [&](size_t i) { return headers[i] == header; });
      if (!repeats || (pass > kName && free.size() > fields.size())) continue;
      for (size_t i = 0; i < std::min(fields.size(), free.size()); ++i) {
        matches[fields[i]] = free[i];
        taken.insert(free[i]);
      }
    }
  }
}

size_t ColumnIndex::Add(std::string_view name, const std::string& header) {
  Column column{.name = names_.Claim(name), .guessed = true};
  if (header != column.name) column.header = header;
  if (!IsColumnName(header)) column.alias = header;
  columns_.push_back(std::move(column));
  Index(columns_.size() - 1);
  return columns_.size() - 1;
}

}  // namespace varve::formats
