#include "connectors/postgres/values.h"

#include <arrow/util/base64.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/limits.h"

namespace varve::connectors::postgres {
namespace {

// The numbers are fixed in PostgreSQL's catalog.
struct KnownType {
  uint32_t single;
  uint32_t array;
  Type::Kind kind;
};

constexpr uint32_t kMoney = 790;
constexpr uint32_t kNumeric = 1700;
constexpr uint32_t kInstant = 1184;

constexpr auto kKnownTypes = std::to_array<KnownType>({
    {16, 1000, Type::kBool},
    {17, 1001, Type::kBinary},
    {20, 1016, Type::kInt64},
    {21, 1005, Type::kInt16},
    {23, 1007, Type::kInt32},
    {25, 1009, Type::kText},
    {26, 1028, Type::kInt64},
    {114, 199, Type::kJson},
    {700, 1021, Type::kFloat32},
    {701, 1022, Type::kFloat64},
    {kMoney, 791, Type::kDecimal},
    {1042, 1014, Type::kText},
    {1043, 1015, Type::kText},
    {1082, 1182, Type::kDate},
    {1083, 1183, Type::kTime},
    {1114, 1115, Type::kTimestamp},
    {kInstant, 1185, Type::kTimestamp},
    {kNumeric, 1231, Type::kDecimal},
    {2950, 2951, Type::kText},
    {3802, 3807, Type::kJson},
});

// The scale is eleven bits with a sign, and may exceed the precision.
Type NumericType(int32_t modifier) {
  if (modifier < 4) return Type::kText;
  const int scale = (((modifier - 4) & 0x7FF) ^ 1024) - 1024;
  const int digits = std::max(((modifier - 4) >> 16) - std::min(scale, 0), scale);
  return digits > limits::kDecimalDigits ? Type::kText : Type::Decimal(digits, std::max(scale, 0));
}

std::string FromHexadecimal(std::string_view digits) {
  std::string bytes(digits.size() / 2, '\0');
  for (size_t i = 0; i < bytes.size(); ++i) {
    unsigned char byte = 0;
    std::from_chars(&digits[2 * i], &digits[2 * i] + 2, byte, 16);
    bytes[i] = static_cast<char>(byte);
  }
  return bytes;
}

// Takes one item off the front of what lies between an array's braces.
std::optional<std::string> TakeItem(std::string_view& rest) {
  std::string item;
  const bool is_quoted = rest.starts_with('"');
  size_t at = is_quoted ? 1 : 0;
  for (; at < rest.size() && rest[at] != (is_quoted ? '"' : ','); ++at) {
    if (rest[at] == '\\' && at + 1 < rest.size()) ++at;
    item += rest[at];
  }
  rest.remove_prefix(std::min(rest.size(), at + (is_quoted ? 2 : 1)));
  return !is_quoted && item == "NULL" ? std::nullopt : std::optional(std::move(item));
}

// One with several dimensions or bounds of its own is left as it is, and refused as no list.
std::string ListOf(std::string_view array, const Type& element) {
  if (!array.starts_with('{') || array.starts_with("{{") || !array.ends_with('}'))
    return std::string(array);
  std::string list = "[";
  std::string scratch;
  for (std::string_view rest = array.substr(1, array.size() - 2); !rest.empty();) {
    if (list.size() > 1) list += ',';
    const std::optional<std::string> item = TakeItem(rest);
    if (!item || element == Type::kJson) {
      list += item.value_or("null");
    } else {
      AppendJsonString(Respelled(*item, element, scratch), list);
    }
  }
  return list + "]";
}

std::string_view Unescaped(std::string_view cell, std::string& scratch) {
  constexpr std::string_view kLetters = "bfnrtv";
  scratch.clear();
  for (size_t at = 0; at < cell.size(); ++at) {
    const bool is_escape = cell[at] == '\\' && at + 1 < cell.size();
    if (is_escape) ++at;
    const size_t letter = is_escape ? kLetters.find(cell[at]) : std::string_view::npos;
    scratch += letter == std::string_view::npos ? cell[at] : "\b\f\n\r\t\v"[letter];
  }
  return scratch;
}

}  // namespace

Column ColumnFor(const Field& field) {
  Column column{.name = field.name};
  for (const KnownType& known : kKnownTypes) {
    if (field.type != known.single && field.type != known.array) continue;
    column.type = known.kind;
    if (known.single == kMoney) column.type = Type::Decimal(19, 2);
    if (known.single == kNumeric) column.type = NumericType(field.modifier);
    if (field.type == known.array) column.type = Type::List(column.type);
  }
  if (field.type == kInstant) column.zone = "UTC";
  return column;
}

bool IsOpenNumeric(const Field& field) { return field.type == kNumeric && field.modifier < 4; }

std::string_view Respelled(std::string_view value, const Type& type, std::string& scratch) {
  switch (type.kind()) {
    case Type::kBool:
      return value == "t" ? "true" : "false";
    case Type::kTimestamp:
      if (!value.ends_with("+00")) return value;
      return scratch.assign(value.substr(0, value.size() - 3)) += 'Z';
    case Type::kDecimal:
      if (!value.substr(0, 2).contains('$')) return value;
      std::erase_if(scratch.assign(value), [](char c) { return c == '$' || c == ','; });
      return scratch;
    case Type::kBinary:
      return scratch = arrow::util::base64_encode(
                 FromHexadecimal(value.substr(std::min<size_t>(2, value.size()))));
    case Type::kList:
      return scratch = ListOf(value, type.element());
    default:
      return value;
  }
}

TextRows SplitCopy(std::string_view text, const Columns& columns) {
  TextRows rows(columns.size());
  std::string unescaped;
  std::string respelled;
  const bool has_escapes = text.contains('\\');
  while (!text.empty()) {
    for (size_t i = 0; i < columns.size(); ++i) {
      std::string_view cell = text.substr(0, text.find(i + 1 < columns.size() ? '\t' : '\n'));
      text.remove_prefix(std::min(text.size(), cell.size() + 1));
      if (cell == "\\N") {
        rows.AddNull(i);
        continue;
      }
      if (has_escapes && cell.contains('\\')) cell = Unescaped(cell, unescaped);
      rows.Add(i, Respelled(cell, columns[i].type, respelled));
    }
  }
  return rows;
}

}  // namespace varve::connectors::postgres
