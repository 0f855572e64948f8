#include "engine/result_json.h"

#include <algorithm>
#include <cmath>
#include <duckdb/common/types/blob.hpp>
#include <duckdb/common/types/value.hpp>

#include "base/calendar.h"
#include "base/json.h"

namespace varve::engine {
namespace {

using duckdb::LogicalTypeId;
using duckdb::Value;

// A value that JSON has no kind for.
std::string TextOf(const Value& value) {
  std::string text;
  switch (value.type().id()) {
    case LogicalTypeId::BLOB:
      return duckdb::Blob::ToBase64(duckdb::string_t(duckdb::StringValue::Get(value)));
    case LogicalTypeId::DATE:
      if (!Value::IsFinite(value.GetValueUnsafe<duckdb::date_t>())) break;
      AppendDate(value.GetValueUnsafe<duckdb::date_t>().days, text);
      return text;
    case LogicalTypeId::TIMESTAMP:
    case LogicalTypeId::TIMESTAMP_TZ:
      if (!Value::IsFinite(duckdb::timestamp_t(value.GetValueUnsafe<int64_t>()))) break;
      AppendTimestamp(value.GetValueUnsafe<int64_t>(), text);
      return text;
    default:
      break;
  }
  return value.ToString();
}

void AppendNumber(const Value& value, std::string& out) {
  std::string digits = value.ToString();
  if (digits.ends_with("nan")) {
    out += "\"NaN\"";
  } else if (digits.ends_with("inf")) {
    out += digits == "inf" ? "\"Infinity\"" : "\"-Infinity\"";
  } else {
    // A decimal with no room before its point is printed as ".5".
    if (const size_t at = digits.starts_with('-') ? 1 : 0; digits[at] == '.')
      digits.insert(at, "0");
    out += digits;
  }
}

template <class AppendItem>
void AppendEach(const duckdb::vector<Value>& items, std::string_view brackets, std::string& out,
                AppendItem append) {
  out += brackets[0];
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) out += ',';
    append(i, items[i]);
  }
  out += brackets[1];
}

void AppendArray(const duckdb::vector<Value>& items, std::string& out) {
  AppendEach(items, "[]", out, [&](size_t, const Value& item) { AppendValueJson(item, out); });
}

void AppendMember(std::string_view key, const Value& value, std::string& out) {
  AppendJsonString(key, out);
  out += ':';
  AppendValueJson(value, out);
}

}  // namespace

void AppendValueJson(const Value& value, std::string& out) {
  const duckdb::LogicalType& type = value.type();
  if (value.IsNull()) {
    out += "null";
  } else if (type.IsJSONType()) {
    AppendStrictJson(duckdb::StringValue::Get(value), out);
  } else if (type.id() == LogicalTypeId::BOOLEAN) {
    out += value.ToString();
  } else if (type.IsNumeric()) {
    AppendNumber(value, out);
  } else if (type.id() == LogicalTypeId::LIST) {
    AppendArray(duckdb::ListValue::GetChildren(value), out);
  } else if (type.id() == LogicalTypeId::ARRAY) {
    AppendArray(duckdb::ArrayValue::GetChildren(value), out);
  } else if (type.id() == LogicalTypeId::UNION) {
    AppendValueJson(duckdb::UnionValue::GetValue(value), out);
  } else if (type.id() == LogicalTypeId::MAP) {
    AppendEach(duckdb::MapValue::GetChildren(value), "{}", out, [&](size_t, const Value& entry) {
      const auto& pair = duckdb::StructValue::GetChildren(entry);
      AppendMember(TextOf(pair[0]), pair[1], out);
    });
  } else if (type.id() != LogicalTypeId::STRUCT) {
    AppendJsonString(TextOf(value), out);
  } else if (duckdb::StructType::IsUnnamed(type)) {
    AppendArray(duckdb::StructValue::GetChildren(value), out);
  } else {
    AppendEach(duckdb::StructValue::GetChildren(value), "{}", out,
               [&](size_t i, const Value& item) {
                 AppendMember(duckdb::StructType::GetChildName(type, i), item, out);
               });
  }
}

void AppendStrictJson(std::string_view json, std::string& out) {
  constexpr std::string_view kSpace = " \t\r\n";
  for (size_t at = 0, end = 0; at < json.size(); at = end) {
    const char first = json[at];
    end = at + 1;
    if (first == '"') {
      while (end < json.size() && json[end] != '"') end += json[end] == '\\' ? 2 : 1;
      out += json.substr(at, ++end - at);
    } else if (first == ',') {
      const size_t next = json.find_first_not_of(kSpace, end);
      if (next < json.size() && json[next] != ']' && json[next] != '}') out += ',';
    } else if (std::string_view("[]{}: \t").contains(first)) {
      out += first;
    } else if (!kSpace.contains(first)) {
      end = std::min(json.find_first_of(",]} \t\r\n", at), json.size());
      const std::string_view word = json.substr(at, end - at);
      if (word.find_first_of("iI") != std::string_view::npos) {
        out += first == '-' ? "\"-Infinity\"" : "\"Infinity\"";
      } else {
        out += word.ends_with('n') || word.ends_with('N') ? "\"NaN\"" : word;
      }
    }
  }
}

}  // namespace varve::engine
