// The operations that give a first look at a dataset's rows. Their answers are cached.
#include "datasets/explore/preview.h"
#include "datasets/explore/profile.h"
#include "datasets/history/versions.h"
#include "datasets/seen.h"
#include "models/derived.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

template <class Findings>
struct Look {
  std::string dataset;
  query::Reading reading;
  Findings findings;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    self.reading.Fields(field);
    self.findings.Fields(field);
  }
};

// The table's log is replayed only if the answer is not in the cache.
template <class Findings>
Look<Findings> LookAt(const Context& context, const VersionRequest& request,
                      const std::string& question,
                      const std::function<Findings(const datasets::Dataset&)>& look) {
  const catalog::Entry entry = EntryNamed(context, request.name);
  if (!request.at) models::Refresh(context.session, entry);
  const datasets::LoggedRecord logged = FindVersion(context.workspace(), entry, request.at);
  query::Reading reading = request.at
                               ? ReadingOf(logged.record.standing, context.Now())
                               : LatestReading(context.session, entry, logged.record.standing);
  models::AddBuild(context.session, entry, logged.record.standing, !request.at, reading);
  const auto look_anew = [&] {
    return look(OpenAt(context.workspace(), entry, logged.log_version, logged.record));
  };
  if (reading.live) return {request.name, std::move(reading), look_anew()};
  return {request.name, std::move(reading),
          context.shared.cache.Get(question + StateKey(context.session, entry, logged.log_version),
                                   look_anew)};
}

struct PreviewRequest {
  VersionRequest version;
  datasets::PreviewOptions options;

  void Fields(this auto& self, auto&& field) {
    self.version.Fields(field);
    self.options.Fields(field);
  }
};

Look<datasets::Preview> Preview(const Context& context, const PreviewRequest& request) {
  return LookAt<datasets::Preview>(context, request.version,
                                   "preview " + ToJson(request.options).Dump(),
                                   [&](const datasets::Dataset& dataset) {
                                     return PreviewOf(context.session, dataset, request.options);
                                   });
}

Look<datasets::Profile> Profile(const Context& context, const VersionRequest& request) {
  return LookAt<datasets::Profile>(
      context, request, "profile ",
      [&](const datasets::Dataset& dataset) { return ProfileOf(context.session, dataset); });
}

}  // namespace

std::vector<Operation> ExploringOperations() {
  return {
      Define({"rows.preview",
              "preview",
              "GET /datasets/{name}/rows",
              "Show a page of rows, sorted and filtered.",
              {Target::kDataset},
              kAsAnother},
             Preview),
      Define({"datasets.profile",
              "profile",
              "GET /datasets/{name}/profile",
              "Show each column's blanks, range, commonest values and spread.",
              {Target::kDataset},
              kAsAnother},
             Profile),
  };
}

}  // namespace varve::operations
