// The operations that define what is built on datasets, and that tell of it.
#include <fmt/format.h>

#include "access/collections.h"
#include "access/rights.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "datasets/begin.h"
#include "datasets/metadata.h"
#include "models/derived.h"
#include "models/proposing.h"
#include "models/protection.h"
#include "models/saving.h"
#include "models/search/search.h"
#include "operations/define.h"
#include "query/page.h"

namespace varve::operations {
namespace {

using catalog::Kind;

struct Model {
  std::string name;
  std::string kind;
  datasets::Metadata metadata;
  std::string collection_id;
  std::string collection;
  std::string id;
  std::string owner;
  Instant created_at;
  std::optional<Instant> purge_at;
  bool approved = false;
  models::Definition definition;
  std::vector<Permission> permissions;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "Its name."});
    field(self.kind, {"kind", "view, metric, derived, entity or link."});
    self.metadata.Fields(field);
    field(self.collection_id,
          {"collection_id", "The id of the collection or folder that holds it.", kSparse});
    field(self.collection, {"collection", "That one's path.", kSparse});
    field(self.id, {"id", "Its id."});
    field(self.owner, {"owner", "Who created it."});
    field(self.created_at, {"created_at", "When."});
    field(self.purge_at, {"purge_at", "In the trash: when it ends."});
    field(self.approved,
          {"approved", "False until a metric's or derived dataset's first proposal is."});
    self.definition.Fields(field);
    field(self.permissions, {"permissions", "What the asker may do with it."});
  }
};

// A definition names columns and values, so it is whole only for those who read its inputs whole.
void Withhold(const Context& context, const catalog::Entry& entry, models::Definition& definition) {
  if (ReadsInputsWhole(context.catalog(), context.asker(), entry)) return;
  if (definition.view) definition.view = models::View();
  if (definition.derivation) definition.derivation->sql.clear();
  if (definition.metric) definition.metric->expression = definition.metric->filter = "";
  if (definition.link) definition.link = {definition.link->from, definition.link->to};
  if (!definition.entity) return;
  models::Entity& entity = *definition.entity;
  std::vector<std::string> seen;
  try {
    seen =
        NamesOf(models::Try(context.session, entry, {.view = {{"FROM \"" + entity.dataset + '"'}}})
                    .columns);
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine) throw;
    entity.dataset.clear();
  }
  const auto is_hidden = [&](const std::string& name) {
    return !std::ranges::contains(seen, name);
  };
  std::erase_if(entity.key, is_hidden);
  std::erase_if(entity.properties, is_hidden);
  if (is_hidden(entity.display)) entity.display.clear();
}

Model Present(const Context& context, const access::Tree& tree, const catalog::Entry& entry) {
  Model model{.name = entry.name.ToString(),
              .kind = models::KindWord(entry),
              .metadata = MetadataOf(context.workspace(), entry).metadata,
              .collection = tree.PathOf(entry.collection_id),
              .id = entry.id,
              .owner = entry.owner,
              .created_at = entry.created_at,
              .purge_at = entry.purge_at,
              .permissions = HeldOn(context.asker(), entry).List()};
  if (!model.collection.empty()) model.collection_id = entry.collection_id;
  if (const auto stored = models::FindDefinition(context.catalog(), entry.id)) {
    model.approved = !entry.IsDerived() || Open(context.workspace(), entry).HasStructure();
    model.definition = stored->definition;
    Withhold(context, entry, model.definition);
  }
  return model;
}

Model Show(const Context& context, const NameRequest& request) {
  const catalog::Entry entry = EntryNamed(context, request.name);
  if (entry.StaysInPlace()) RequireKind(entry, Kind::kView);
  if (!entry.IsDefined()) {
    throw Refusal("wrong_kind",
                  fmt::format("{} is a dataset, which has no definition.", request.name),
                  fmt::format("See `varve show {}`.", request.name));
  }
  return Present(context, access::Tree(context.catalog(), context.asker()), entry);
}

