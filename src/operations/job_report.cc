#include "operations/job_report.h"

#include "access/rights.h"
#include "base/limits.h"
#include "catalog/records.h"
#include "operations/service.h"

namespace varve::operations {

namespace {

jobs::Progress ProgressOf(const Context& context, const jobs::Job& job) {
  if (context.shared.board.IsRunning(job.id)) return context.shared.board.ProgressOf(job.id);
  return job.state == jobs::State::kRunning ? job.progress : jobs::Progress();
}

}  // namespace

Shape JobShape() { return ShapeOf<JobReport>(); }

JobReport Queue(const Operation& operation, const Context& context, const Json& request) {
  const access::Principal& asker = context.asker();
  if (!request["idempotency_key"].is_null()) {
    for (const jobs::Job& earlier :
         catalog::Select<jobs::Job>(context.catalog(),
                                    "WHERE state IN ('queued', 'running', 'waiting', 'done') AND "
                                    "dataset = $1 AND request = $2",
                                    {request["name"].text(), request.Dump()})) {
      if (IsAuthor(asker, earlier)) return ReportOn(context, earlier);
    }
  }
  const jobs::Job job{.id = context.NewId(),
                      .operation = std::string(operation.description.name),
                      .request = request,
                      .user_id = asker.identity.user_id,
                      .acting_as = asker.identity,
                      .author = asker.name,
                      .dataset = request["name"].text(),
                      .created_at = context.Now()};
  // Nothing may fail once it is stored, or its sender would think that it was not.
  JobReport report = ReportOn(context, job);
  context.catalog().Transact([&] {
    for (const Json& upload : request["files"].items()) {
      if (request["dry_run"] != Json(true))
        context.uploads().GiveToJob(asker, upload.text(), job.id);
    }
    jobs::Enqueue(context.catalog(), job);
  });
  context.shared.board.Announce();
  return report;
}

bool IsAuthor(const access::Principal& asker, const jobs::Job& job) {
  if (asker.OnlyPushes()) return job.acting_as.credential_id == asker.identity.credential_id;
  return job.user_id == asker.identity.user_id;
}

JobReport ReportOn(const Context& context, const jobs::Job& job) {
  JobReport report{job.id,         job.operation,  job.dataset,
                   job.author,     job.state,      ProgressOf(context, job),
                   job.proposal,   job.created_at, job.started_at,
                   job.finished_at};
  const access::Principal& asker = context.asker();
  if (job.operation == "sources.scan") {
    report.stages = job.answer.is_null() ? lake::StagesOfJob(context.catalog(), job.id)
                                         : FromJson<std::vector<lake::Stage>>(job.answer["stages"],
                                                                              "A scan's stages");
  }
  const auto entry = catalog::FindByName(context.catalog(), job.dataset);
  const bool is_restricted = entry && asker.under_policy.contains(entry->id);
  // An export was made under the policies of its time, and its answer holds no rows.
  const bool is_export = job.operation == "datasets.export";
  const bool tells_all = IsAuthor(asker, job) && (!is_restricted || is_export);
  if (tells_all && !job.answer.is_null()) report.answer = job.answer;
  if (!job.error) return report;
  const bool writes = entry && job.created_at >= entry->created_at &&
                      access::HeldOn(asker, *entry).Has(access::Permission::kWrite);
  report.error = tells_all || writes || !context.IsRemote()
                     ? *job.error
                     : Refusal(job.error->code, "The job did not succeed.",
                               "Its author can see why, unless they are under a policy.");
  return report;
}

std::vector<jobs::Job> UnlandedLoads(const Context& context, const std::string& dataset) {
  std::vector<jobs::Job> loads = catalog::Select<jobs::Job>(
      context.catalog(),
      "WHERE state IN ('queued', 'running', 'waiting', 'failed') AND operation = $1 "
      "AND $2 IN ('', dataset) ORDER BY created_at DESC LIMIT $3",
      {std::string(kLoadOperation), dataset, limits::kPageItems});
  std::erase_if(loads, [](const jobs::Job& job) { return job.request["dry_run"] == Json(true); });
  return loads;
}

}  // namespace varve::operations
