// Work that is stored, so that it survives a restart: an operation's request, and who asked.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "access/principal.h"
#include "base/clock.h"
#include "base/json.h"
#include "catalog/catalog.h"
#include "jobs/board.h"

namespace varve::jobs {

using catalog::Catalog;

enum class State { kQueued, kRunning, kWaiting, kDone, kFailed, kCancelled };
constexpr auto Spellings(State) {
  return Spelled("queued", "running", "waiting", "done", "failed", "cancelled");
}

constexpr int64_t kMostAttempts = 3;

struct Job {
  static constexpr std::string_view kTable = "jobs";

  std::string id;
  std::string operation;
  Json request;
  std::string user_id;  // Empty for the server's own.
  access::Identity acting_as;
  std::string author;
  std::string dataset;  // Jobs that name the same one run in turn, oldest first.
  State state = State::kQueued;
  int64_t attempts = 0;
  int64_t proposal = 0;  // The dataset's proposal for which it waits.
  bool cancel_asked = false;
  Instant created_at;
  std::optional<Instant> started_at;
  std::optional<Instant> finished_at;
  Json answer;
  std::optional<Error> error;
  std::string node_id;  // Where it last ran.
  Progress progress;    // As that node last told the others.

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.operation, {"operation"});
    field(self.request, {"request"});
    field(self.user_id, {"user_id"});
    field(self.acting_as, {"acting_as"});
    field(self.author, {"author"});
    field(self.dataset, {"dataset"});
    field(self.state, {"state"});
    field(self.attempts, {"attempts"});
    field(self.proposal, {"proposal"});
    field(self.cancel_asked, {"cancel_asked"});
    field(self.created_at, {"created_at"});
    field(self.started_at, {"started_at"});
    field(self.finished_at, {"finished_at"});
    field(self.answer, {"answer"});
    field(self.error, {"error"});
    field(self.node_id, {"node_id"});
    field(self.progress, {"progress"});
  }

  // It may have landed just before the last crash, so it still runs, but only to find that out.
  bool HasCrashedTooOften() const { return attempts > kMostAttempts; }
  bool IsFinished() const { return state >= State::kDone; }
  bool IsUnderWay() const { return state < State::kWaiting; }
};

constexpr std::string_view kUnfinished = "state IN ('queued', 'running', 'waiting')";

// Durable once it returns. Refuses with `too_many_jobs` a user who has too many unfinished.
void Enqueue(Catalog& catalog, const Job& job);

std::optional<Job> FindJob(Catalog& catalog, const std::string& id);

// A job is its claimer's for as long as the lease is held.
struct Claim {
  Job job;
  std::unique_ptr<catalog::Lock> lease;
};

// Marks as running the oldest job that may start. A user has only one export running at a time.
std::optional<Claim> ClaimNext(Catalog& catalog, const std::string& node_id, Instant now);

void Finish(Catalog& catalog, Job& job, State state, Instant now);

// One that is running stops when it next looks, unless it has landed by then. Refuses with
// `conflict` one that has finished.
Job Cancel(Catalog& catalog, const std::string& id, Instant now);
Error Cancelled();
void CancelJobsOf(Catalog& catalog, const std::string& credential_id, Instant now);

// Queues again each running job whose lease nobody holds, unless that has happened to it too often:
// its node has died or fallen silent, or could not store its end.
void RecoverJobs(Catalog& catalog, Instant now);
Error Interrupted();

// Queues the jobs whose proposals have been approved, and fails those whose were not.
void SettleWaitingJobs(Catalog& catalog, Instant now);

int64_t CountJobs(Catalog& catalog, State state);

// Gives their ids.
std::vector<std::string> RemoveFinishedJobsOf(Catalog& catalog, const std::string& dataset);

void RemoveJobsFinishedBefore(Catalog& catalog, Instant moment);

}  // namespace varve::jobs
