// How the answers about jobs, past queries and the quota look.
#include <fmt/format.h>

#include "base/binding.h"
#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string State(const Json& job) {
  const std::string& state = job["state"].text();
  if (state == "failed") return "failed: " + job["error"]["code"].text();
  for (const Json& stage : job["stages"].items()) {
    if (state == "running" && stage["state"].text() == "running")
      return fmt::format("running: {}, {} of {}", stage["stage"].text(), Count(stage["done"]),
                         Count(stage["total"]));
  }
  const int64_t total = ParseInt(job["total_bytes"].text()).value_or(0);
  if (state != "running" || total == 0) return state;
  return fmt::format("running, {}%", job["bytes"].AsInt() * 100 / total);
}

std::string PresentJob(const Json& job) {
  const std::string& operation = job["operation"].text();
  const std::string& dataset = job["dataset"].text();
  if (job["state"].text() == "waiting") {
    return fmt::format(
        "This load changes the structure of {0}, so it waits for approval, as proposal {1}.\n"
        "It lands after `varve approve {0}`. `varve jobs show {2}` says how it stands.\n",
        dataset, job["proposal"].text(), job["id"].text());
  }
  const std::string text =
      fmt::format("Job {} ({}{}{}): {}.\n", job["id"].text(), operation,
                  dataset.empty() ? "" : " on ", Printable(dataset), State(job));
  if (!job["error"].is_null()) {
    return text +
           PresentError(FromJson<Error>(job["error"], "A refusal", UnknownFields::kIgnore), "");
  }
  return job["answer"].is_null() ? text : text + Present(operation, job["answer"]);
}

std::string PresentJobList(const Json& answer) {
  if (answer["jobs"].items().empty()) return "There are no jobs.\n";
  return PresentJobs(answer["jobs"]) + PresentMore(answer);
}

std::string PresentQueries(const Json& answer) {
  if (answer["queries"].items().empty()) return "There are no queries.\n";
  Table table({"when (UTC)", "ms", "outcome", "dataset", "sql"});
  table.AlignRight({1});
  for (const Json& query : answer["queries"].items()) {
    table.Add({Moment(query["created_at"]), Count(query["milliseconds"]), query["outcome"].text(),
               query["dataset"].text(), Shorten(query["sql"].text(), 200)});
  }
  return table.Render("", true) + PresentMore(answer);
}

std::string PresentQuota(const Json& usage) {
  const int64_t quota = ParseInt(usage["quota_bytes"].text()).value_or(0);
  return fmt::format("The workspace holds {}, {}.\n", Size(usage["used_bytes"].AsInt()),
                     quota == 0 ? "with no quota" : "of " + Size(quota));
}

}  // namespace

std::string PresentJobs(const Json& jobs) {
  Table table({"job", "when (UTC)", "who", "operation", "dataset", "state"});
  for (const Json& job : jobs.items()) {
    table.Add({job["id"].text(), Moment(job["created_at"]), job["author"].text(),
               job["operation"].text(), job["dataset"].text(), State(job)});
  }
  return table.Render("", true);
}

Presenters JobPresenters() {
  return {{"jobs.list", PresentJobList},
          {"jobs.show", PresentJob},
          {"jobs.cancel", PresentJob},
          {"queries.list", PresentQueries},
          {"quota.show", PresentQuota}};
}

}  // namespace varve::cli
