#include "operations/housekeeping.h"

#include <fmt/format.h>

#include "access/credentials.h"
#include "base/calendar.h"
#include "catalog/records.h"
#include "datasets/open_datasets.h"
#include "datasets/question.h"
#include "datasets/upkeep/optimize.h"
#include "datasets/write/transaction.h"
#include "lake/copies.h"
#include "lake/source.h"
#include "models/search/index.h"
#include "operations/job_report.h"
#include "operations/table.h"

namespace varve::operations {
namespace {

// A dataset is profiled once its writes have paused for this long.
constexpr int64_t kPauseMicros = 2 * kMicrosPerSecond;
constexpr size_t kSmallFilesWorthJoining = 64;
constexpr size_t kIndexedAtOnce = 200;
constexpr int64_t kJobsKeptMicros = 30 * kMicrosPerDay;

bool MayHaveOtherNodes(const Context& context) {
  return context.catalog().dialect() != catalog::Dialect::kSqlite;
}

// Another node, or the command line, may have been asked to cancel a job that runs here.
void TendOwnJobs(const Context& context) {
  jobs::Board& board = context.shared.board;
  for (const jobs::Job& job :
       catalog::Select<jobs::Job>(context.catalog(), "WHERE state = 'running'")) {
    if (!board.IsRunning(job.id)) continue;
    if (job.cancel_asked) board.AskToStop(job.id);
    const catalog::Value progress = catalog::Stored(board.ProgressOf(job.id));
    if (!MayHaveOtherNodes(context) || progress == catalog::Stored(job.progress)) continue;
    context.catalog().Run("UPDATE jobs SET progress = $2 WHERE id = $1", {job.id, progress});
  }
}

void FollowUpWrites(const Context& context) {
  for (const auto& due : context.shared.open_datasets->TakeDeferred())
    datasets::AfterLanding([&] { due.Write(); });
  const Instant settled{context.Now().micros - kPauseMicros};
  for (const auto& [name, last_write] : context.shared.recent_writes.Take(settled)) {
    const auto entry = catalog::FindByName(context.catalog(), name);
    if (!entry || entry->state != catalog::State::kLive) continue;
    if (CountSmallFiles(Open(context.workspace(), *entry)) >= kSmallFilesWorthJoining) {
      QueueOnce(context, "datasets.optimize", name);
    }
    if (last_write < settled) QueueOnce(context, "datasets.profile", name);
  }
}

}  // namespace

void InTurn(const Context& context, const std::string& name, const std::function<void()>& chore) {
  if (!MayHaveOtherNodes(context)) return chore();
  if (const auto turn = context.catalog().TakeLock(name, catalog::Lock::Wait::kNo)) chore();
}

void QueueOnce(const Context& context, std::string_view operation, const std::string& dataset) {
  const std::string unfinished = fmt::format(
      "SELECT 1 FROM jobs WHERE {} AND dataset = $1 AND operation = $2 LIMIT 1", jobs::kUnfinished);
  context.catalog().Transact([&] {
    if (!context.catalog().Run(unfinished, {dataset, std::string(operation)}).empty()) return;
    Queue(OperationNamed(operation), context,
          dataset.empty() ? Json::Object() : Json::Object({{"name", dataset}}));
  });
  context.shared.board.Announce();
}

void TidyAfterCrash(const Context& context) {
  jobs::RecoverJobs(context.catalog(), context.Now());
  // What looks like half an upload may be arriving at another node.
  if (!MayHaveOtherNodes(context)) context.uploads().RemoveExpired(context.Now(), context.Now());
}

void TendJobs(const Context& context) {
  TendOwnJobs(context);
  FollowUpWrites(context);
  InTurn(context, "tending", [&] {
    jobs::RecoverJobs(context.catalog(), context.Now());
    jobs::SettleWaitingJobs(context.catalog(), context.Now());
    for (const std::string& source : lake::TakeDueSources(context.catalog(), context.Now()))
      QueueOnce(context, "sources.scan", source);
    models::UpdateIndex(context.workspace(), kIndexedAtOnce);
  });
}

void RemoveExpired(const Context& context) {
  lake::SweepCopies(context.workspace().folder);
  if (!context.workspace().storage.IsFolder()) {
    jobs::PassingFile::RemoveOlder(context.workspace().folder,
                                   {context.Now().micros - jobs::kUploadLifeMicros});
  }
  if (context.shared.quota.limit_bytes() > 0) context.shared.quota.Measure();
  InTurn(context, "expiry", [&] {
    const Instant now = context.Now();
    const auto is_due = [&](const catalog::Entry& entry) { return entry.purge_at <= now; };
    if (std::ranges::any_of(ListEntries(context.catalog(), catalog::State::kTrashed), is_due)) {
      QueueOnce(context, "trash.empty", "");
    }
    access::RemoveExpiredCredentials(context.catalog(), now);
    jobs::RemoveJobsFinishedBefore(context.catalog(), {now.micros - kJobsKeptMicros});
    context.exports().RemoveExpired(now);
    context.uploads().RemoveExpired(now, {now.micros - jobs::kUploadLifeMicros});
  });
  datasets::TidyTrino(context.workspace());
}

}  // namespace varve::operations
