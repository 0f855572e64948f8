#include "operations/run_job.h"

#include "access/rights.h"
#include "base/text.h"
#include "catalog/records.h"
#include "operations/perform.h"
#include "operations/service.h"
#include "operations/table.h"

namespace varve::operations {
namespace {

using jobs::State;

Json Attempt(Connection& connection, Shared& shared, const jobs::Claim& claim) {
  const jobs::Job& job = claim.job;
  Call call{.principal = access::PrincipalOf(connection.catalog(), job.acting_as)};
  call.principal.name = job.author;
  call.abandoned = [&] {
    return job.cancel_asked || job.HasCrashedTooOften() || shared.stopping ||
           shared.board.ShouldStop(job.id) || !claim.lease->IsStillHeld();
  };
  call.progress = [&](uint64_t bytes, uint64_t total_bytes, int64_t rows) {
    if (call.abandoned()) throw jobs::Cancelled();
    shared.board.Report(job.id,
                        {static_cast<int64_t>(bytes), static_cast<int64_t>(total_bytes), rows});
  };
  Context context = connection.ContextFor(call);
  context.session.job_id = job.id;
  context.session.watch.in_background = true;
  return Perform(OperationNamed(job.operation), std::move(context), job.request);
}

Error WithoutDetails(Error error) {
  if (error.code == "outcome_unknown") return error;
  error.message = "The server failed while it ran this job.";
  error.hint = "Try again. The server's log has the cause.";
  return error;
}

void StoreFailure(catalog::Catalog& catalog, const Shared& shared, jobs::Job& job, Error error) {
  job.cancel_asked = jobs::FindJob(catalog, job.id).value().cancel_asked;
  const bool was_stopped = error.code == "cancelled";
  if (job.cancel_asked && (was_stopped || error.code == "awaiting_approval")) {
    job.error = jobs::Cancelled();
    return jobs::Finish(catalog, job, State::kCancelled, SystemTime());
  }
  if (error.code == "awaiting_approval") {
    job.state = State::kWaiting;
    job.proposal = ParseInt(error.id).value();
    if (!error.flags.empty()) job.request.Set("if_version", ParseInt(error.flags.back()).value());
    return catalog::Update(catalog, job);
  }
  if (was_stopped && shared.stopping) {
    job.state = State::kQueued;
    --job.attempts;
    return catalog::Update(catalog, job);
  }
  job.error = was_stopped ? jobs::Interrupted() : std::move(error);
  jobs::Finish(catalog, job, State::kFailed, SystemTime());
}

}  // namespace

void RunJob(Connection& connection, Shared& shared, jobs::Claim& claim) {
  jobs::Job& job = claim.job;
  catalog::Catalog& catalog = connection.catalog();
  try {
    job.answer = Attempt(connection, shared, claim);
  } catch (const std::exception&) {
    const Error error = CurrentError();
    const bool is_machines = error.blame == Blame::kMachine;
    // To call it failed would be wrong if an earlier attempt has landed, which the next finds out.
    const bool may_have_landed =
        job.attempts > 1 && OperationNamed(job.operation).description.Writes();
    if (error.code == "catalog_unreachable" ||
        (may_have_landed && (is_machines || error.code == "busy")))
      throw;
    catalog.Transact(
        [&] { StoreFailure(catalog, shared, job, is_machines ? WithoutDetails(error) : error); });
    if (is_machines) throw;
    return;
  }

  // What the server reads for itself is for the cache alone.
  if (job.user_id.empty() && !OperationNamed(job.operation).description.Writes()) job.answer = {};
  jobs::Finish(catalog, job, State::kDone, SystemTime());
  connection.ContextFor({}).uploads().RemoveThoseOfJob(job.id);
}

}  // namespace varve::operations
