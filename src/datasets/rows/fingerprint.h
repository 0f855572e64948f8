// Rows reduced to 128 bits, so that any number of them can be compared in little memory.
//
// Two different rows share a fingerprint with a chance of 2^-128. Fingerprints are seeded afresh
// for each comparison and never stored.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/batch.h"

namespace varve::datasets {

struct Fingerprint {
  uint64_t high = 0;
  uint64_t low = 0;

  auto operator<=>(const Fingerprint&) const = default;
};

// Some columns of a batch, as bytes that are equal only when the values are. Null equals null and
// NaN equals NaN.
class RowEncoder {
 public:
  // As a key, -0.0 is 0.0, as it is in SQL. As content, the two differ.
  enum Use { kKey, kContent };

  // `columns` are the batch's, and `positions` those to encode.
  RowEncoder(const Batch& batch, std::span<const Column> columns, std::span<const size_t> positions,
             Use use);

  // Valid until the next call. Whole numbers, dates and times are encoded so that bytes sort as
  // values do, and text by its length first, as counters with a prefix grow.
  std::string_view Encode(int64_t row);

  Fingerprint FingerprintOf(int64_t row, uint64_t seed);

  // Half as sure, for every row, and much quicker where the one column is of 64-bit integers.
  std::vector<uint64_t> Hashes(uint64_t seed);

  bool HasNull(int64_t row) const;

 private:
  struct Source {
    Array array;
    Type type;
    const uint8_t* validity;  // Null if no value is null.
    const uint8_t* values;    // For fixed widths: the first row's.
    int width;

    bool IsNull(int64_t row) const;
  };

  void Put(const void* bytes, size_t size);
  void PutInteger(int64_t value);
  void PutSized(std::string_view bytes);
  void PutValue(const Source& source, int64_t row);

  int64_t rows_;
  std::vector<Source> sources_;
  Use use_;
  std::vector<char> bytes_;
  size_t size_ = 0;
};

// 0, 1, ... count - 1.
std::vector<size_t> AllPositions(size_t count);

}  // namespace varve::datasets