// With the asker's rights as they are once it exists.
Model Saved(Context context, const catalog::Entry& entry, const std::optional<std::string>& alias,
            const std::optional<std::string>& description) {
  context.session.principal = PrincipalOf(context.catalog(), context.asker().identity);
  context.session.principal.name = context.call.principal.name;
  ReviseMetadata(context.session, entry, [&](datasets::Metadata& metadata) {
    metadata.alias = alias.value_or(metadata.alias);
    metadata.description = description.value_or(metadata.description);
  });
  return Show(context, {entry.name.ToString()});
}

struct ListRequest {
  std::optional<std::string> kind;
  std::optional<std::string> dataset;
  std::optional<std::string> collection;
  bool trash = false;
  Paging paging;

  void Fields(this auto& self, auto&& field) {
    field(self.kind, {"kind", "Only views, say: view, metric, entity or link.", 0, "KIND"});
    field(self.dataset, {"dataset", "Only those that read this.", 0, "NAME"});
    field(self.collection,
          {"collection", "Only those directly in this collection or folder.", 0, "PATH"});
    field(self.trash, {"trash", "List the trashed ones instead."});
    self.paging.Fields(field);
  }
};

struct Models {
  std::vector<Model> models;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.models, {"models", "By name."});
    field(self.next_cursor, kNextCursor);
  }
};

Models List(const Context& context, const ListRequest& request) {
  const access::Tree tree(context.catalog(), context.asker());
  const std::optional<std::string> place =
      request.collection.transform([&](const auto& path) { return tree.Require(path).id; });
  const std::optional<std::string> input = request.dataset.transform([&](const std::string& name) {
    return RequireLive(context.catalog(), context.asker(), name, Permission::kRead).id;
  });
  const auto is_wanted = [&](const catalog::Entry& entry) {
    if (request.kind.value_or(std::string(Spelling(entry.kind))) != Spelling(entry.kind))
      return false;
    if (entry.StaysInPlace() || !Sees(context.asker(), entry) ||
        place.value_or(entry.collection_id) != entry.collection_id)
      return false;
    return !input || entry.parent_id == input ||
           std::ranges::contains(catalog::NeedsOf(context.catalog(), entry.id), *input,
                                 &catalog::Entry::id);
  };
  std::vector<catalog::Entry> entries = catalog::EntriesAfter(
      context.catalog(), {request.trash ? catalog::State::kTrashed : catalog::State::kLive, false},
      request.paging.cursor.value_or(""), request.paging.Size(SIZE_MAX - 1) + 1, is_wanted);
  Models list{.next_cursor = KeepPage(entries, request.paging, [](const catalog::Entry& entry) {
                return entry.name.ToString();
              })};
  for (const catalog::Entry& entry : entries) list.models.push_back(Present(context, tree, entry));
  return list;
}

struct Naming {
  DatasetName name;
  std::string collection;
  std::optional<std::string> alias;
  std::optional<std::string> description;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "Its name; one that exists is replaced.", kPositional | kNeeded});
    field(self.collection, {"collection", "Where a new one goes: a path or an id.", 0, "PATH"});
    field(self.alias, {"alias", "A name for people, in any script.", 0, "TEXT"});
    field(self.description, {"description", "What it is.", 0, "TEXT"});
  }
};

Model SaveAndShow(const Context& context, const Naming& naming, Kind kind,
                  const std::function<void(const catalog::Entry&)>& save) {
  datasets::Tidied({naming.alias.value_or(""), naming.description.value_or("")});
  const catalog::Entry entry =
      models::EntryToDefine(context.session, naming.name, naming.collection, kind);
  save(entry);
  return Saved(context, entry, naming.alias, naming.description);
}

struct ViewRequest {
  Naming naming;
  std::string sql;
  models::Pinning pinning;

  void Fields(this auto& self, auto&& field) {
    self.naming.Fields(field);
    field(self.sql, {"sql", "Its SELECT.", kPositional | kNeeded | kPrivate});
    self.pinning.Fields(field);
  }
};

Model SaveView(const Context& context, const ViewRequest& request) {
  return SaveAndShow(context, request.naming, Kind::kView, [&](const catalog::Entry& entry) {
    models::SaveView(context.session, entry, request.sql, request.pinning);
  });
}

template <class Definition>
struct DefiningRequest {
  Naming naming;
  Definition definition;

  void Fields(this auto& self, auto&& field) {
    self.naming.Fields(field);
    self.definition.Fields(field);
  }
};

