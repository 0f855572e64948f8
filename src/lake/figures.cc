#include "lake/figures.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>

#include "base/binding.h"
#include "base/cells.h"
#include "base/text.h"
#include "lake/tags/looks.h"

namespace varve::lake {
namespace {

constexpr int kHashBits = 48;
constexpr size_t kHashDigits = kHashBits / 4;
constexpr size_t kSketchHashes = 1'024;
constexpr size_t kHashesPerField = 100'000;
constexpr size_t kHashesPerResource = 4'000'000;
constexpr size_t kSamples = 5;
constexpr size_t kSampleBytes = 80;
constexpr int64_t kValuesTried = 200;

}  // namespace

uint64_t HashOf(std::string_view value) {
  return XXH3_64bits(value.data(), value.size()) >> (64 - kHashBits);
}

std::vector<uint64_t> HashesIn(std::string_view sketch) {
  std::vector<uint64_t> hashes(sketch.size() / kHashDigits);
  for (size_t i = 0; i < hashes.size(); ++i) {
    const char* digits = sketch.data() + i * kHashDigits;
    std::from_chars(digits, digits + kHashDigits, hashes[i], 16);
  }
  return hashes;
}

void Tally::Add(const arrow::Array& values, const Type& type) {
  std::string text;
  for (int64_t row = 0; row < values.length(); ++row) {
    if (values.IsNull(row)) continue;
    text.clear();
    AppendCellText(values, row, type, text);
    Add(text, 1);
  }
}

void Tally::Add(std::string_view value, int64_t times) {
  if (times == 0) return;
  figures_.rows += times;
  Sample(value);
  Keep(HashOf(value));
  if (figures_.tried >= kValuesTried || Trim(value).empty()) return;
  ++figures_.tried;
  for (const Look& look : Looks()) {
    if (look.fits(Trim(value))) ++figures_.looks[std::string(look.name)];
  }
}

void Tally::Add(const Figures& other) {
  figures_.rows += other.rows;
  figures_.estimated |= other.estimated;
  figures_.tried += other.tried;
  for (const auto& [look, count] : other.looks) figures_.looks[look] += count;
  for (const std::string& sample : other.samples) Sample(sample);
  const std::vector<uint64_t> hashes = HashesIn(other.sketch);
  if (other.distinct > std::ssize(hashes)) bound_ = std::min(bound_, hashes.back());
  for (const uint64_t hash : hashes) Keep(hash);
}

void Tally::Sample(std::string_view value) {
  if (figures_.samples.size() == kSamples || std::ranges::contains(figures_.samples, value)) return;
  std::string sample =
      value.size() > kSampleBytes + 3 ? Shorten(value, kSampleBytes) : std::string(value);
  if (!std::ranges::contains(figures_.samples, sample))
    figures_.samples.push_back(std::move(sample));
}

void Tally::Keep(uint64_t hash) {
  if (hash > bound_ || (!hashes_.empty() && hash == hashes_.back())) return;
  hashes_.push_back(hash);
  if (hashes_.size() >= 2 * most_hashes_) Compact();
}

void Tally::Compact() {
  std::ranges::sort(hashes_);
  hashes_.erase(std::ranges::unique(hashes_).begin(), hashes_.end());
  if (hashes_.size() > most_hashes_) bound_ = std::min(bound_, hashes_[most_hashes_ - 1]);
  hashes_.erase(std::ranges::upper_bound(hashes_, bound_), hashes_.end());
}

Figures Tally::Finish() {
  Compact();
  Figures figures = figures_;
  figures.distinct = std::ssize(hashes_);
  if (bound_ != UINT64_MAX) {
    const double share = static_cast<double>(bound_ + 1) / static_cast<double>(1ULL << kHashBits);
    figures.distinct = std::min(
        figures.rows, static_cast<int64_t>(static_cast<double>(figures.distinct) / share) + 1);
    figures.estimated = true;
  }
  for (const uint64_t hash : std::span(hashes_).first(std::min(hashes_.size(), kSketchHashes)))
    fmt::format_to(std::back_inserter(figures.sketch), "{:012x}", hash);
  return figures;
}

Profiler::Profiler(Columns columns)
    : columns_(std::move(columns)),
      tallies_(columns_.size(),
               Tally(std::min(kHashesPerField, kHashesPerResource / (columns_.size() + 1)))) {}

void Profiler::Add(const Batch& batch) {
  records_ += batch->num_rows();
  for (int i = 0; i < std::ssize(columns_); ++i)
    tallies_[i].Add(*batch->column(i), columns_[i].type);
}

void Profiler::Add(const Profile& profile) {
  for (size_t i = 0; i < columns_.size(); ++i) {
    const auto figures = profile.find(columns_[i].name);
    if (figures != profile.end()) tallies_[i].Add(figures->second);
  }
}

Profile Profiler::Finish() {
  Profile profile;
  for (size_t i = 0; i < columns_.size(); ++i) profile[columns_[i].name] = tallies_[i].Finish();
  return profile;
}

Profile StoredProfile(catalog::Catalog& catalog, const std::string& source_id,
                      const std::string& path) {
  const auto rows =
      catalog.Run("SELECT profile FROM resource_profiles WHERE source_id = $1 AND path = $2",
                  {source_id, path});
  if (rows.empty()) return {};
  return FromJson<Profile>(Json::Parse(rows.front().Text(0), "A profile"), "A profile");
}

void StoreProfile(catalog::Catalog& catalog, const std::string& source_id, const std::string& path,
                  const Profile& profile) {
  catalog.Run(
      "INSERT INTO resource_profiles VALUES ($1, $2, $3) ON CONFLICT (source_id, path) DO UPDATE "
      "SET profile = $3",
      {source_id, path, ToJson(profile).Dump()});
}

}  // namespace varve::lake
