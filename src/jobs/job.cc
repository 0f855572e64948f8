#include "jobs/job.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/names.h"
#include "catalog/proposals.h"
#include "catalog/records.h"

namespace varve::jobs {
namespace {

using catalog::ProposalState;

std::vector<Job> JobsIn(Catalog& catalog, State state) {
  return catalog::Select<Job>(catalog, "WHERE state = $1", {catalog::ToValue(state)});
}

std::unique_ptr<catalog::Lock> TakeLease(Catalog& catalog, const Job& job) {
  return catalog.TakeLock("job-" + job.id, catalog::Lock::Wait::kNo);
}

// A dataset that has gone counts as a withdrawal.
catalog::StoredProposal AwaitedProposal(Catalog& catalog, const Job& job) {
  if (const auto entry = catalog::FindByName(catalog, job.dataset)) {
    for (catalog::StoredProposal& proposal : catalog::ProposalsFor(catalog, entry->id)) {
      if (proposal.number == job.proposal) return std::move(proposal);
    }
  }
  return {.state = ProposalState::kWithdrawn};
}

Error NotApproved(const Job& job, const catalog::StoredProposal& proposal) {
  return Refusal("proposal_not_approved",
                 fmt::format("The change to {} that this load needs was {}{}. Nothing was written.",
                             job.dataset, Spelling(proposal.state),
                             proposal.reason.empty() ? "" : ": " + proposal.reason),
                 "Load a file that fits the structure as it is.");
}

}  // namespace

void Enqueue(Catalog& catalog, const Job& job) {
  catalog.Transact([&] {
    const auto unfinished =
        catalog.Run(fmt::format("SELECT count(*) FROM jobs WHERE user_id = $1 AND {}", kUnfinished),
                    {job.user_id});
    if (unfinished.front().Integer(0) >= limits::kQueuedJobsPerUser) {
      throw Refusal("too_many_jobs",
                    fmt::format("You already have {} that have not finished.",
                                Counted(limits::kQueuedJobsPerUser, "job")),
                    "Wait for some, or cancel them.");
    }
    catalog::Insert(catalog, job);
  });
}

std::optional<Job> FindJob(Catalog& catalog, const std::string& id) {
  return catalog::SelectOne<Job>(catalog, "WHERE id = $1", {id});
}

std::optional<Claim> ClaimNext(Catalog& catalog, const std::string& node_id, Instant now) {
  const auto next = [&] {
    return catalog::SelectOne<Job>(catalog,
                                   "WHERE state = 'queued' AND (dataset = '' OR dataset NOT IN "
                                   "(SELECT dataset FROM jobs WHERE state = 'running')) AND "
                                   "(operation NOT LIKE '%export%' OR user_id NOT IN "
                                   "(SELECT user_id FROM jobs WHERE state = 'running' AND "
                                   "operation LIKE '%export%')) ORDER BY created_at, id LIMIT 1",
                                   {});
  };
  if (!next()) return std::nullopt;
  std::optional<Claim> claim;
  catalog.Transact([&] {
    std::optional<Job> job = next();
    std::unique_ptr<catalog::Lock> lease = job ? TakeLease(catalog, *job) : nullptr;
    if (!lease) return;
    job->state = State::kRunning;
    job->started_at = now;
    job->node_id = node_id;
    job->progress = {};
    ++job->attempts;
    catalog::Update(catalog, *job);
    claim = {std::move(*job), std::move(lease)};
  });
  return claim;
}

void Finish(Catalog& catalog, Job& job, State state, Instant now) {
  job.state = state;
  job.finished_at = now;
  catalog::Update(catalog, job);
}

Job Cancel(Catalog& catalog, const std::string& id, Instant now) {
  Job job;
  catalog.Transact([&] {
    job = FindJob(catalog, id).value();
    if (job.IsFinished()) {
      throw Refusal("conflict",
                    fmt::format("That job has already ended, as {}.", Spelling(job.state)),
                    "To undo a load, restore the version before it.");
    }
    job.cancel_asked = true;
    // An interrupted attempt may have landed, which only the next one finds out.
    const bool was_interrupted = job.state == State::kQueued && job.attempts > 0;
    if (job.state == State::kRunning || was_interrupted) return catalog::Update(catalog, job);
    job.error = Cancelled();
    Finish(catalog, job, State::kCancelled, now);
  });
  return job;
}

Error Cancelled() {
  return Refusal("cancelled", "It was cancelled. Nothing was written.", "Ask for it again.");
}

void CancelJobsOf(Catalog& catalog, const std::string& credential_id, Instant now) {
  catalog.Transact([&] {
    for (const Job& job : catalog::Select<Job>(catalog, fmt::format("WHERE {}", kUnfinished))) {
      if (job.acting_as.credential_id == credential_id) Cancel(catalog, job.id, now);
    }
  });
}

void RecoverJobs(Catalog& catalog, Instant now) {
  const auto left = [&] {
    std::vector<Job> jobs = JobsIn(catalog, State::kRunning);
    std::erase_if(jobs, [&](const Job& job) { return !TakeLease(catalog, job); });
    return jobs;
  };
  if (left().empty()) return;
  catalog.Transact([&] {
    for (Job& job : left()) {
      job.state = State::kQueued;
      if (job.attempts <= 2 * kMostAttempts) {
        catalog::Update(catalog, job);
        continue;
      }
      job.error = Interrupted();
      Finish(catalog, job, State::kFailed, now);
    }
  });
}

Error Interrupted() {
  return Refusal("interrupted", "The server went down each time that this job ran.",
                 "See the server's log. If the job's id is not in the dataset's history, nothing "
                 "was written.");
}

void SettleWaitingJobs(Catalog& catalog, Instant now) {
  for (Job& job : JobsIn(catalog, State::kWaiting)) {
    const catalog::StoredProposal proposal = AwaitedProposal(catalog, job);
    if (proposal.state == ProposalState::kWaiting) continue;
    catalog.Transact([&] {
      if (FindJob(catalog, job.id).value().state != State::kWaiting) return;
      if (proposal.state == ProposalState::kApproved) {
        job.state = State::kQueued;
        job.attempts = 0;
        return catalog::Update(catalog, job);
      }
      job.error = NotApproved(job, proposal);
      Finish(catalog, job, State::kFailed, now);
    });
  }
}

int64_t CountJobs(Catalog& catalog, State state) {
  return catalog.Run("SELECT count(*) FROM jobs WHERE state = $1", {catalog::ToValue(state)})
      .front()
      .Integer(0);
}

std::vector<std::string> RemoveFinishedJobsOf(Catalog& catalog, const std::string& dataset) {
  std::vector<std::string> ids;
  for (const catalog::Row& row :
       catalog.Run("DELETE FROM jobs WHERE dataset = $1 AND finished_at IS NOT NULL RETURNING id",
                   {dataset})) {
    ids.push_back(row.Text(0));
  }
  return ids;
}

void RemoveJobsFinishedBefore(Catalog& catalog, Instant moment) {
  catalog.Run("DELETE FROM jobs WHERE finished_at < $1", {moment.micros});
}

}  // namespace varve::jobs
