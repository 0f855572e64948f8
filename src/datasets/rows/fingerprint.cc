#include "datasets/rows/fingerprint.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/cells.h"

namespace varve::datasets {
namespace {

template <class T>
T Load(const uint8_t* values, int64_t row) {
  T value;
  std::memcpy(&value, values + row * sizeof(T), sizeof(T));
  return value;
}

int64_t FloatBits(double value, RowEncoder::Use use) {
  if (std::isnan(value)) return -1;
  return value == 0 && use == RowEncoder::kKey ? 0 : std::bit_cast<int64_t>(value);
}

}  // namespace

RowEncoder::RowEncoder(const Batch& batch, std::span<const Column> columns,
                       std::span<const size_t> positions, Use use)
    : rows_(batch->num_rows()), use_(use), bytes_(256) {
  for (const size_t position : positions) {
    const Array array = batch->column(static_cast<int>(position));
    const int width = array->type()->byte_width();
    sources_.push_back({
        .array = array,
        .type = columns[position].type,
        .validity = array->null_count() == 0 ? nullptr : array->null_bitmap_data(),
        .values =
            width > 0 ? array->data()->GetValues<uint8_t>(1, array->offset() * width) : nullptr,
        .width = width,
    });
  }
}

bool RowEncoder::Source::IsNull(int64_t row) const {
  return validity != nullptr && !arrow::bit_util::GetBit(validity, array->offset() + row);
}

inline void RowEncoder::Put(const void* bytes, size_t size) {
  if (size_ + size > bytes_.size()) bytes_.resize(2 * (size_ + size));
  std::copy_n(static_cast<const char*>(bytes), size, bytes_.data() + size_);
  size_ += size;
}

inline void RowEncoder::PutInteger(int64_t value) {
  const uint64_t sortable = std::byteswap(static_cast<uint64_t>(value) ^ (uint64_t{1} << 63U));
  Put(&sortable, sizeof(sortable));
}

inline void RowEncoder::PutSized(std::string_view bytes) {
  PutInteger(std::ssize(bytes));
  Put(bytes.data(), bytes.size());
}

inline void RowEncoder::PutValue(const Source& source, int64_t row) {
  switch (source.type.kind()) {
    case Type::kInt16:
      return PutInteger(Load<int16_t>(source.values, row));
    case Type::kInt32:
    case Type::kDate:
      return PutInteger(Load<int32_t>(source.values, row));
    case Type::kInt64:
    case Type::kTime:
    case Type::kTimestamp:
      return PutInteger(Load<int64_t>(source.values, row));
    case Type::kFloat32:
      return PutInteger(FloatBits(Load<float>(source.values, row), use_));
    case Type::kFloat64:
      return PutInteger(FloatBits(Load<double>(source.values, row), use_));
    case Type::kDecimal:
      return Put(source.values + row * source.width, source.width);
    case Type::kBool:
      return PutInteger(static_cast<const arrow::BooleanArray&>(*source.array).Value(row) ? 1 : 0);
    case Type::kText:
    case Type::kJson:
    case Type::kBinary:
      return PutSized(static_cast<const arrow::BinaryArray&>(*source.array).GetView(row));
    case Type::kList:
      return PutSized(CellText(*source.array, row, source.type));
  }
}

std::string_view RowEncoder::Encode(int64_t row) {
  size_ = 0;
  for (const Source& source : sources_) {
    const char present = source.IsNull(row) ? 0 : 1;
    Put(&present, 1);
    if (present != 0) PutValue(source, row);
  }
  return {bytes_.data(), size_};
}

Fingerprint RowEncoder::FingerprintOf(int64_t row, uint64_t seed) {
  const std::string_view bytes = Encode(row);
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), seed);
  return {hash.high64, hash.low64};
}

std::vector<uint64_t> RowEncoder::Hashes(uint64_t seed) {
  std::vector<uint64_t> hashes(rows_);
  if (sources_.size() != 1 || sources_.front().type != Type::kInt64) {
    for (int64_t row = 0; row < rows_; ++row) {
      const std::string_view bytes = Encode(row);
      hashes[row] = XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
    }
    return hashes;
  }
  const Source& source = sources_.front();
  for (int64_t row = 0; row < rows_; ++row) {
    const int64_t value = source.IsNull(row) ? 0 : Load<int64_t>(source.values, row);
    hashes[row] = XXH3_64bits_withSeed(&value, sizeof(value), seed);
  }
  return hashes;
}

bool RowEncoder::HasNull(int64_t row) const {
  return std::ranges::any_of(sources_, [row](const Source& source) { return source.IsNull(row); });
}

std::vector<size_t> AllPositions(size_t count) {
  std::vector<size_t> positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

}  // namespace varve::datasets
