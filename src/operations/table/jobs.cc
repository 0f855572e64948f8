// The operations on jobs. People see their own, and an admin sees all.
#include <fmt/format.h>

#include "access/rights.h"
#include "base/calendar.h"
#include "base/range.h"
#include "base/text.h"
#include "operations/define.h"
#include "operations/job_report.h"

namespace varve::operations {
namespace {

constexpr int64_t kLongestWaitSeconds = 60;

jobs::Job RequireJob(const Context& context, const std::string& id) {
  std::optional<jobs::Job> job = jobs::FindJob(context.catalog(), id);
  if (job && (IsAuthor(context.asker(), *job) || IsAdmin(context.asker()))) return std::move(*job);
  throw Refusal("not_found", fmt::format("You have no job with the id \"{}\".", Shorten(id)),
                "`varve jobs` lists yours. A job is forgotten 30 days after it ends.");
}

struct ListRequest {
  std::optional<jobs::State> state;
  std::string dataset;
  Paging paging;

  void Fields(this auto& self, auto&& field) {
    field(self.state, {"state", "Only those in this state."});
    field(self.dataset, {"dataset", "Only this dataset's.", 0, "NAME"});
    self.paging.Fields(field);
  }
};

struct Jobs {
  std::vector<JobReport> jobs;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.jobs, {"jobs", "Newest first."});
    field(self.next_cursor, kNextCursor);
  }
};

Jobs List(const Context& context, const ListRequest& request) {
  std::vector<jobs::Job> page;
  Jobs list{.next_cursor = SelectNewest(
                context.catalog(),
                "$1 IN ('', user_id) AND $2 IN ('', state) AND $3 IN ('', dataset)",
                {IsAdmin(context.asker()) ? "" : context.asker().identity.user_id,
                 request.state ? catalog::ToValue(*request.state) : "", request.dataset},
                request.paging, page)};
  for (const jobs::Job& job : page) list.jobs.push_back(ReportOn(context, job));
  return list;
}

struct ShowRequest {
  std::string id;
  int64_t wait = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "The job.", kPositional | kNeeded});
    field(self.wait, {"wait", "While it is queued or running, wait up to this many seconds."});
  }
};

JobReport Show(const Context& context, const ShowRequest& request) {
  CheckRange("--wait", request.wait, 0, kLongestWaitSeconds);
  const Instant until{context.Now().micros + request.wait * kMicrosPerSecond};
  const auto& has_left = context.call.abandoned;
  while (true) {
    const uint64_t news = context.shared.board.news();
    const jobs::Job job = RequireJob(context, request.id);
    if (!job.IsUnderWay() || context.Now() >= until || context.shared.stopping ||
        (has_left && has_left())) {
      return ReportOn(context, job);
    }
    context.shared.board.Wait(news);
  }
}

JobReport Cancel(const Context& context, const IdRequest& request) {
  const jobs::Job job =
      jobs::Cancel(context.catalog(), RequireJob(context, request.id).id, context.Now());
  context.shared.board.AskToStop(job.id);
  return ReportOn(context, job);
}

Removed Dismiss(const Context& context, const IdRequest& request) {
  if (!RequireJob(context, request.id).IsFinished()) {
    throw Refusal("conflict", "That job has not ended.", "Cancel it first.");
  }
  context.uploads().RemoveThoseOfJob(request.id);
  context.catalog().Run("DELETE FROM jobs WHERE id = $1", {request.id});
  return {request.id};
}

}  // namespace

std::vector<Operation> JobOperations() {
  return {
      Define({"jobs.list", "jobs list", "GET /jobs", "List a server's jobs.", {Target::kSelf}},
             List),
      Define({"jobs.show",
              "jobs show",
              "GET /jobs/{id}",
              "Show a job's progress, answer or refusal.",
              {Target::kSelf},
              kForPushKeys},
             Show),
      Define({"jobs.cancel",
              "jobs cancel",
              "POST /jobs/{id}/cancel",
              "Stop a job, unless it has landed.",
              {Target::kSelf},
              kForPushKeys},
             Cancel),
      Define({"jobs.delete",
              "jobs delete",
              "DELETE /jobs/{id}",
              "Forget a job that has ended.",
              {Target::kSelf}},
             Dismiss),
  };
}

}  // namespace varve::operations
