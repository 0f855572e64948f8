// The operations that ask a metric, browse the ontology, or keep a query's answer.
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "access/rights.h"
#include "base/limits.h"
#include "base/range.h"
#include "base/text.h"
#include "datasets/load.h"
#include "datasets/question.h"
#include "engine/sql_text.h"
#include "formats/writer.h"
#include "models/statements.h"
#include "operations/asking.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

using engine::QuoteName;
using models::QuotedList;

models::Definition DefinitionOf(const Context& context, const std::string& name,
                                catalog::Kind kind) {
  const catalog::Entry entry = EntryNamed(context, name);
  RequireKind(entry, kind);
  return models::RequireDefinition(context.catalog(), entry).definition;
}

struct MetricRequest {
  std::string name;
  models::Breakdown breakdown;
  std::vector<std::string> parameters;
  std::map<std::string, std::string> at;
  Rendering rendering;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The metric.", kPositional | kNeeded});
    self.breakdown.Fields(field);
    field(self.parameters,
          {"param", "A value for $NAME in that condition.", kPrivate, "NAME=VALUE"});
    field(self.at,
          {"at", "Read a dataset at a version, a version's name or a moment.", 0, "NAME=VERSION"});
    self.rendering.Fields(field);
  }
};

struct MetricAnswer {
  std::string metric;
  std::string unit;
  QueryAnswer answer;

  void Fields(this auto& self, auto&& field) {
    field(self.metric, {"metric", "The metric, whose values are the last column."});
    field(self.unit, {"unit", "Their unit."});
    self.answer.Fields(field);
  }
};

MetricAnswer AskMetric(const Context& context, const MetricRequest& request) {
  const models::Metric metric = *DefinitionOf(context, request.name, catalog::Kind::kMetric).metric;
  try {
    const query::Statement statement{SqlOf(request.name, metric, request.breakdown),
                                     {metric.dataset, request.at},
                                     request.parameters};
    return {request.name, metric.unit, Ask(context, statement, request.rendering)};
  } catch (const Error& error) {
    throw models::WithoutPlace(error);
  }
}

struct Window {
  int64_t limit = 25;
  int64_t offset = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.limit, {"limit", "How many instances; by default 25."});
    field(self.offset, {"offset", "How many to pass over first."});
  }
};

struct Instances {
  std::string entity;
  std::vector<std::string> key;
  std::string display;
  QueryAnswer answer;

  void Fields(this auto& self, auto&& field) {
    field(self.entity, {"entity", "The entity that they are of."});
    field(self.key, {"key", "The columns that identify one."});
    field(self.display, {"display", "The column that names one; empty if it is hidden."});
    self.answer.Fields(field);
  }
};

// A condition that those columns hold the key, whose values it adds to the parameters.
std::string KeyCondition(const std::vector<std::string>& columns,
                         const std::vector<std::string>& values, std::string_view prefix,
                         std::vector<std::string>& parameters) {
  if (values.size() != columns.size()) {
    throw Refusal("bad_key",
                  fmt::format("That key has {}.", Counted(std::ssize(columns), "column")),
                  "Give one value for each, in order.");
  }
  std::vector<std::string> equalities;
  for (size_t i = 0; i < columns.size(); ++i) {
    equalities.push_back(
        fmt::format("{} = $key{}", QuoteName(std::string(prefix) + columns[i]), i));
    parameters.push_back(fmt::format("key{}={}", i, values[i]));
  }
  return Join(equalities, " AND ");
}

Instances InstancesWhere(const Context& context, const std::string& name,
                         const models::Entity& entity, const std::string& condition,
                         const std::vector<std::string>& parameters, const Window& window) {
  CheckRange("--limit", window.limit, 1, limits::kPageItems);
  CheckRange("--offset", window.offset, 0, INT64_MAX / 4);
  const std::string sql =
      fmt::format("FROM {} WHERE {} ORDER BY {} LIMIT {} OFFSET {}", QuoteName(name), condition,
                  QuotedList(entity.key), window.limit + 1, window.offset);
  Instances instances{name, entity.key, entity.display,
                      Ask(context, {.sql = sql, .parameters = parameters})};
  query::Page& page = instances.answer.page;
  if (!std::ranges::contains(page.columns, entity.display, &query::Heading::name))
    instances.display.clear();
  page.truncated |= std::ssize(page.rows) > window.limit;
  page.rows.resize(std::min(std::ssize(page.rows), window.limit));
  return instances;
}

constexpr FieldInfo kKey = {"key", "A value for each column of the key.", kPositional | kPrivate};

struct InstancesRequest {
  std::string name;
  std::vector<std::string> key;
  std::string find;
  Window window;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The entity.", kPositional | kNeeded});
    field(self.key, kKey);
    field(self.find,
          {"find", "Only those whose display column holds this, in any case.", kPrivate, "TEXT"});
    self.window.Fields(field);
  }
};

Instances ListInstances(const Context& context, const InstancesRequest& request) {
  const models::Entity entity = *DefinitionOf(context, request.name, catalog::Kind::kEntity).entity;
  std::vector<std::string> parameters;
  std::string condition =
      request.key.empty() ? "true" : KeyCondition(entity.key, request.key, "", parameters);
  if (!request.find.empty()) {
    condition +=
        fmt::format(" AND contains(lower({}::TEXT), lower($find))", QuoteName(entity.display));
    parameters.push_back("find=" + request.find);
  }
  return InstancesWhere(context, request.name, entity, condition, parameters, request.window);
}

struct FollowRequest {
  std::string name;
  std::vector<std::string> key;
  bool backward = false;
  Window window;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The link.", kPositional | kNeeded});
    field(self.key, {kKey.name, kKey.help, kKey.traits | kNeeded});
    field(self.backward, {"backward", "Start from an instance of the entity that it leads to."});
    self.window.Fields(field);
  }
};

