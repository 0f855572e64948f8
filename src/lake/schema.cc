#include "lake/schema.h"

#include <algorithm>

#include "base/binding.h"
#include "base/calendar.h"
#include "base/checksum.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/text.h"

namespace varve::lake {
namespace {

// What Hive and Spark write for a null.
constexpr std::string_view kNoValue = "__HIVE_DEFAULT_PARTITION__";
constexpr int kInt64Digits = 19;

int WholeDigits(const Type& type) {
  return type.is_integer() ? kInt64Digits : type.precision() - type.scale();
}

Type Wider(const Type& a, const Type& b) {
  if (a == b) return a;
  if (!a.is_number() || !b.is_number()) return Type::kText;
  if (a.is_integer() && b.is_integer()) return Type::kInt64;
  // Inference gives a decimal of more digits than that only to what no float would give back.
  if (a.is_float() || b.is_float())
    return std::max(a.precision(), b.precision()) < kInt64Digits ? Type::kFloat64 : Type::kText;
  const int scale = std::max(a.scale(), b.scale());
  const int digits = scale + std::max(WholeDigits(a), WholeDigits(b));
  return Type::Decimal(digits < kInt64Digits ? digits : limits::kDecimalDigits, scale);
}

std::string Unescaped(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned byte = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return IsUtf8(plain) ? plain : RepairUtf8(text);
}

bool IsDate(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-' || text[0] == '-') return false;
  const auto part = [&](size_t at, size_t size) {
    return static_cast<int>(ParseInt(text.substr(at, size)).value_or(-1));
  };
  return part(0, 4) > 0 && DaysFromCivil({part(0, 4), part(5, 2), part(8, 2)}).has_value();
}

}  // namespace

std::string Schema::Signature() const {
  std::vector<std::string> names = NamesOf(columns);
  std::ranges::sort(names);
  return Join(names, ",");
}

void Schema::Widen(const Schema& other) {
  for (Column& column : columns) {
    const auto same = std::ranges::find(other.columns, column.name, &Column::name);
    if (same == other.columns.end() || same->always_blank) continue;
    column.type = column.always_blank ? same->type : Wider(column.type, same->type);
    column.always_blank = false;
  }
}

const Schema& Schemas::Get(const std::string& source_id, const std::string& id) {
  const auto [known, is_new] = known_.try_emplace({source_id, id});
  if (!is_new || id.empty()) return known->second;
  for (const catalog::Row& row :
       catalog_.Run("SELECT content FROM resource_schemas WHERE source_id = $1 AND id = $2",
                    {source_id, id})) {
    known->second = FromJson<Schema>(Json::Parse(row.Text(0), "A schema"), "A schema");
  }
  return known->second;
}

std::string Schemas::Store(const std::string& source_id, const Schema& schema) {
  const std::string content = ToJson(schema).Dump();
  std::string id = Checksum(content);
  if (known_.try_emplace({source_id, id}, schema).second) {
    catalog_.Run("INSERT INTO resource_schemas VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                 {source_id, id, Lower(schema.Signature()), content});
  }
  return id;
}

Type Partition::type() const {
  const std::string text = value.value_or("");
  const std::optional<int64_t> number = ParseInt(text);
  if (number && std::to_string(*number) == text) return Type::kInt64;
  return IsDate(text) ? Type::kDate : Type::kText;
}

std::vector<Partition> PartitionsOf(std::string_view folder) {
  std::vector<Partition> partitions;
  if (!folder.contains('=')) return partitions;
  for (const std::string& part : Split(folder, '/')) {
    const size_t equals = part.find('=');
    if (equals == std::string::npos) continue;
    Partition partition{ColumnNameFor(Unescaped(part.substr(0, equals))),
                        Unescaped(part.substr(equals + 1))};
    if (partition.value == kNoValue || partition.value == "") partition.value.reset();
    if (!partition.column.empty()) partitions.push_back(std::move(partition));
  }
  return partitions;
}

}  // namespace varve::lake
