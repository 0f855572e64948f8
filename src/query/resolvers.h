// From the names in SQL to what this asker reads under each.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "access/principal.h"
#include "catalog/names.h"
#include "engine/select.h"
#include "query/reading.h"

namespace varve::query {

struct Resolved {
  engine::Binding binding;
  Reading reading;
  std::string state_key;  // Equal whenever the binding gives the same rows.
};

// Binds one kind of named thing, at the version, version name or moment in `at`, or as it is now.
using Resolver = std::function<Resolved(const access::Principal&, const catalog::Entry&,
                                        const std::optional<std::string>& at)>;

// What a statement's names mean, besides what they are called.
struct Scope {
  std::optional<std::string> dataset;
  std::map<std::string, std::string> at;
};

struct Statement {
  std::string sql;
  Scope scope;
  std::vector<std::string> parameters;

  // NAME=VALUE binds $NAME. Any other text binds the next of ? or $1, $2 and so on.
  engine::Parameters Parameters() const;

  void Fields(this auto& self, auto&& field) {
    field(self.sql, {"sql", "The statement.", kPositional | kNeeded | kPrivate});
    field(self.scope.dataset, {"dataset", "The dataset that `dataset` stands for.", 0, "NAME"});
    field(self.scope.at,
          {"at", "Read a dataset at a version, a version's name or a moment.", 0, "NAME=VERSION"});
    field(self.parameters, {"param", "A value for $NAME; without NAME=, for the next ? or $1.",
                            kPrivate, "NAME=VALUE"});
  }
};

struct BoundNames {
  engine::Bindings bindings;
  std::map<std::string, Reading> readings;  // By real name.
  std::string state_key;
};

class Resolvers {
 public:
  explicit Resolvers(catalog::Catalog& catalog) : catalog_(catalog) {}

  void Register(catalog::Kind kind, Resolver resolver);

  // Refuses a name that is unknown, or that the asker does not see, with a suggestion.
  catalog::Entry Find(const access::Principal& asker, const std::string& name,
                      access::Permission permission) const;

  // Each thing is resolved once, so a statement sees one version of it. Refuses a version
  // given for something that the statement does not read.
  BoundNames Bind(const access::Principal& asker, std::span<const std::string> tables,
                  const Scope& scope) const;

 private:
  catalog::Catalog& catalog_;
  std::map<catalog::Kind, Resolver> resolvers_;
};

// The name that `table` stands for.
std::string RealName(std::string_view table, const Scope& scope);

}  // namespace varve::query
