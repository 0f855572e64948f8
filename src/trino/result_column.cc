#include "trino/result_column.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/builder_time.h>
#include <arrow/util/base64.h>
#include <arrow/util/decimal.h>
#include <fmt/format.h>

#include <charconv>
#include <map>

#include "base/calendar.h"
#include "base/error.h"
#include "base/text.h"

namespace varve::trino {
namespace {

constexpr size_t kMicrosecondDigits = 6;

const Json& Argument(const Json& signature, size_t number) {
  return signature["arguments"].items().at(number)["value"];
}

// Trino spells a value that is nested in another as it would a column's.
Json Nested(const Json& value, const Json& signature) {
  const std::string& raw = signature["rawType"].text();
  if (value.is_null()) return value;
  if (raw == "json") return Json::Parse(value.text(), "It");
  if (raw == "decimal") return Json::Number(value.text());
  if (raw == "array") {
    Json list = Json::Array();
    for (const Json& item : value.items()) list.Append(Nested(item, Argument(signature, 0)));
    return list;
  }
  if (raw != "map" && raw != "row") return value;
  std::vector<Json::Member> members;
  members.reserve(value.members().size() + value.items().size());
  for (const auto& [key, member] : value.members())
    members.emplace_back(key, Nested(member, Argument(signature, 1)));
  for (const Json& item : value.items()) {
    const Json& field = Argument(signature, members.size());
    const std::string& name = field["fieldName"]["name"].text();
    members.emplace_back(name.empty() ? std::to_string(members.size() + 1) : name,
                         Nested(item, field["typeSignature"]));
  }
  return Json::Object(std::move(members));
}

class Converter {
 public:
  explicit Converter(const std::string& column) : column_(column) {}

  void Append(const Json& value, const Type& type, const Json& signature,
              arrow::ArrayBuilder& builder) const {
    if (value.is_null()) return Check(builder.AppendNull());
    const std::string& text = value.text();
    switch (type.kind()) {
      case Type::kText:
        return To<arrow::StringBuilder>(builder,
                                        value.kind() >= Json::Kind::kArray ? value.Dump() : text);
      case Type::kJson:
        return To<arrow::StringBuilder>(builder, JsonText(value, signature));
      case Type::kBinary:
        return To<arrow::BinaryBuilder>(builder, arrow::util::base64_decode(text));
      case Type::kBool:
        return To<arrow::BooleanBuilder>(builder, value.AsBool());
      case Type::kInt16:
        return To<arrow::Int16Builder>(builder, Number<int16_t>(text));
      case Type::kInt32:
        return To<arrow::Int32Builder>(builder, Number<int32_t>(text));
      case Type::kInt64:
        return To<arrow::Int64Builder>(builder, Number<int64_t>(text));
      case Type::kFloat32:
        return To<arrow::FloatBuilder>(builder, Number<float>(text));
      case Type::kFloat64:
        return To<arrow::DoubleBuilder>(builder, Number<double>(text));
      case Type::kDecimal:
        return To<arrow::Decimal128Builder>(builder, Decimal(text, type));
      case Type::kDate:
        return To<arrow::Date32Builder>(builder, Days(text));
      case Type::kTime:
        return To<arrow::Time64Builder>(builder, TimeOfDay(text));
      case Type::kTimestamp:
        return To<arrow::TimestampBuilder>(builder, Moment(text));
      case Type::kList: {
        auto& list = static_cast<arrow::ListBuilder&>(builder);
        Check(list.Append());
        for (const Json& item : value.items())
          Append(item, type.element(), Argument(signature, 0), *list.value_builder());
      }
    }
  }

 private:
  template <class Builder, class Value>
  static void To(arrow::ArrayBuilder& builder, const Value& value) {
    Check(static_cast<Builder&>(builder).Append(value));
  }

  Error Unfit(std::string_view text, std::string_view why = "cannot be read",
              std::string hint = "Cast it to varchar.") const {
    return Refusal(
        "query_failed",
        fmt::format("The value \"{}\" in the column {} {}.", Shorten(text), Shorten(column_), why),
        std::move(hint));
  }

  // It also reads "NaN" and "-Infinity".
  template <class T>
  T Number(std::string_view text) const {
    T number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end()) throw Unfit(text);
    return number;
  }

  arrow::Decimal128 Decimal(std::string_view text, const Type& type) const {
    arrow::Decimal128 unscaled;
    int32_t precision = 0;
    int32_t scale = 0;
    if (!arrow::Decimal128::FromString(text, &unscaled, &precision, &scale).ok() ||
        scale != type.scale())
      throw Unfit(text);
    return unscaled;
  }