Model SaveEntity(const Context& context, const DefiningRequest<models::Entity>& request) {
  return SaveAndShow(context, request.naming, Kind::kEntity, [&](const catalog::Entry& entry) {
    models::SaveEntity(context.session, entry, request.definition);
  });
}

Model SaveLink(const Context& context, const DefiningRequest<models::Link>& request) {
  return SaveAndShow(context, request.naming, Kind::kLink, [&](const catalog::Entry& entry) {
    models::SaveLink(context.session, entry, request.definition);
  });
}

datasets::Approval ApprovalOf(bool wait) {
  return wait ? datasets::Approval::kWait : datasets::Approval::kAtOnce;
}

struct MetricRequest {
  DatasetName name;
  models::Metric metric;
  bool wait = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The metric; one that exists is redefined.", kPositional | kNeeded});
    self.metric.Fields(field);
    field(self.wait, kWaitField);
  }
};

datasets::Proposal ProposeMetric(const Context& context, const MetricRequest& request) {
  return models::ProposeMetric(context.session, request.name, request.metric,
                               ApprovalOf(request.wait));
}

struct DeriveRequest {
  DatasetName name;
  models::Derivation derivation;
  std::string collection;
  bool wait = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The new dataset.", kPositional | kNeeded});
    self.derivation.Fields(field);
    field(self.collection, datasets::kCollectionField);
    field(self.wait, kWaitField);
  }
};

datasets::Proposal Derive(const Context& context, const DeriveRequest& request) {
  return models::Derive(context.session, request.name, request.collection, request.derivation,
                        ApprovalOf(request.wait));
}

struct RebuildRequest {
  std::string name;
  std::optional<int64_t> row_limit;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The derived dataset.", kPositional | kNeeded});
    field(self.row_limit, {"row_limit", "First change its limit on rows."});
  }
};

datasets::Outcome Rebuild(const Context& context, const RebuildRequest& request) {
  const catalog::Entry entry = EntryNamed(context, request.name);
  if (!entry.IsDerived()) {
    throw Refusal("wrong_kind", fmt::format("{} is not a derived dataset.", request.name),
                  "Load it, or edit it.");
  }
  if (request.row_limit) {
    models::CheckRowLimit(*request.row_limit);
    models::Stored stored = models::RequireDefinition(context.catalog(), entry);
    stored.definition.derivation->row_limit = *request.row_limit;
    StoreDefinition(context.catalog(), stored);
  }
  return models::Rebuild(context.session, entry);
}

}  // namespace

std::vector<Operation> ModelOperations() {
  constexpr Needs kDefiner = {Target::kDatasetOrNew, Permission::kWrite};
  return {
      Define({"views.save", "view", "PUT /views/{name}",
              "Save a SELECT under a name, perhaps pinned to versions.", kDefiner},
             SaveView),
      Define({"metrics.propose",
              "metrics define",
              "PUT /metrics/{name}",
              "Propose a metric: a named aggregate over a dataset.",
              {Target::kPlace, Permission::kPropose}},
             ProposeMetric),
      Define({"derived.create", "derive", "PUT /derived/{name}",
              "Propose a dataset that is a query's answer, and stays so.", kDefiner, kAsJob},
             Derive),
      Define({"derived.rebuild",
              "rebuild",
              "POST /derived/{name}/builds",
              "Build a derived dataset again, now.",
              {Target::kDataset, Permission::kWrite},
              kAsJob},
             Rebuild),
      Define({"entities.save", "ontology entity", "PUT /entities/{name}",
              "Define an entity, whose instances are a dataset's rows.", kDefiner},
             SaveEntity),
      Define({"entities.link", "ontology link", "PUT /entity-links/{name}",
              "Link two entities, by columns or through a dataset.", kDefiner},
             SaveLink),
      Define({"models.list",
              "models list",
              "GET /models",
              "List the views, metrics, entities and links.",
              {Target::kSelf},
              kAsAnother},
             List),
      Define({"models.show",
              "models show",
              "GET /models/{name}",
              "Show the definition of one, or of a derived dataset.",
              {Target::kDataset},
              kForAnyKind | kAsAnother},
             Show),
  };
}

}  // namespace varve::operations
