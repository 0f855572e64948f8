#include "operations/housekeeping.h"

#include <fmt/format.h>

#include "access/credentials.h"
#include "base/calendar.h"
#include "datasets/open_datasets.h"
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
constexpr int64_t kClaimMicros = 120 * kMicrosPerSecond;
constexpr size_t kIndexedAtOnce = 200;
constexpr int64_t kJobsKeptMicros = 30 * kMicrosPerDay;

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

void QueueOnce(const Context& context, std::string_view operation, const std::string& dataset) {
  const std::string unfinished = fmt::format(
      "SELECT 1 FROM jobs WHERE {} AND dataset = $1 AND operation = $2 LIMIT 1", jobs::kUnfinished);
  if (!context.catalog().Run(unfinished, {dataset, std::string(operation)}).empty()) return;
  Queue(OperationNamed(operation), context,
        dataset.empty() ? Json::Object() : Json::Object({{"name", dataset}}));
}

void TidyAfterCrash(const Context& context) {
  jobs::RecoverJobs(context.catalog(), context.Now());
  context.uploads().RemoveExpired(context.Now(), context.Now());
}

void TendJobs(const Context& context) {
  jobs::RecoverJobs(context.catalog(), context.Now(), [&](const jobs::Job& job) {
    // One that has just been claimed may not be on the board yet.
    return context.shared.board.IsRunning(job.id) ||
           context.Now().micros - job.started_at->micros < kClaimMicros;
  });
  jobs::SettleWaitingJobs(context.catalog(), context.Now());
  for (const catalog::Row& row :
       context.catalog().Run("SELECT id FROM jobs WHERE state = 'running' AND cancel_asked = 1")) {
    context.shared.board.AskToStop(row.Text(0));
  }
  FollowUpWrites(context);
  for (const std::string& source : lake::TakeDueSources(context.catalog(), context.Now()))
    QueueOnce(context, "sources.scan", source);
  models::UpdateIndex(context.workspace(), kIndexedAtOnce);
}

void RemoveExpired(const Context& context) {
  const Instant now = context.Now();
  const auto is_due = [&](const catalog::Entry& entry) { return entry.purge_at <= now; };
  if (std::ranges::any_of(ListEntries(context.catalog(), catalog::State::kTrashed), is_due)) {
    QueueOnce(context, "trash.empty", "");
  }
  access::RemoveExpiredCredentials(context.catalog(), now);
  jobs::RemoveJobsFinishedBefore(context.catalog(), {now.micros - kJobsKeptMicros});
  context.exports().RemoveExpired(now);
  lake::SweepCopies(context.workspace().storage);
  context.uploads().RemoveExpired(now, {now.micros - jobs::kUploadLifeMicros});
  if (context.shared.quota.limit_bytes() > 0) context.shared.quota.Measure();
}

}  // namespace varve::operations
