// Changing rows with one SQL statement, under every rule that a load keeps.
#pragma once

#include <map>
#include <string>

#include "datasets/write/writer.h"
#include "query/resolvers.h"

namespace varve::datasets {

struct EditRequest {
  query::Statement statement;
  WriteOptions writing;

  void Fields(this auto& self, auto&& field) {
    self.statement.Fields(field);
    self.writing.Fields(field);
  }
};

// An edit corrects data and does not refresh it, so the dataset keeps its as-of. It never changes
// a column's type, guessed or not. With a key, a row whose key changes counts as one removed and
// one added.
Outcome Edit(const Session& session, const query::Resolvers& resolvers, const EditRequest& request);

}  // namespace varve::datasets
