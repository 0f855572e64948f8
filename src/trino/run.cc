#include "trino/run.h"

#include <fmt/format.h>

#include <ranges>

#include "base/names.h"
#include "base/text.h"
#include "engine/sql_text.h"
#include "trino/result_column.h"
#include "trino/rewrite.h"

namespace varve::trino {
namespace {

enum class Rows { kAll, kNone };

class RunningQuery final : public engine::Answer {
 public:
  RunningQuery(const Setting& setting, const Select& select, const engine::Bindings& bindings,
               const engine::Parameters& parameters, const engine::Watch& watch, Rows wanted)
      : storage_(setting.storage), sql_(select.sql()), registration_(setting) {
    Relations relations;
    for (const std::string& table : select.tables()) {
      relations[table] = RelationOf(table, bindings.at(table), registration_.NameOf(table));
      for (const Relation::Field& field : relations[table].fields) stored_.push_back(field.name);
    }
    rewritten_ = Rewrite(select, relations, parameters);
    if (wanted == Rows::kNone) {
      constexpr std::string_view kBefore = "SELECT * FROM (";
      rewritten_.text = fmt::format("{}{}) LIMIT 0", kBefore, rewritten_.text);
      rewritten_.origins.insert(rewritten_.origins.begin(), kBefore.size(), 0);
      rewritten_.origins.resize(rewritten_.text.size() + 1, rewritten_.origins.back());
    }
    RemoveLeftovers(setting);
    registration_.Register(select.tables(), bindings, watch.abandoned);
    statement_.emplace(
        setting.cluster, rewritten_.text, [this](const Json& error) { return Refuse(error); },
        watch.abandoned);
    waiting_ = statement_->NextRows();
    NameColumns(select);
  }

  const Columns& columns() const override { return columns_; }

  Batch Next() override {
    const std::span<const Json> rows =
        waiting_.empty() ? statement_->NextRows() : std::exchange(waiting_, {});
    if (rows.empty()) return nullptr;
    std::vector<Array> arrays;
    arrays.reserve(columns_.size());
    for (size_t i = 0; i < columns_.size(); ++i) {
      arrays.push_back(
          ArrayOf(rows, i, columns_[i], statement_->columns().items().at(i)["typeSignature"]));
    }
    return MakeBatch(columns_, std::move(arrays), std::ssize(rows));
  }

 private:
  // Trino spells a column as the statement does, and the embedded engine as the dataset does.
  void NameColumns(const Select& select) {
    std::map<std::string, std::string> spellings;
    for (const std::string& name : stored_) spellings.emplace(Lower(name), name);
    for (const auto& [token, next] : select.tokens() | std::views::pairwise) {
      if (token.Is("as")) spellings.erase(next.text);
    }
    UniqueNames names;
    for (const Json& column : statement_->columns().items()) {
      std::string name = column["name"].text();
      const auto spelling = spellings.find(Lower(name));
      if (spelling != spellings.end() && !std::ranges::contains(stored_, name))
        name = spelling->second;
      columns_.push_back({.name = names.Claim(name), .type = TypeOf(column["typeSignature"])});
    }
    if (columns_.empty()) throw Failure("its answer has no columns.");
  }

  Error Refuse(const Json& error) const {
    const std::string words = WordsOf(error, storage_);
    const std::string& name = error["errorName"].text();
    const std::string& type = error["errorType"].text();
    if (type == "INSUFFICIENT_RESOURCES" && name.starts_with("EXCEEDED_")) {
      return Refusal(name.contains("MEMORY") ? "query_too_large" : "query_timeout",
                     fmt::format("Trino stopped the query: {}.", words),
                     "Narrow it, or ask the operator to raise Trino's limit.");
    }
    if (type != "USER_ERROR") return Failure(words + ".");
    const Json& place = error["errorLocation"];
    if (place.is_null()) {
      return Refusal("query_failed", fmt::format("The query failed on Trino: {}.", words),
                     "Trino's try(...) gives null for a value that cannot be computed.");
    }
    const std::string where = engine::Where(
        sql_, rewritten_.OriginOf(place["lineNumber"].AsInt(), place["columnNumber"].AsInt()));
    const std::string message = fmt::format("Trino refused the query{}: {}.", where, words);
    if (name != "COLUMN_NOT_FOUND")
      return Refusal("bad_sql", message, "With --engine trino, write Trino's SQL.");
    const std::vector<std::string> quoted = Split(words, '\'');
    const std::string column = quoted.size() > 1 ? quoted[1] : "";
    return Refusal(
        "unknown_column", message,
        Suggestion(column, stored_) +
            (column.contains('.') ? "Relationships are not followed on Trino: write the join."
                                  : "`varve show` lists a dataset's columns."));
  }

  const storage::Storage& storage_;
  const std::string sql_;
  std::vector<std::string> stored_;  // The names of the columns that the asker has.
  Rewritten rewritten_;
  Registration registration_;  // Outlasts the statement.
  std::optional<Statement> statement_;
  std::span<const Json> waiting_;
  Columns columns_;
};

}  // namespace

std::unique_ptr<engine::Answer> Run(const Setting& setting, const Select& select,
                                    const engine::Bindings& bindings,
                                    const engine::Parameters& parameters,
                                    const engine::Watch& watch) {
  return std::make_unique<RunningQuery>(setting, select, bindings, parameters, watch, Rows::kAll);
}

Columns Describe(const Setting& setting, const Select& select, engine::Bindings bindings,
                 const engine::Watch& watch) {
  for (engine::Binding& binding : bindings | std::views::values) {
    binding.parquet_paths.clear();
    binding.deleted_rows.clear();
  }
  return RunningQuery(setting, select, bindings, {}, watch, Rows::kNone).columns();
}

}  // namespace varve::trino
