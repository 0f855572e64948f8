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
#include "engine/runner.h"
#include "query/reading.h"

namespace varve::query {

// What a statement's names mean, besides what they are called.
struct Scope {
  std::optional<std::string> dataset;
  std::map<std::string, std::string> at;
};

enum class Engine { kEmbedded, kTrino };
constexpr auto Spellings(Engine) { return Spelled("embedded", "trino"); }

struct Statement {
  std::string sql;
  Scope scope;
  std::vector<std::string> parameters;
  std::optional<Engine> engine;

  // NAME=VALUE binds $NAME. Any other text binds the next of ? or $1, $2 and so on.
  varve::engine::Parameters Parameters() const;

  void Fields(this auto& self, auto&& field) {
    field(self.sql, {"sql", "The statement.", kPositional | kNeeded | kPrivate});
    field(self.scope.dataset, {"dataset", "The dataset that `dataset` stands for.", 0, "NAME"});
    field(self.scope.at,
          {"at", "Read a dataset at a version, a version's name or a moment.", 0, "NAME=VERSION"});
    field(self.parameters, {"param", "A value for $NAME; without NAME=, for the next ? or $1.",
                            kPrivate, "NAME=VALUE"});
    field(self.engine,
          {"engine", "Where it runs, and in whose SQL; by default embedded.", kSparse});
  }
};

// A structure that a dataset is taken to have, to find out what that would break.
struct Supposition {
  std::string dataset_id;
  Json structure;
};

struct Asking {
  const access::Principal& asker;
  engine::Runner* runner = &engine::InProcess();
  engine::Watch watch;
  bool rebuilds = true;  // Whether a derived dataset that is behind is first brought up to date.
  std::optional<Supposition> supposing;
};

// One dataset that a statement reads, itself or through views and relationships.
struct Read {
  catalog::Entry entry;
  Instant committed_at;  // Of the commit that is read.
  Reading reading;
  std::vector<std::string> columns;
  bool pinned = false;
};

// A relationship that a statement follows.
struct Followed {
  std::string dataset;
  std::string path;
  std::string to;
  std::string unmatched_sql;  // Counts the rows that it leads nowhere from; "#" stands for `table`.
  std::string table;          // A key of the bindings.
};

struct BoundNames {
  engine::Bindings bindings;
  std::map<std::string, Read> reads;             // By real name; under a pinned view, VIEW/NAME.
  std::map<std::string, catalog::Entry> passed;  // The views and the like on the way, by id.
  std::vector<Followed> followed;
  std::string definitions;  // The SQL of those views.
  std::string state_key;    // Equal whenever the bindings give the same rows.
  bool is_repeatable = true;

  std::map<std::string, Reading> Readings() const;
};

class Binder;

// How a statement names something.
struct Mention {
  catalog::Entry entry;
  std::optional<std::string> at;              // A version, a version's name or a moment.
  std::span<const std::string> dotted_names;  // The statement's, which may follow relationships.
};

// Binds one kind of named thing, and notes in the binder what that reads.
using Resolver = std::function<engine::Binding(Binder&, const Mention&)>;

class Resolvers {
 public:
  explicit Resolvers(catalog::Catalog& catalog) : catalog_(catalog) {}

  void Register(catalog::Kind kind, Resolver resolver);

  // Refuses a name that is unknown, or that the asker does not see, with a suggestion.
  catalog::Entry Find(const access::Principal& asker, const std::string& name,
                      access::Permission permission) const;

  // A statement sees one version of each dataset, except where a view is pinned. Refuses a version
  // given for something that it does not read.
  BoundNames Bind(const Asking& asking, const engine::Select& select, const Scope& scope) const;
  BoundNames Bind(const Asking& asking, std::span<const std::string> tables,
                  const Scope& scope) const;

 private:
  friend class Binder;

  catalog::Catalog& catalog_;
  std::map<catalog::Kind, Resolver> resolvers_;
};

// The name that `table` stands for.
std::string RealName(std::string_view table, const Scope& scope);

}  // namespace varve::query
