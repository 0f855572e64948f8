// What defines each thing that is built on datasets. Every one comes down to a SELECT.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/column.h"
#include "base/error.h"
#include "base/versions.h"
#include "catalog/names.h"
#include "query/resolvers.h"

namespace varve::models {

struct View {
  std::string sql;
  std::map<std::string, std::string> pins;
  std::map<std::string, Version> versions;

  void Fields(this auto& self, auto&& field) {
    field(self.sql, {"sql", "Its SELECT."});
    field(self.pins, {"pins", "If it is pinned, the time of each dataset's commit that it reads."});
    field(self.versions, {"versions", "Those datasets' versions."});
  }
};

struct Metric {
  std::string dataset;
  std::string expression;
  std::string filter;
  std::string time;
  std::string unit;
  std::string description;

  bool operator==(const Metric&) const = default;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset that it measures.", kPositional | kNeeded});
    field(self.expression,
          {"expression", "An aggregate, such as sum(amount).", kPositional | kNeeded});
    field(self.filter,
          {"filter", "An SQL condition on the rows that count.", kPrivate, "CONDITION"});
    field(self.time,
          {"time", "The column that dates a row, if the dataset has several.", 0, "COLUMN"});
    field(self.unit, {"unit", "Such as EUR.", 0, "TEXT"});
    field(self.description, {"description", "What it means.", 0, "TEXT"});
  }
};

constexpr int64_t kDefaultRowLimit = 1'000'000;

struct Derivation {
  std::string sql;
  int64_t row_limit = kDefaultRowLimit;
  std::optional<query::Engine> engine;

  void Fields(this auto& self, auto&& field) {
    field(self.sql, {"sql", "The SELECT that gives its rows.", kPositional | kNeeded | kPrivate});
    field(self.row_limit,
          {"row_limit", "A build fails past this many rows; by default 1,000,000."});
    field(self.engine,
          {"engine", "Where it is built, and in whose SQL; by default embedded.", kSparse});
  }
};

struct Entity {
  std::string dataset;
  std::vector<std::string> key;
  std::string display;
  std::vector<std::string> properties;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset,
          {"dataset", "The dataset whose rows are its instances.", kPositional | kNeeded});
    field(self.key, {"key", "Its primary key; by default the dataset's key.", kCommas, "A,B"});
    field(self.display, {"display", "The column that names an instance.", 0, "COLUMN"});
    field(self.properties, {"properties", "Its other columns; by default all.", kCommas, "A,B"});
  }
};

struct Link {
  std::string from;
  std::string to;
  std::vector<std::string> from_columns;
  std::vector<std::string> to_columns;
  std::string through;

  void Fields(this auto& self, auto&& field) {
    field(self.from, {"from", "The entity that it leads from.", kPositional | kNeeded});
    field(self.to, {"to", "The entity that it leads to.", kPositional | kNeeded});
    field(self.from_columns, {"from_columns",
                              "Columns of FROM's dataset; by default its key. With --through, "
                              "that dataset's columns that hold FROM's key.",
                              kCommas, "A,B"});
    field(self.to_columns, {"to_columns", "The same for TO.", kCommas, "A,B"});
    field(self.through, {"through", "A dataset whose rows each join two instances.", 0, "NAME"});
  }
};

// It has one of these.
struct Definition {
  std::optional<View> view;
  std::optional<Metric> metric;
  std::optional<Derivation> derivation;
  std::optional<Entity> entity;
  std::optional<Link> link;

  void Fields(this auto& self, auto&& field) {
    field(self.view, {"view", "For a view."});
    field(self.metric, {"metric", "For a metric."});
    field(self.derivation, {"derivation", "For a derived dataset."});
    field(self.entity, {"entity", "For an entity."});
    field(self.link, {"link", "For a link."});
  }
};

struct Stored {
  static constexpr std::string_view kTable = "definitions";

  std::string id;
  Definition definition;
  std::string author_id;  // A derived dataset is built with this user's rights.
  Columns columns;        // Of its answer, when it was defined.
  std::string failed_on;  // The fingerprint of the inputs on which its last build failed.
  std::string failure;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.definition, {"definition"});
    field(self.author_id, {"author_id"});
    field(self.columns, {"columns"});
    field(self.failed_on, {"failed_on"});
    field(self.failure, {"failure"});
  }
};

// Nothing while its first proposal waits.
std::optional<Stored> FindDefinition(catalog::Catalog& catalog, const std::string& id);

// Refuses with `not_approved`.
Stored RequireDefinition(catalog::Catalog& catalog, const catalog::Entry& entry);

void StoreDefinition(catalog::Catalog& catalog, const Stored& stored);

}  // namespace varve::models
