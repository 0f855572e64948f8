#include "engine/instance.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <duckdb/main/client_context.hpp>
#include <duckdb/main/connection.hpp>
#include <duckdb/main/database.hpp>
#include <duckdb/main/prepared_statement.hpp>
#include <duckdb/parser/parsed_data/create_table_info.hpp>
#include <duckdb/parser/statement/create_statement.hpp>
#include <duckdb/parser/statement/select_statement.hpp>
#include <ranges>

#include "base/names.h"
#include "base/text.h"
#include "engine/bucket_files.h"
#include "engine/deleted_rows.h"
#include "engine/guard.h"
#include "engine/parameters.h"
#include "engine/resolve.h"
#include "engine/restriction.h"
#include "engine/result_column.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

using Chunk = duckdb::unique_ptr<duckdb::DataChunk>;

// A batch ends once it has reached either.
constexpr size_t kBatchRows = 32'768;
constexpr size_t kBatchBytes = size_t{64} << 20U;

template <class Result>
Result Succeeded(Result result) {
  if (result->HasError()) result->GetErrorObject().Throw();
  return result;
}

// Runs `work`, and turns whatever DuckDB throws into an Error.
template <class Work>
auto Explained(const FaultContext& context, Work work) {
  try {
    return work();
  } catch (const Error&) {
    throw;
  } catch (const std::exception& exception) {
    throw Explain(FaultOf(duckdb::ErrorData(exception)), context);
  }
}

bool AddsFunctions(const Binding& binding) {
  return binding.restriction || !binding.deleted_rows.empty();
}

}  // namespace

class Instance::Rows : public Answer {
 public:
  Rows(std::shared_ptr<Instance> instance, duckdb::unique_ptr<duckdb::QueryResult> result)
      : instance_(std::move(instance)), result_(std::move(result)) {
    if (std::ranges::any_of(result_->types, HoldsWideIntegers)) ReadAhead();
    UniqueNames names;
    for (size_t i = 0; i < result_->types.size(); ++i) {
      const bool wide = std::ranges::any_of(
          ahead_, [&](const Chunk& chunk) { return !FitsInt64(chunk->data[i], chunk->size()); });
      const std::string name = names.Claim(WithoutPrivateMarks(result_->names[i]));
      builders_.emplace_back(name, result_->types[i], wide);
      columns_.push_back({.name = name, .type = builders_.back().type()});
    }
  }

  const Columns& columns() const override { return columns_; }

  Batch Next() override {
    return Explained(instance_->context_, [this] { return NextBatch(); });
  }

 private:
  void ReadAhead() {
    for (size_t rows = 0; rows < kBatchRows; rows += ahead_.back()->size()) {
      Chunk chunk = Fetch();
      if (!chunk) return;
      ahead_.push_back(std::move(chunk));
    }
  }

  Chunk Fetch() {
    if (ended_) return nullptr;
    Chunk chunk = result_->Fetch();
    if (result_->HasError()) result_->GetErrorObject().Throw();
    ended_ = !chunk || chunk->size() == 0;
    return ended_ ? nullptr : std::move(chunk);
  }

  Chunk NextChunk() {
    if (ahead_.empty()) return Fetch();
    Chunk chunk = std::move(ahead_.front());
    ahead_.pop_front();
    return chunk;
  }

  Batch NextBatch() {
    size_t rows = 0;
    for (size_t bytes = 0; rows < kBatchRows && bytes < kBatchBytes;) {
      const Chunk chunk = NextChunk();
      if (!chunk) break;
      for (size_t i = 0; i < builders_.size(); ++i) {
        bytes += builders_[i].Append(*instance_->database_->connection().context, chunk->data[i],
                                     chunk->size());
      }
      rows += chunk->size();
    }
    if (rows == 0) return nullptr;
    std::vector<Array> arrays;
    arrays.reserve(builders_.size());
    for (ResultColumn& builder : builders_) arrays.push_back(builder.Finish());
    return MakeBatch(columns_, std::move(arrays), static_cast<int64_t>(rows));
  }

  std::shared_ptr<Instance> instance_;
  duckdb::unique_ptr<duckdb::QueryResult> result_;
  std::deque<Chunk> ahead_;
  bool ended_ = false;
  std::vector<ResultColumn> builders_;
  Columns columns_;
};

