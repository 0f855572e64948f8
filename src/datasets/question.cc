#include "datasets/question.h"

#include <fmt/format.h>

#include "query/binder.h"
#include "trino/run.h"

namespace varve::datasets {
namespace {

trino::Setting TrinoOf(const Workspace& workspace) {
  return {trino::Require(workspace.trino), workspace.storage, workspace.clock, workspace.random};
}

}  // namespace

Question::Question(std::string_view sql, std::optional<query::Engine> chosen)
    : select_(chosen == query::Engine::kTrino ? Either(trino::Select(sql))
                                              : Either(engine::Select(sql))) {}

const std::vector<std::string>& Question::tables() const {
  return std::visit([](const auto& select) -> const auto& { return select.tables(); }, select_);
}

bool Question::is_repeatable() const {
  return std::visit([](const auto& select) { return select.is_repeatable(); }, select_);
}

query::BoundNames Question::Bind(const Workspace& workspace, const query::Asking& asking,
                                 const query::Scope& scope) const {
  const query::Resolvers& resolvers = *workspace.resolvers;
  if (!is_for_trino()) return resolvers.Bind(asking, std::get<engine::Select>(select_), scope);
  for (const std::string& table : tables()) {
    const std::string name = query::RealName(table, scope);
    const catalog::Entry entry =
        resolvers.Find(asking.asker, name.substr(0, name.find('/')), access::Permission::kRead);
    if (entry.kind == catalog::Kind::kDataset) continue;
    throw Refusal(
        "not_on_trino",
        fmt::format("Trino reads only datasets, and not the {} {}.", NounFor(entry), entry.name),
        "Leave out --engine, or first make a dataset of it with `varve derive` or `varve save`.");
  }
  return resolvers.Bind(asking, tables(), scope);
}

query::BoundNames Question::BindForOneRun(const Session& session,
                                          const query::Statement& statement) const {
  const query::Asking asking = session.Asking();
  const auto* select = std::get_if<engine::Select>(&select_);
  if (select == nullptr) return Bind(session.workspace, asking, statement.scope);
  return query::Binder(*session.workspace.resolvers, asking, statement.scope,
                       engine::LookupsOf(*select, statement.Parameters()))
      .Run(select->tables(), select->dotted_names());
}

std::unique_ptr<engine::Answer> Question::Run(const Session& session,
                                              const query::BoundNames& bound,
                                              const engine::Parameters& parameters) const {
  if (const auto* select = std::get_if<trino::Select>(&select_)) {
    return trino::Run(TrinoOf(session.workspace), *select, bound.bindings, parameters,
                      session.watch);
  }
  return session.runner->Run(std::get<engine::Select>(select_), bound.bindings, parameters,
                             session.watch);
}

Columns Question::Describe(const Session& session, const query::BoundNames& bound) const {
  if (const auto* select = std::get_if<trino::Select>(&select_))
    return trino::Describe(TrinoOf(session.workspace), *select, bound.bindings, session.watch);
  engine::Binding whole{.sql = std::get<engine::Select>(select_).sql()};
  engine::Bindings bindings = bound.bindings;
  for (auto& [key, binding] : bindings) binding.parquet_paths.clear();
  for (const std::string& table : tables()) whole.tables[table] = table;
  bindings["#"] = std::move(whole);
  return session.runner->Run(engine::Select("FROM \"#\" LIMIT 0"), bindings, {}, session.watch)
      ->columns();
}

void TidyTrino(const Workspace& workspace) {
  if (workspace.trino != nullptr) trino::RemoveLeftovers(TrinoOf(workspace));
}

}  // namespace varve::datasets
