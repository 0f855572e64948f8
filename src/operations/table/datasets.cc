// The operations that tell which datasets there are, and what each is.
#include "access/collections.h"
#include "access/rights.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "datasets/history/catch_up.h"
#include "datasets/history/versions.h"
#include "datasets/metadata.h"
#include "datasets/seen.h"
#include "models/derived.h"
#include "models/search/search.h"
#include "operations/define.h"
#include "operations/job_report.h"

namespace varve::operations {
namespace {

enum class Status { kAvailable, kPending, kFailed };
constexpr auto Spellings(Status) { return Spelled("available", "pending", "failed"); }

struct Summary {
  std::string name;
  catalog::DatasetKind kind = catalog::DatasetKind::kDelta;
  query::Reading reading;
  int64_t rows = 0;
  std::optional<Instant> purge_at;
  std::string damage;
  Status status = Status::kAvailable;
  std::string job;
  datasets::Metadata metadata;
  std::string collection_id;
  std::string collection;
  std::string id;
  std::string owner;
  Instant created_at;
  Instant updated_at;
  bool restricted = false;
  bool is_private = false;
  std::vector<Permission> permissions;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset."});
    field(self.kind, {"kind", "Its kind."});
    self.reading.Fields(field);
    field(self.rows, {"rows", "How many rows it has, of those that the asker may see."});
    field(self.purge_at, {"purge_at", "In the trash: when it ends."});
    field(self.damage, {"damage", "Why its log cannot be read.", kSparse});
    field(self.status, {"status",
                        "`pending` while an upload is on its way; `failed` if the one "
                        "that was to create it did not land."});
    field(self.job, {"job", "The id of that upload's job.", kSparse});
    self.metadata.Fields(field);
    field(self.collection_id,
          {"collection_id", "The id of the collection or folder that holds it.", kSparse});
    field(self.collection, {"collection", "That one's path.", kSparse});
    field(self.id, {"id", "Its id; empty until it exists."});
    field(self.owner, {"owner", "Who created it."});
    field(self.created_at, {"created_at", "When."});
    field(self.updated_at, {"updated_at", "When its data, structure or metadata last changed."});
    field(self.restricted,
          {"restricted", "A data policy limits what the asker sees of it.", kSparse});
    field(self.is_private,
          {"private", "It inherits no grant but an admin's, until it is moved.", kSparse});
    field(self.permissions, {"permissions", "What the asker may do with it."});
  }
};

// Holds what one answer's summaries share.
class Summarizer {
 public:
  // With a name, it can tell only of that dataset.
  Summarizer(const Context& context, const std::string& name)
      : context_(context), tree_(context.catalog(), context.asker()) {
    for (jobs::Job& job : UnlandedLoads(context, name)) {
      newest_loads_.try_emplace(job.dataset, std::move(job));
    }
  }

  const access::Tree& tree() const { return tree_; }

  // All but what its log tells.
  Summary Of(const catalog::Entry& entry) const {
    datasets::MetadataRevision latest = MetadataOf(context_.workspace(), entry);
    Summary summary{.name = entry.name.ToString(),
                    .kind = entry.dataset_kind,
                    .purge_at = entry.purge_at,
                    .metadata = std::move(latest.metadata),
                    .collection = tree_.PathOf(entry.collection_id),
                    .id = entry.id,
                    .owner = entry.owner,
                    .created_at = entry.created_at,
                    .updated_at = latest.changed_at,
                    .restricted = context_.asker().under_policy.contains(entry.id),
                    .is_private = entry.is_private,
                    .permissions = HeldOn(context_.asker(), entry).List()};
    if (!summary.collection.empty()) summary.collection_id = entry.collection_id;
    const auto load = newest_loads_.find(summary.name);
    if (load != newest_loads_.end() && !load->second.IsFinished()) {
      summary.status = Status::kPending;
      summary.job = load->second.id;
    }
    return summary;
  }

