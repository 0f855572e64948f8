#include "base/type.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace varve {
namespace {

constexpr auto kKindNames =
    Spelled("text", "int16", "int32", "int64", "float32", "float64", "decimal", "bool", "date",
            "time", "timestamp", "list", "binary", "json");

Error BadType(std::string_view text, std::string hint) {
  return Refusal("bad_type", fmt::format("\"{}\" is not a type.", Shorten(text)), std::move(hint));
}

// What lies between `open` and `close`, if they are the text's two ends.
std::optional<std::string_view> Inside(std::string_view text, std::string_view open, char close) {
  if (!text.starts_with(open) || !text.ends_with(close)) return std::nullopt;
  return text.substr(open.size(), text.size() - open.size() - 1);
}

Type ParseDecimal(std::string_view text) {
  const std::vector<std::string> parts = Split(Inside(text, "decimal(", ')').value_or(""), ',');
  const int64_t precision = ParseInt(parts.front()).value_or(-1);
  const int64_t scale = parts.size() == 2 ? ParseInt(parts.back()).value_or(-1) : -1;
  if (precision < 1 || precision > limits::kDecimalDigits || scale < 0 || scale > precision) {
    throw BadType(text, fmt::format("Write decimal(12,2) for 12 digits, 2 of them after the "
                                    "point. A decimal has at most {} digits.",
                                    limits::kDecimalDigits));
  }
  return Type::Decimal(static_cast<int>(precision), static_cast<int>(scale));
}

Type ParseAtDepth(std::string_view text, int depth) {
  if (const auto element = Inside(text, "list<", '>')) {
    if (depth == limits::kListDepth) {
      throw BadType(text, fmt::format("Lists nest at most {} deep. Use json.", depth));
    }
    return Type::List(ParseAtDepth(*element, depth + 1));
  }
  if (text.starts_with("decimal")) return ParseDecimal(text);
  if (text == "date64") return Type::kDate;
  const auto name = std::ranges::find(kKindNames, text);
  if (name != kKindNames.end() && text != "list") {
    return static_cast<Type::Kind>(name - kKindNames.begin());
  }
  throw BadType(text,
                Suggestion(text, std::vector<std::string>(kKindNames.begin(), kKindNames.end())) +
                    "The types are text, int16, int32, int64, float32, float64, "
                    "decimal(p,s), bool, date, time, timestamp, list<T>, binary and json.");
}

}  // namespace

Type Type::Decimal(int precision, int scale) {
  Type type(kDecimal);
  type.precision_ = precision;
  type.scale_ = scale;
  return type;
}

Type Type::List(Type element) {
  Type type(kList);
  type.element_ = std::make_shared<const Type>(std::move(element));
  return type;
}

Type Type::Parse(std::string_view text) {
  std::string plain = Lower(text);
  std::erase(plain, ' ');
  return ParseAtDepth(plain, 0);
}

std::string Type::ToString() const {
  if (kind_ == kDecimal) return fmt::format("decimal({},{})", precision_, scale_);
  if (kind_ == kList) return fmt::format("list<{}>", element_->ToString());
  return std::string(kKindNames[kind_]);
}

bool Type::operator==(const Type& other) const {
  return kind_ == other.kind_ && precision_ == other.precision_ && scale_ == other.scale_ &&
         (kind_ != kList || *element_ == *other.element_);
}

}  // namespace varve
