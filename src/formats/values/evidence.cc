#include "formats/values/evidence.h"

#include <algorithm>
#include <limits>

#include "base/limits.h"

namespace varve::formats {
namespace {

using enum Evidence::Seen;

constexpr int kShortDecimal = 18;
constexpr int kLongDecimal = limits::kDecimalDigits;
constexpr uint32_t kOrigins = kLoose | kJsonString | kJsonOther | kEmptyString;

int IntegerBits(const Number& number) {
  const std::optional<__int128_t> value = Scaled(number, 0);
  if (!value) return 128;
  if (*value == static_cast<int16_t>(*value)) return 16;
  if (*value == static_cast<int32_t>(*value)) return 32;
  return *value == static_cast<int64_t>(*value) ? 64 : 128;
}

template <class Float>
bool FitsFloat(const Number& number) {
  using Limits = std::numeric_limits<Float>;
  const bool surely = number.count <= Limits::digits10 &&
                      std::abs(number.exponent) < Limits::max_exponent10 - Limits::digits10;
  return surely || ExactFloat<Float>(number).has_value();
}

bool Holds(const Type& type, const Evidence& evidence) {
  const NumberRange& range = evidence.numbers;
  if (type.kind() == Type::kFloat32) return range.fit_float32;
  if (type.kind() == Type::kFloat64) return range.fit_float64;
  // Where no float will do, NaN in a file is a marker.
  if ((evidence.seen & kInfinity) != 0 || ((evidence.seen & kNan) != 0 && range.fit_float64)) {
    return false;
  }
  if (type.kind() == Type::kDecimal) {
    return range.needed_places <= type.scale() &&
           range.whole_digits <= type.precision() - type.scale();
  }
  const int bits = type.kind() == Type::kInt16 ? 16 : (type.kind() == Type::kInt32 ? 32 : 64);
  return range.integer_bits <= bits;
}

// A list of number types, best first, that leaves out those that do not hold the values.
class Candidates {
 public:
  explicit Candidates(const Evidence& evidence) : evidence_(evidence) {}

  void Offer(const Type& type) {
    if (Holds(type, evidence_) && !std::ranges::contains(types_, type)) types_.push_back(type);
  }

  void OfferDecimals(int scale) {
    for (const int precision : {kShortDecimal, kLongDecimal}) {
      if (scale >= 0 && scale <= precision) Offer(Type::Decimal(precision, scale));
    }
  }

  const std::vector<Type>& types() const { return types_; }