  // The datasets that the asker's uploads are to create, or failed to.
  std::vector<Summary> Awaited() const {
    std::vector<Summary> awaited;
    for (const auto& [name, job] : newest_loads_) {
      if (!IsAuthor(context_.asker(), job) && !access::IsAdmin(context_.asker())) continue;
      if (catalog::FindByName(context_.catalog(), name)) continue;
      const std::string place = PlaceOf(job);
      awaited.push_back({.name = name,
                         .status = job.IsFinished() ? Status::kFailed : Status::kPending,
                         .job = job.id,
                         .collection_id = place,
                         .collection = tree_.PathOf(place),
                         .owner = job.author,
                         .created_at = job.created_at,
                         .updated_at = job.finished_at.value_or(job.created_at)});
    }
    return awaited;
  }

 private:
  std::string PlaceOf(const jobs::Job& job) const {
    try {
      return tree_.Require(job.request["collection"].text()).id;
    } catch (const Error&) {
      return "";  // The job fails, and says why.
    }
  }

  const Context& context_;
  access::Tree tree_;
  std::map<std::string, jobs::Job> newest_loads_;
};

void AddStanding(const Context& context, const catalog::Entry& entry,
                 const datasets::LoggedRecord& logged, bool is_latest, Summary& summary) {
  summary.reading = is_latest ? LatestReading(context.session, entry, logged.record.standing)
                              : ReadingOf(logged.record.standing, context.Now());
  summary.updated_at = std::max(summary.updated_at, logged.record.committed_at);
  summary.rows = logged.record.standing.rows;
  if (!summary.restricted) return;
  summary.rows =
      context.shared.cache.Get("rows " + StateKey(context.session, entry, logged.log_version), [&] {
        const datasets::Dataset dataset =
            OpenAt(context.workspace(), entry, logged.log_version, logged.record);
        return datasets::Seen(context.session, dataset).CountRows();
      });
}

struct ListRequest {
  bool trash = false;
  std::optional<std::string> collection;
  std::optional<std::string> tag;
  Paging paging;

  void Fields(this auto& self, auto&& field) {
    field(self.trash, {"trash", "List the trashed datasets instead."});
    field(self.collection,
          {"collection", "Only those directly in this collection or folder.", 0, "PATH"});
    field(self.tag, {"tag", "Only those with this tag.", 0, "TAG"});
    self.paging.Fields(field);
  }
};

struct Listing {
  std::vector<Summary> datasets;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.datasets, {"datasets", "By name."});
    field(self.next_cursor, kNextCursor);
  }
};

Listing List(const Context& context, const ListRequest& request) {
  const Summarizer summarizer(context, "");
  const std::optional<std::string> place = request.collection.transform(
      [&](const auto& path) { return summarizer.tree().Require(path).id; });
  Listing listing;
  const auto offer = [&](Summary summary) {
    const bool is_chosen = place.value_or(summary.collection_id) == summary.collection_id &&
                           (!request.tag || summary.metadata.HasTag(*request.tag));
    if (is_chosen) listing.datasets.push_back(std::move(summary));
    return is_chosen;
  };
  if (!request.trash) std::ranges::for_each(summarizer.Awaited(), offer);
  std::map<std::string, catalog::Entry> entries;
  for (const catalog::Entry& entry : catalog::EntriesAfter(
           context.catalog(),
           {request.trash ? catalog::State::kTrashed : catalog::State::kLive, true},
           request.paging.cursor.value_or(""), request.paging.Size(SIZE_MAX - 1) + 1,
           [&](const catalog::Entry& each) {
             if (!Sees(context.asker(), each) || (each.purge_at && *each.purge_at <= context.Now()))
               return false;
             return (place.value_or("").empty() || place == each.collection_id) &&
                    offer(summarizer.Of(each));
           })) {
    entries.emplace(entry.id, entry);
  }
  std::ranges::sort(listing.datasets, {}, &Summary::name);
  listing.next_cursor = KeepPage(listing.datasets, request.paging, &Summary::name);
  for (Summary& summary : listing.datasets) {
    if (summary.id.empty()) continue;
    const catalog::Entry& entry = entries.at(summary.id);
    try {
      AddStanding(context, entry, CatchUp(context.workspace(), entry), true, summary);
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;
      summary.damage = error.message;
    }
  }
  return listing;
}

