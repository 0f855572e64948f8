// One statement's use of a database, with a relation for each name that it reads.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/database.h"
#include "engine/parse.h"
#include "engine/relation.h"
#include "engine/select.h"
#include "engine/tree.h"

namespace varve::engine {

// All its queries share one transaction, and so one now(). Whatever fails is thrown as
// engine/faults.h explains it.
class Instance : public std::enable_shared_from_this<Instance> {
 public:
  // Makes a relation of the binding for each of `tables`. Refuses a table that has none with
  // `unknown_dataset`, and parameters as CheckParameters does.
  Instance(const Statement& statement, std::span<const std::string> tables,
           const Bindings& bindings, Parameters parameters);
  ~Instance();

  const Parameters& parameters() const { return parameters_; }
  const Relations& relations() const { return relations_; }
  void Define(const std::string& name, Relation relation);

  // Each takes a tree that the guard has passed, or that the engine wrote. An Answer keeps its
  // instance alive, and ends when the instance runs anything else.
  std::unique_ptr<Answer> Stream(Query query);

  // Runs the query into a temporary table with this private name, so that it can be read again
  // with the same rows. Gives a relation that shows all its columns.
  Relation Keep(const std::string& name, Query query);

 private:
  class Rows;

  // Each binding is made a relation once, however many views read it.
  const Relation& RelationOf(const std::string& key, const Bindings& bindings, Relations& made);
  Relation AnswerOf(const Binding& binding, const Bindings& bindings, Relations& made);

  duckdb::unique_ptr<duckdb::SelectStatement> Resolved(Query query);

  Parameters parameters_;
  Relations relations_;
  FaultContext context_;
  std::optional<Database> database_;
};

}  // namespace varve::engine
