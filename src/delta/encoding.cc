#include "delta/encoding.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <arrow/util/compression.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace varve::delta {
namespace {

// The sample is a few runs of neighbouring rows, spread evenly over the column.
constexpr int64_t kRunRows = 128;
constexpr int64_t kRowsPerRun = 4096;
constexpr int64_t kMostRuns = 16;
constexpr size_t kMostCompressedBytes = size_t{64} * 1024;
constexpr int kInt64Digits = 18;

// The most that snappy may leave.
constexpr double kWorthCompressing = 7.0 / 8;

// On codes and hashes snappy is at its slowest, and would take a third of the time that a file
// needs. So text that it does not shrink by much stays plain, as far as the file can bear it: by
// what differences have saved over other writers' integers, and by a twelfth of its size.
constexpr double kTextWorthTheTime = 0.6;
constexpr double kMostShareForgone = 1.0 / 12;
constexpr double kBytesSavedByDifference = 2;

struct Choice {
  Encoding encoding;
  double bytes = 0;    // That the column will take, roughly.
  double forgone = 0;  // That snappy would have saved.
  double saved = 0;    // Over plain values under snappy.
};

using Run = std::vector<std::string_view>;  // The bytes of each value that is not null.

std::string_view BytesAt(const arrow::Array& array, int64_t row) {
  const int width = array.type()->byte_width();
  if (width <= 0) return static_cast<const arrow::BinaryArray&>(array).GetView(row);
  return {array.data()->GetValues<char>(1, (array.offset() + row) * width),
          static_cast<size_t>(width)};
}

std::vector<Run> Sample(std::span<const Array> arrays) {
  int64_t rows = 0;
  for (const Array& array : arrays) rows += array->length();
  std::vector<Run> runs(std::min(kMostRuns, 1 + rows / kRowsPerRun));
  auto array = arrays.begin();
  int64_t rows_before = 0;
  for (int64_t run = 0; run < std::ssize(runs); ++run) {
    const int64_t first = rows / std::ssize(runs) * run;
    for (int64_t row = first; row < std::min(rows, first + kRunRows); ++row) {
      while (row - rows_before >= (*array)->length()) rows_before += (*array++)->length();
      if ((*array)->IsValid(row - rows_before)) {
        runs[run].push_back(BytesAt(**array, row - rows_before));
      }
    }
  }
  return runs;
}

size_t CountDistinct(const Run& values) {
  std::vector<size_t> hashes(values.size());
  std::ranges::transform(values, hashes.begin(), std::hash<std::string_view>());
  std::ranges::sort(hashes);
  return std::ranges::unique(hashes).begin() - hashes.begin();
}

// A decimal of up to 18 digits lies whole in its first eight bytes.
int64_t IntegerOf(std::string_view bytes) {
  const size_t size = std::min(bytes.size(), sizeof(int64_t));
  int64_t value = 0;
  std::memcpy(&value, bytes.data(), size);
  const size_t spare_bits = 8 * (sizeof(int64_t) - size);
  return value << spare_bits >> spare_bits;
}

// The bits that a value would take as its difference from the one before.
int DifferenceBits(std::span<const Run> runs) {
  int bits = 0;
  for (const Run& run : runs) {
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    for (size_t at = 1; at < run.size(); ++at) {
      int64_t difference = 0;
      if (__builtin_sub_overflow(IntegerOf(run[at]), IntegerOf(run[at - 1]), &difference))
        return 64;
      least = std::min(least, difference);
      most = std::max(most, difference);
    }
    if (run.size() > 1) bits += std::bit_width(static_cast<uint64_t>(most) - least);
  }
  return bits / static_cast<int>(runs.size());
}

bool IsStoredAsInteger(const Type& type) {
  return type.is_integer() || type.kind() == Type::kDate || type.kind() == Type::kTime ||
         type.kind() == Type::kTimestamp ||
         (type.kind() == Type::kDecimal && type.precision() <= kInt64Digits);
}

// What snappy leaves of the values, as a share of their size. A text comes after its length.
double CompressedShare(const Run& values, bool is_text) {
  std::string plain;
  for (const std::string_view value : values) {
    const auto length = static_cast<uint32_t>(value.size());
    if (is_text) plain.append(reinterpret_cast<const char*>(&length), sizeof(length));
    plain += value.substr(0, kMostCompressedBytes);
    if (plain.size() >= kMostCompressedBytes) break;
  }
  const auto* bytes = reinterpret_cast<const uint8_t*>(plain.data());
  const auto snappy = Check(arrow::util::Codec::Create(arrow::Compression::SNAPPY));
  std::vector<uint8_t> packed(snappy->MaxCompressedLen(std::ssize(plain), bytes));
  const int64_t size =
      Check(snappy->Compress(std::ssize(plain), bytes, std::ssize(packed), packed.data()));
  return static_cast<double>(size) / static_cast<double>(plain.size() + 1);
}

Choice Choose(std::span<const Array> arrays, const Type& type) {
  if (type.kind() == Type::kList) return {Encoding::kDictionary};
  if (type.kind() == Type::kBool) return {Encoding::kCompressed};
  const std::vector<Run> runs = Sample(arrays);
  Run values;
  for (const Run& run : runs) values.insert(values.end(), run.begin(), run.end());
  if (values.empty()) return {Encoding::kCompressed};
  double count = 0;
  for (const Array& array : arrays)
    count += static_cast<double>(array->length() - array->null_count());

  // So small a sample seldom meets a value twice unless the column holds it many times.
  const size_t distinct = CountDistinct(values);
  const bool repeats = distinct * 10 <= values.size() * 9;
  const Choice dictionary{Encoding::kDictionary, count * std::bit_width(distinct) / 8};
  if (IsStoredAsInteger(type)) {
    const int bits = DifferenceBits(runs);
    if (repeats && 2 * std::bit_width(distinct) < bits) return dictionary;
    if (bits <= 6 * std::min<int>(8, values.front().size()))
      return {.encoding = Encoding::kDifferences,
              .bytes = count * bits / 8,
              .saved = repeats ? 0 : count * kBytesSavedByDifference};
  }
  if (repeats) return dictionary;

  const bool is_text = arrays.front()->type()->byte_width() <= 0;
  double sampled = 0;
  for (const std::string_view value : values)
    sampled += static_cast<double>(value.size() + (is_text ? sizeof(uint32_t) : 0));
  const double plain = count * sampled / static_cast<double>(values.size());
  const double share = CompressedShare(values, is_text);
  if (share > kWorthCompressing) return {Encoding::kPlain, plain};
  if (is_text && share > kTextWorthTheTime) return {Encoding::kPlain, plain, plain * (1 - share)};
  return {Encoding::kCompressed, plain * share};
}

}  // namespace

std::vector<Encoding> ChooseEncodings(std::span<const Column> columns,
                                      std::span<const Batch> batches) {
  std::vector<Choice> choices;
  double bearable = 0;
  for (int at = 0; at < std::ssize(columns); ++at) {
    std::vector<Array> arrays;
    for (const Batch& batch : batches) arrays.push_back(batch->column(at));
    const Choice& choice = choices.emplace_back(Choose(arrays, columns[at].type));
    bearable += choice.saved + choice.bytes * kMostShareForgone;
  }
  // The largest column first, since it would take the longest.
  std::vector<size_t> order(choices.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t at) { return choices[at].bytes; });
  std::vector<Encoding> encodings(choices.size());
  for (const size_t at : order) {
    const bool is_borne = choices[at].forgone <= bearable;
    if (is_borne) bearable -= choices[at].forgone;
    encodings[at] = is_borne ? choices[at].encoding : Encoding::kCompressed;
  }
  return encodings;
}

}  // namespace varve::delta