  // "2024-03-09", "-0044-03-15" or "+12345-01-01".
  int32_t Days(std::string_view text) const {
    if (text.starts_with('+')) text.remove_prefix(1);
    const size_t dash = text.find('-', 1);
    if (dash == std::string_view::npos || text.size() != dash + 6) throw Unfit(text);
    const std::optional<int32_t> days =
        DaysFromCivil({Number<int>(text.substr(0, dash)), Number<int>(text.substr(dash + 1, 2)),
                       Number<int>(text.substr(dash + 4))});
    if (!days) throw Unfit(text);
    return *days;
  }

  // "08:00", then perhaps seconds and up to twelve more digits.
  int64_t TimeOfDay(std::string_view text) const {
    if (text.size() < 5) throw Unfit(text);
    std::string fraction(text.size() > 9 ? text.substr(9) : "");
    if (fraction.find_first_not_of('0', kMicrosecondDigits) != std::string::npos) {
      throw Unfit(text, "is finer than a microsecond",
                  "Cast it to timestamp(6) or time(6), which rounds, or to varchar.");
    }
    fraction.resize(kMicrosecondDigits, '0');
    const int64_t minutes =
        Number<int64_t>(text.substr(0, 2)) * 60 + Number<int64_t>(text.substr(3, 2));
    const int64_t seconds = text.size() > 6 ? Number<int64_t>(text.substr(6, 2)) : 0;
    return (minutes * 60 + seconds) * kMicrosPerSecond + Number<int64_t>(fraction);
  }

  // A date, a time and perhaps a zone.
  int64_t Moment(std::string_view text) const {
    const std::vector<std::string> parts = Split(text, ' ');
    if (parts.size() < 2) throw Unfit(text);
    const int64_t local = Days(parts[0]) * kMicrosPerDay + TimeOfDay(parts[1]);
    if (parts.size() == 2 || parts[2] == "UTC") return local;
    const std::string_view zone = parts[2];
    if (zone.starts_with('+')) return local - TimeOfDay(zone.substr(1));
    if (zone.starts_with('-')) return local + TimeOfDay(zone.substr(1));
    throw Unfit(text, "has a named zone, in which a time of day can come twice",
                "Add AT TIME ZONE 'UTC' for the instant, or cast it to timestamp(6) for the time "
                "on the clock.");
  }

  std::string JsonText(const Json& value, const Json& signature) const {
    try {
      const Json nested = Nested(value, signature);
      const bool keeps_spelling =
          value.kind() == Json::Kind::kString && !value.text().contains('\n');
      return keeps_spelling ? value.text() : nested.Dump();
    } catch (const Error&) {
      throw Unfit(value.text(), "is not JSON", "Use json_extract, or json_format for its text.");
    }
  }

  const std::string& column_;
};

}  // namespace

Type TypeOf(const Json& signature) {
  static const std::map<std::string, Type::Kind> plain = {
      {"boolean", Type::kBool},
      {"tinyint", Type::kInt16},
      {"smallint", Type::kInt16},
      {"integer", Type::kInt32},
      {"unknown", Type::kInt32},
      {"bigint", Type::kInt64},
      {"real", Type::kFloat32},
      {"double", Type::kFloat64},
      {"date", Type::kDate},
      {"time", Type::kTime},
      {"timestamp", Type::kTimestamp},
      {"timestamp with time zone", Type::kTimestamp},
      {"varbinary", Type::kBinary},
      {"json", Type::kJson},
      {"map", Type::kJson},
      {"row", Type::kJson}};
  const std::string& raw = signature["rawType"].text();
  if (raw == "array") return Type::List(TypeOf(Argument(signature, 0)));
  if (raw == "decimal") {
    return Type::Decimal(static_cast<int>(Argument(signature, 0).AsInt()),
                         static_cast<int>(Argument(signature, 1).AsInt()));
  }
  const auto found = plain.find(raw);
  return found == plain.end() ? Type::kText : found->second;
}

Array ArrayOf(std::span<const Json> rows, size_t position, const Column& column,
              const Json& signature) {
  const auto builder = Check(arrow::MakeBuilder(ArrowType(column.type)));
  Check(builder->Reserve(std::ssize(rows)));
  const Converter converter(column.name);
  for (const Json& row : rows)
    converter.Append(row.items().at(position), column.type, signature, *builder);
  return Check(builder->Finish());
}

}  // namespace varve::trino
