#include "engine/restriction.h"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <duckdb/function/scalar_function.hpp>
#include <duckdb/main/extension/extension_loader.hpp>
#include <ranges>

#include "base/text.h"
#include "engine/barrier.h"
#include "engine/faults.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

using Hmac = crypto_auth_hmacsha256_state;

const unsigned char* Bytes(const char* text) {
  return reinterpret_cast<const unsigned char*>(text);
}

duckdb::string_t HashOf(duckdb::string_t text, Hmac keyed, duckdb::Vector& owner) {
  std::array<unsigned char, crypto_auth_hmacsha256_BYTES> hash{};
  crypto_auth_hmacsha256_update(&keyed, Bytes(text.GetData()), text.GetSize());
  crypto_auth_hmacsha256_final(&keyed, hash.data());
  std::array<char, 2 * hash.size() + 1> hex{};
  return duckdb::StringVector::AddString(
      owner, sodium_bin2hex(hex.data(), hex.size(), hash.data(), hash.size()));
}

void AddHashFunction(duckdb::DatabaseInstance& database, const std::string& name,
                     std::string_view key) {
  if (key.empty()) throw PolicyUnusable();
  Invariant(sodium_init() >= 0, "libsodium starts");
  Hmac keyed;
  crypto_auth_hmacsha256_init(&keyed, Bytes(key.data()), key.size());
  const auto hash = [keyed](duckdb::DataChunk& input, duckdb::ExpressionState&,
                            duckdb::Vector& output) {
    duckdb::UnaryExecutor::Execute<duckdb::string_t, duckdb::string_t>(
        input.data[0], output, input.size(),
        [&](duckdb::string_t text) { return HashOf(text, keyed, output); });
  };
  const duckdb::LogicalType text = duckdb::LogicalType::VARCHAR;
  duckdb::ExtensionLoader(database, "varve")
      .RegisterFunction(duckdb::ScalarFunction(name, {text}, text, hash));
}

std::string Masked(const Column& column, Mask mask, const std::string& hash_function) {
  const std::string text = fmt::format("CAST({} AS VARCHAR)", ValueOf(column));
  switch (mask) {
    case Mask::kNull:
      return NullOf(column.type);
    case Mask::kPartial:
      return fmt::format(
          "CASE WHEN length({0}) >= 8 THEN '****' || right({0}, 4) "
          "WHEN {0} IS NOT NULL THEN '****' END",
          text);
    case Mask::kHash:
      return fmt::format("{}({})", QuoteName(hash_function), text);
  }
  std::unreachable();
}

}  // namespace

Relation RestrictedScanOf(duckdb::DatabaseInstance& database, const std::string& table,
                          const Binding& binding) {
  const Restriction& restriction = *binding.restriction;
  Binding kept{.columns = binding.columns,
               .parquet_paths = binding.parquet_paths,
               .file_bytes = binding.file_bytes,
               .deleted_rows = binding.deleted_rows};
  for (const std::string& name : restriction.hidden) {
    std::erase_if(kept.columns, [&](const Column& c) { return EqualIgnoringCase(c.name, name); });
  }

  // Where every row is seen, DuckDB may rearrange freely: the asker's SQL has only masked values
  // to work on, wherever it runs. But read_parquet needs a column.
  const bool is_plain = restriction.filters.empty() && !kept.columns.empty();
  Relation relation{.from = is_plain ? StoredRows(kept)
                                     : FilteredRows(database, table, binding, kept.columns)};

  const std::string hash_function = PrivateName("hash_of_" + table);
  if (std::ranges::contains(restriction.masks | std::views::values, Mask::kHash)) {
    AddHashFunction(database, hash_function, restriction.hash_key);
  }
  for (const Column& column : kept.columns) {
    const auto mask = std::ranges::find_if(restriction.masks, [&](const auto& entry) {
      return EqualIgnoringCase(entry.first, column.name);
    });
    relation.Add(column.name, mask == restriction.masks.end()
                                  ? ValueOf(column)
                                  : Masked(column, mask->second, hash_function));
  }
  // A subquery needs a column too, for its rows to be counted.
  if (relation.shown.empty()) relation.hidden.push_back({RowColumn(), "0"});
  return relation;
}

}  // namespace varve::engine
