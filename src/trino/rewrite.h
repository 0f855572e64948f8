// From the asker's SELECT to the text that Trino is sent, which can read only what is bound for it.
//
// Trino itself does the confining. Its session has no catalog and no schema, so it finds a table
// only by a name of three parts, and no such name of the asker's is passed on, wherever it stands.
// Each dataset's name gives way to a subquery, through which no hidden column such as "$path"
// shows. The text is written from the tokens, so that it holds nothing that was not looked at.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/select.h"
#include "trino/select.h"

namespace varve::trino {

// The default of Trino's query.max-length.
constexpr size_t kMostRewrittenBytes = 1'000'000;

// A dataset as the asker reads it.
struct Relation {
  struct Field {
    std::string name;
    std::string sql;
  };

  std::vector<Field> fields;
  std::string from;
};

using Relations = std::map<std::string, Relation>;

// The binding's columns, with their own types, from the Trino table `from`. Hidden columns and the
// masks `null` and, on text, `partial` are kept. Any other policy is refused with `not_on_trino`.
Relation RelationOf(const std::string& name, const engine::Binding& binding, std::string from);

struct Rewritten {
  std::string text;
  std::vector<uint32_t> origins;  // For each byte and the end, the asker's byte that it is for.

  // The asker's byte, for a place in the text as Trino counts it.
  std::optional<size_t> OriginOf(int64_t line, int64_t column) const;
};

// Needs a relation for each of the SELECT's tables. A parameter becomes quoted text. Refuses with
// `sql_not_allowed` a name of three parts, and with `bad_parameter` a missing or unused parameter.
Rewritten Rewrite(const Select& select, const Relations& relations,
                  const engine::Parameters& parameters);

}  // namespace varve::trino