struct Details {
  Summary summary;
  std::string location;
  LogVersion log_version;
  int64_t files = 0;
  int64_t bytes = 0;
  std::optional<datasets::Structure> structure;

  void Fields(this auto& self, auto&& field) {
    self.summary.Fields(field);
    field(self.location, {"location", "Where a Delta reader opens it. Empty under a policy."});
    field(self.log_version, {"log_version", "Delta's number for this state of it."});
    field(self.files, {"files", "How many data files hold its rows."});
    field(self.bytes, {"bytes", "Their size."});
    field(self.structure, {"structure", "Its structure, once one is approved."});
  }
};

Details Show(const Context& context, const VersionRequest& request) {
  const catalog::Entry entry = EntryNamed(context, request.name);
  const datasets::Dataset dataset = OpenVersion(context.workspace(), entry, request.at);
  const datasets::Seen seen(context.session, dataset);
  Details details{.summary = Summarizer(context, request.name).Of(entry),
                  .log_version = dataset.snapshot.version};
  AddStanding(context, entry, {dataset.snapshot.version, dataset.record}, !request.at,
              details.summary);
  models::AddBuild(context.session, entry, dataset.standing(), !request.at,
                   details.summary.reading);
  if (dataset.HasStructure())
    details.structure = WithoutUnseenTargets(context.session, seen.layout().structure);
  if (!seen.is_whole()) return details;
  details.location = context.workspace().storage.Locate(dataset.table.folder);
  details.files = std::ssize(dataset.snapshot.files);
  for (const delta::DataFile& file : dataset.snapshot.files) details.bytes += file.size;
  return details;
}

struct Dependent {
  std::string name;
  std::string kind;
  std::string alias;
  std::string collection;
  std::vector<std::string> columns;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "What depends on the dataset."});
    field(self.kind,
          {"kind", "derived, view, metric, entity or link; or dataset, for a relationship."});
    field(self.alias, {"alias", "Its name for people."});
    field(self.collection, {"collection", "The path of the collection that holds it."});
    field(self.columns, {"columns", "The dataset's columns that it needs."});
  }
};

struct Dependents {
  std::vector<Dependent> dependents;

  void Fields(this auto& self, auto&& field) { field(self.dependents, {"dependents", "By name."}); }
};

Dependents UsedBy(const Context& context, const NameRequest& request) {
  const datasets::Dataset dataset = Open(context.workspace(), request.name);
  const datasets::Seen seen(context.session, dataset);
  const access::Tree tree(context.catalog(), context.asker());
  Dependents found;
  for (catalog::Dependent& dependent : DependentsOf(context.catalog(), dataset.entry.id)) {
    if (!Sees(context.asker(), dependent.entry)) continue;
    std::erase_if(dependent.columns,
                  [&](const std::string& name) { return !seen.ShowsPlainly(name); });
    found.dependents.push_back({dependent.entry.name.ToString(), models::KindWord(dependent.entry),
                                MetadataOf(context.workspace(), dependent.entry).metadata.alias,
                                tree.PathOf(dependent.entry.collection_id),
                                std::move(dependent.columns)});
  }
  return found;
}

}  // namespace

std::vector<Operation> DatasetOperations() {
  return {
      Define({"datasets.list",
              "list",
              "GET /datasets",
              "List the datasets.",
              {Target::kSelf},
              kAsAnother},
             List),
      Define({"datasets.show",
              "show",
              "GET /datasets/{name}",
              "Show a dataset's structure, size and location.",
              {Target::kDataset},
              kAsAnother},
             Show),
      Define({"datasets.dependents",
              "used-by",
              "GET /datasets/{name}/dependents",
              "List what depends on a dataset.",
              {Target::kDataset},
              kForAnyKind},
             UsedBy),
  };
}

}  // namespace varve::operations
