// Queueing a job, and what people are told of one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/job.h"
#include "lake/stage.h"
#include "operations/context.h"
#include "operations/operation.h"

namespace varve::operations {

constexpr std::string_view kLoadOperation = "datasets.load";

struct JobReport {
  std::string id;
  std::string operation;
  std::string dataset;
  std::string author;
  jobs::State state = jobs::State::kQueued;
  jobs::Progress progress;
  int64_t proposal = 0;
  Instant created_at;
  std::optional<Instant> started_at;
  std::optional<Instant> finished_at;
  std::optional<Json> answer;
  std::optional<Error> error;
  std::vector<lake::Stage> stages;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "The job's id. A load's changeset has it too."});
    field(self.operation, {"operation", "What it does."});
    field(self.dataset, {"dataset", "To which dataset.", kSparse});
    field(self.author, {"author", "Who asked."});
    field(self.state, {"state", "Where it stands. `waiting` is for the approval of a proposal."});
    self.progress.Fields(field);
    field(self.proposal, {"proposal", "The number of that proposal.", kSparse});
    field(self.created_at, {"created_at", "When it was asked for."});
    field(self.started_at, {"started_at", "When it last started."});
    field(self.finished_at, {"finished_at", "When it ended."});
    field(self.answer, {"answer", "Once it is done, for its author: the operation's answer."});
    field(self.error, {"error", "Why it failed."});
    field(self.stages, {"stages", "For a scan, how far each stage has come.", kSparse});
  }
};

// Stores the request as the asker's job, with the uploads that it names. It has been checked. The
// very same request, with an idempotency key, gets the same job.
JobReport Queue(const Operation& operation, const Context& context, const Json& request);

bool IsAuthor(const access::Principal& asker, const jobs::Job& job);

// An answer or an error may quote rows. So the answer is for the author alone, and the error also
// for those who may write to the dataset; anyone under a policy on it gets only the error's code.
JobReport ReportOn(const Context& context, const jobs::Job& job);

// The loads that have not landed, being under way or having failed, newest first. With no name,
// those of every dataset.
std::vector<jobs::Job> UnlandedLoads(const Context& context, const std::string& dataset);

}  // namespace varve::operations