Instance::Instance(const Statement& statement, std::span<const std::string> tables,
                   const Bindings& bindings, Parameters parameters)
    : parameters_(std::move(parameters)), context_{.sql = statement.sql} {
  CheckParameters(statement.parameters, parameters_);
  for (const std::string& table : tables) {
    if (!bindings.contains(table)) {
      throw Refusal("unknown_dataset", fmt::format("There is no dataset {}.", Shorten(table)),
                    "`varve list` names the datasets.");
    }
  }
  std::vector<std::string> paths;
  for (const auto& [key, binding] : bindings) {
    for (const std::string& path : binding.parquet_paths) context_.table_of_path.emplace(path, key);
    paths.insert(paths.end(), binding.parquet_paths.begin(), binding.parquet_paths.end());
  }
  Explained(context_, [&] {
    database_.emplace(paths);
    context_.spill_folder = database_->spill_folder();
    if (std::ranges::any_of(bindings | std::views::values, AddsFunctions)) database_->NeverReuse();
    SetBucketFiles(*database_->connection().context->db->config.file_system, bindings);
    AddScanFunctions(*database_->connection().context->db, bindings);
    Relations made;
    for (const std::string& table : tables) Define(table, RelationOf(table, bindings, made));
  });
}

const Relation& Instance::RelationOf(const std::string& key, const Bindings& bindings,
                                     Relations& made) {
  if (const auto found = made.find(key); found != made.end()) return found->second;
  const Binding& binding = bindings.at(key);
  if (!binding.sql.empty()) return made[key] = AnswerOf(binding, bindings, made);
  return made[key] = binding.restriction
                         ? RestrictedScanOf(*database_->connection().context->db, key, binding)
                         : ScanOf(binding);
}

Relation Instance::AnswerOf(const Binding& binding, const Bindings& bindings, Relations& made) {
  Relations inputs;
  for (const auto& [table, key] : binding.tables) inputs[table] = RelationOf(key, bindings, made);
  const Statement statement = Parse(binding.sql);
  CheckParameters(statement.parameters, {});
  Query query = std::move(statement.tree->Cast<duckdb::SelectStatement>().node);
  Guard(statement).VisitQuery(query);
  FaultContext context = context_;
  context.sql = binding.sql;
  const auto prepared = Explained(context, [&] {
    Resolve(query, inputs, {}, context);
    return Succeeded(database_->connection().Prepare(AsStatement(query->Copy())));
  });
  Relation relation{.query = std::shared_ptr<duckdb::QueryNode>(query.release())};
  UniqueNames names;
  std::vector<std::string> places;
  for (const std::string& given : prepared->GetNames()) {
    const std::string name = names.Claim(WithoutPrivateMarks(given));
    (std::ranges::contains(binding.aside, name) ? relation.hidden : relation.shown)
        .push_back({name, places.emplace_back(QuoteName(PrivateName("column", places.size())))});
  }
  relation.from = fmt::format("{0} AS {0}({1})", QuoteName(PrivateName("answer")), Join(places));
  return relation;
}

Instance::~Instance() = default;

void Instance::Define(const std::string& name, Relation relation) {
  relations_[name] = std::move(relation);
}

duckdb::unique_ptr<duckdb::SelectStatement> Instance::Resolved(Query query) {
  Resolve(query, relations_, parameters_, context_);
  return AsStatement(std::move(query));
}

std::unique_ptr<Answer> Instance::Stream(Query query) {
  return Explained(context_, [&] {
    const auto pending =
        Succeeded(database_->connection().PendingQuery(Resolved(std::move(query)), true));
    return std::make_unique<Rows>(shared_from_this(), Succeeded(pending->Execute()));
  });
}

Relation Instance::Keep(const std::string& name, Query query) {
  return Explained(context_, [&] {
    auto table = duckdb::make_uniq<duckdb::CreateTableInfo>(TEMP_CATALOG, DEFAULT_SCHEMA, name);
    table->temporary = true;
    table->query = Resolved(std::move(query));
    auto create = duckdb::make_uniq<duckdb::CreateStatement>();
    create->info = std::move(table);
    Succeeded(database_->connection().Query(std::move(create)));

    // A table stores an untyped NULL as an integer, which would no longer mix with other types.
    Relation kept{.from = QuoteName(name)};
    const auto shape = Succeeded(database_->connection().Query("FROM " + kept.from + " LIMIT 0"));
    for (size_t i = 0; i < shape->names.size(); ++i) {
      const std::string column = QuoteName(shape->names[i]);
      const bool untyped =
          shape->types[i] == duckdb::LogicalType::INTEGER &&
          Succeeded(database_->connection().Query(fmt::format(
                        "SELECT count({}) = 0 AND count(*) > 0 FROM {}", column, kept.from)))
              ->GetValue<bool>(0, 0);
      kept.shown.push_back({shape->names[i], untyped ? "NULL" : column});
    }
    return kept;
  });
}

}  // namespace varve::engine