 private:
  const Evidence& evidence_;
  std::vector<Type> types_;
};

std::optional<Type> NumberType(const Evidence& evidence) {
  const NumberRange& range = evidence.numbers;
  Candidates candidates(evidence);
  if (range.all_written_whole) {
    candidates.Offer(Type::kInt64);
    candidates.OfferDecimals(0);
    if (range.whole_digits > kLongDecimal) return std::nullopt;
  }
  if (range.all_two_places) candidates.OfferDecimals(2);
  candidates.Offer(Type::kFloat64);
  candidates.OfferDecimals(range.written_places);
  candidates.OfferDecimals(range.needed_places);
  if (candidates.types().empty()) return std::nullopt;
  return candidates.types().front();
}

// The one kind that all the values are of, if there is one.
std::optional<Type> CommonType(const Evidence& evidence) {
  const uint32_t seen = evidence.seen & ~kOrigins;
  const auto is = [&](uint32_t proof, uint32_t followers) {
    return (seen & proof) != 0 && (seen & ~(proof | followers)) == 0;
  };
  constexpr uint32_t kMissing = kMarker | kNan;
  if (is(kNumber, kMissing | kInfinity | kDateNumber)) return NumberType(evidence);
  if (is(kBool, kMissing | kNo)) return Type::kBool;
  if (is(kDate | kDateNumber, kMissing | kMaybeDate)) return Type::kDate;
  if (is(kTimestamp, kMissing | kMaybeDate | kDate | kDateNumber)) return Type::kTimestamp;
  if (is(kTime, kMissing | kMaybeTime)) return Type::kTime;
  if (is(kBinary, 0)) return Type::kBinary;
  if (is(kList, 0) && (evidence.seen & kEmptyString) == 0 && !evidence.items.empty() &&
      evidence.items.front().has_values()) {
    Type element = InferType(evidence.items.front());
    if (element.kind() != Type::kJson) return Type::List(std::move(element));
  }
  return std::nullopt;
}

std::vector<Type> WiderNumbers(const Type& type, const Evidence& evidence) {
  if (type.kind() == Type::kList && !evidence.items.empty()) {
    std::vector<Type> types = WiderNumbers(type.element(), evidence.items.front());
    for (Type& wider : types) wider = Type::List(wider);
    return types;
  }
  if (!type.is_number() || Holds(type, evidence)) return {};
  const NumberRange& range = evidence.numbers;
  Candidates candidates(evidence);
  if (!type.is_float() && type.scale() == 0) {
    candidates.Offer(Type::kInt64);
    candidates.OfferDecimals(0);
  }
  if (type.scale() == 2 && range.all_two_places) candidates.OfferDecimals(2);
  // So long a decimal was chosen for being exact.
  if (type.precision() == kLongDecimal)
    candidates.OfferDecimals(std::max(type.scale(), range.written_places));
  candidates.Offer(Type::kFloat64);
  candidates.OfferDecimals(std::max(type.scale(), range.written_places));
  candidates.OfferDecimals(std::max(type.scale(), range.needed_places));
  if (type.is_float()) {
    // Stored floats may need any number of places.
    candidates.Offer(Type::Decimal(kLongDecimal, kShortDecimal));
    candidates.OfferDecimals(kLongDecimal - range.whole_digits);
  }
  return candidates.types();
}

// A database says what its values may be before it gives any.
std::vector<Type> WiderDeclared(const Type& stored, const Type& declared) {
  if (stored.kind() == Type::kDecimal && declared.kind() == Type::kDecimal) {
    const int scale = std::max(stored.scale(), declared.scale());
    const int whole =
        std::max(stored.precision() - stored.scale(), declared.precision() - declared.scale());
    return {Type::Decimal(std::min(whole + scale, kLongDecimal), scale)};
  }
  const bool is_same_family =
      stored.is_integer() == declared.is_integer() && stored.is_float() == declared.is_float();
  const bool is_wider = stored.is_integer() || is_same_family;
  if (!stored.is_number() || !declared.is_number() || !is_wider || declared.kind() <= stored.kind())
    return {};
  return {declared};
}

}  // namespace

void NumberRange::Add(const Number& number) {
  whole_digits = std::max(whole_digits, number.whole_digits());
  needed_places = std::max(needed_places, number.needed_places());
  written_places = std::max(written_places, number.places);
  if (integer_bits < 128) integer_bits = std::max(integer_bits, IntegerBits(number));
  all_written_whole &= number.written_whole;
  all_two_places &= number.places == 2;
  fit_float32 = fit_float32 && FitsFloat<float>(number);
  fit_float64 = fit_float64 && FitsFloat<double>(number);
}

void NumberRange::Merge(const NumberRange& other) {
  whole_digits = std::max(whole_digits, other.whole_digits);
  needed_places = std::max(needed_places, other.needed_places);
  written_places = std::max(written_places, other.written_places);
  integer_bits = std::max(integer_bits, other.integer_bits);
  all_written_whole &= other.all_written_whole;
  all_two_places &= other.all_two_places;
  fit_float32 &= other.fit_float32;
  fit_float64 &= other.fit_float64;
}

void Evidence::AddGiven(const Type& type) {
  if (!std::ranges::contains(given, type)) given.push_back(type);
}

void Evidence::Merge(const Evidence& other) {
  seen |= other.seen;
  is_declared |= other.is_declared;
  numbers.Merge(other.numbers);
  if (!other.items.empty()) item().Merge(other.items.front());
  for (const Type& type : other.given) AddGiven(type);
}

Type InferType(const Evidence& evidence) {
  const uint32_t origins = evidence.seen & (kLoose | kJsonString | kJsonOther);
  if (origins == 0 && (evidence.given.size() == 1 || !evidence.has_values())) {
    return evidence.given.empty() ? Type() : evidence.given.front();
  }
  if (std::optional<Type> common = CommonType(evidence)) return *std::move(common);
  const bool structured = (origins & kJsonOther) != 0 || (evidence.seen & (kList | kObject)) != 0;
  const bool has_plain_text =
      (origins & kLoose) != 0 || std::ranges::contains(evidence.given, Type());
  return structured && !has_plain_text ? Type::kJson : Type::kText;
}

std::vector<Type> WiderTypes(const Column& column, const Evidence& evidence) {
  if (column.always_blank) {
    return evidence.has_values() || evidence.is_declared ? std::vector{InferType(evidence)}
                                                         : std::vector<Type>();
  }
  if (!column.guessed) return {};
  if (!evidence.is_declared) return WiderNumbers(column.type, evidence);
  std::vector<Type> types = WiderDeclared(column.type, evidence.given.front());
  std::erase(types, column.type);
  return types;
}

}  // namespace varve::formats
