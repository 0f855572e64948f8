// Work that is stored, so that it survives a restart: an operation's request, and who asked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "access/principal.h"
#include "base/clock.h"
#include "base/json.h"
#include "catalog/catalog.h"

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

// Marks as running the oldest job that may start. A user has only one export running at a time.
std::optional<Job> ClaimNext(Catalog& catalog, Instant now);

void Finish(Catalog& catalog, Job& job, State state, Instant now);

// One that is running stops when it next looks, unless it has landed by then. Refuses with
// `conflict` one that has finished.
Job Cancel(Catalog& catalog, const std::string& id, Instant now);
Error Cancelled();
void CancelJobsOf(Catalog& catalog, const std::string& credential_id, Instant now);

// Queues again what a crash left running, unless it has been running in too many crashes.
// So too one whose end could not be stored.
void RecoverJobs(Catalog& catalog, Instant now,
                 const std::function<bool(const Job&)>& is_still_running = {});
Error Interrupted();

// Queues the jobs whose proposals have been approved, and fails those whose were not.
void SettleWaitingJobs(Catalog& catalog, Instant now);

int64_t CountJobs(Catalog& catalog, State state);

// Gives their ids.
std::vector<std::string> RemoveFinishedJobsOf(Catalog& catalog, const std::string& dataset);

void RemoveJobsFinishedBefore(Catalog& catalog, Instant moment);

}  // namespace varve::jobs
