// A person's SELECT, in the SQL of the engine that is to answer it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "datasets/workspace.h"
#include "trino/select.h"

namespace varve::datasets {

class Question {
 public:
  // Refuses as that engine's Select does. It asks nothing of the engine yet.
  Question(std::string_view sql, std::optional<query::Engine> chosen);
  explicit Question(const query::Statement& statement)
      : Question(statement.sql, statement.engine) {}

  const std::vector<std::string>& tables() const;
  bool is_repeatable() const;
  bool is_for_trino() const { return std::holds_alternative<trino::Select>(select_); }

  // For Trino it follows no relationship, and refuses with `not_on_trino` whatever is no dataset.
  query::BoundNames Bind(const Workspace& workspace, const query::Asking& asking,
                         const query::Scope& scope) const;

  // The same, but perhaps without the files that the statement's conditions and parameters rule
  // out.
  query::BoundNames BindForOneRun(const Session& session, const query::Statement& statement) const;

  std::unique_ptr<engine::Answer> Run(const Session& session, const query::BoundNames& bound,
                                      const engine::Parameters& parameters = {}) const;

  // The columns of its answer, for which no row is read.
  Columns Describe(const Session& session, const query::BoundNames& bound) const;

 private:
  using Either = std::variant<engine::Select, trino::Select>;

  Either select_;
};

// Removes what queries on Trino have left behind, if there is a Trino.
void TidyTrino(const Workspace& workspace);

}  // namespace varve::datasets