Instances FollowLink(const Context& context, const FollowRequest& request) {
  models::Link link = *DefinitionOf(context, request.name, catalog::Kind::kLink).link;
  std::string_view near = "from.";
  std::string_view far = "to.";
  if (request.backward) {
    std::swap(link.from, link.to);
    std::swap(near, far);
  }
  const models::Entity target = models::EntityNamed(context.catalog(), link.to);
  std::vector<std::string> parameters;
  std::string pairs = KeyCondition(models::EntityNamed(context.catalog(), link.from).key,
                                   request.key, near, parameters);
  for (const std::string& column : target.key) {
    pairs += fmt::format(" AND {} = {}.{}", QuoteName(std::string(far) + column),
                         QuoteName(link.to), QuoteName(column));
  }
  return InstancesWhere(context, link.to, target,
                        fmt::format("EXISTS (FROM {} WHERE {})", QuoteName(request.name), pairs),
                        parameters, request.window);
}

struct SaveRequest {
  datasets::LoadRequest load;
  query::Statement statement;

  void Fields(this auto& self, auto&& field) {
    field(self.load.name,
          {"name", "The dataset. A new one is private, unless it is given a collection.",
           kPositional | kNeeded});
    self.statement.Fields(field);
    field(self.load.mode, {"mode", "By default the dataset's mode, else append."});
    field(self.load.key, {"key", "The columns that identify a row.", kCommas, "A,B"});
    field(self.load.add_columns,
          {"add_columns", "Add a column for each of the answer's that has none."});
    field(self.load.allow_missing,
          {"allow_missing", "Leave blank the columns that the answer lacks."});
    field(self.load.collection, datasets::kCollectionField);
    self.load.writing.Fields(field);
  }
};

// The answer becomes an Arrow file, which goes the way of any load.
datasets::Outcome SaveResult(const Context& context, const SaveRequest& request) {
  const query::Statement& statement = request.statement;
  const datasets::Question question(statement);
  const query::BoundNames bound =
      question.Bind(context.workspace(), context.session.Asking(), statement.scope);
  datasets::LoadRequest load = request.load;
  if (load.collection.empty()) load.collection = datasets::kPrivately;
  datasets::EntryToWrite(context.session, load.name, load.collection);
  for (const auto& [name, read] : bound.reads)
    load.inputs.push_back({read.entry.id, read.entry.name.ToString(), read.reading.version});
  const jobs::PassingFile file(
      context.workspace().folder, context.NewId(), "the answer", [&](const ByteSink& sink) {
        const auto rows = question.Run(context.session, bound, statement.Parameters());
        const auto writer = formats::MakeWriter({formats::Format::kArrow}, rows->columns(),
                                                [&](std::string_view bytes) {
                                                  if (context.IsRemote())
                                                    context.shared.quota.Spend(bytes.size());
                                                  sink(bytes);
                                                });
        while (const Batch batch = rows->Next()) writer->Write(batch);
        writer->Finish();
      });
  datasets::Session session = context.session;
  session.gather = [&](auto) { return std::vector{file.input()}; };
  datasets::Outcome outcome = datasets::Load(session, load);
  for (const auto& [name, read] : bound.reads) {
    if (read.entry.StaysInPlace() && !read.reading.failure.empty())
      outcome.notes.push_back(fmt::format("Warning: {} was read {}.", name, read.reading.failure));
  }
  return outcome;
}

struct TakeRequest {
  datasets::LoadRequest load;
  std::string from;

  void Fields(this auto& self, auto&& field) {
    field(self.load.name,
          {"name", "The dataset. A new one is private, unless it is given a collection.",
           kPositional | kNeeded});
    field(self.from,
          {"from", "FOLDER/PATH, a linked dataset or a data object.", kPositional | kNeeded});
    field(self.load.mode, {"mode", "By default the dataset's mode, else append."});
    field(self.load.key, {"key", "The columns that identify a row.", kCommas, "A,B"});
    field(self.load.add_columns, {"add_columns", "Add a column for each field that has none."});
    field(self.load.collection, datasets::kCollectionField);
  }
};

datasets::Outcome LoadResource(const Context& context, const TakeRequest& request) {
  return SaveResult(context, {request.load, {.sql = "FROM " + engine::QuoteName(request.from)}});
}

}  // namespace

std::vector<Operation> AnswerOperations() {
  return {
      Define({"metrics.ask",
              "metrics ask",
              "POST /metrics/{name}/answer",
              "Give a metric by dimensions and periods, at any version.",
              {Target::kDataset},
              kForAnyKind | kOnlyReads | kGivesRows | kAsAnother},
             AskMetric),
      Define({"entities.instances",
              "ontology instances",
              "GET /entities/{name}/instances",
              "List an entity's instances, or show one.",
              {Target::kDataset},
              kForAnyKind | kAsAnother},
             ListInstances),
      Define({"entities.follow",
              "ontology follow",
              "GET /entity-links/{name}/instances",
              "List the instances that a link leads to from one.",
              {Target::kDataset},
              kForAnyKind | kAsAnother},
             FollowLink),
      Define({"results.save",
              "save",
              "POST /datasets/{name}/results",
              "Load a query's whole answer into a dataset, new or not.",
              {Target::kStatement},
              kAsJob},
             SaveResult),
      Define({"resources.load",
              "resources load",
              "POST /datasets/{name}/imports",
              "Load a resource, a linked dataset or a data object into a dataset.",
              {Target::kDatasetOrNew, Permission::kWrite},
              kAsJob},
             LoadResource),
  };
}

}  // namespace varve::operations
