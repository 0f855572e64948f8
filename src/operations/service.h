// A workspace as doors use it. Every call is safe from several threads, and throws varve::Error.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/error.h"
#include "operations/call.h"
#include "operations/operation.h"
#include "operations/settings.h"

namespace varve::engine {
class Runner;
}  // namespace varve::engine

namespace varve::operations {

// Someone for whom an OpenID Connect provider vouches.
struct Vouched {
  std::string issuer;
  std::string subject;
  std::string name;  // The one that they would like.
  std::string display_name;
  std::string verified_email;  // Finds a user who was added beforehand.
  bool may_be_new = false;     // Else a stranger is refused with `forbidden`.
};

class Service {
 public:
  // Opening a workspace makes nothing and starts nothing. With no runner, SQL runs in this process.
  Service(const std::filesystem::path& folder, Settings settings, engine::Runner* runner = nullptr);
  ~Service();

  // Checks the permission, runs the operation and keeps the audit log. For anyone but the folder's
  // owner, one that is kAsJob is queued, and the answer has JobShape().
  Json Perform(const Operation& operation, const Call& call, const Json& request);

  // Whose API key, or session cookie, this is. Each refuses with `unauthenticated`.
  access::Principal ByKey(std::string_view secret);
  access::Principal BySession(std::string_view secret);

  // Starts a session, through call.keep_session.
  void SignIn(const Vouched& person, const Call& call);

  // Makes this process a node of the workspace. On SQLite a second is refused with
  // `already_served`. Resumes the jobs that a crash left, and starts the workers and the
  // housekeeping. While there is no owner, it gives the one-time link that sets one up.
  using FailureLog = std::function<void(const Error&)>;  // For what fails with no caller to tell.
  std::optional<std::string> Start(const FailureLog& log = {});

  // Stops the running jobs, which resume on the next start. Calls still work.
  void Stop();

  // For /healthz: throws if the catalog does not answer.
  void CheckHealth();

  // For /metrics, by name: varve_jobs_queued, varve_cache_hits_total and so on. Those that end in
  // _total only grow.
  std::map<std::string, int64_t> Figures();

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

// What a queued operation answers, as `jobs.show` does: `id`, `state` (queued, running, waiting,
// done, failed or cancelled), `bytes`, `total_bytes`, `rows`, and at the end `answer` or `error`.
Shape JobShape();

// The exception being handled, as the refusal that a person gets.
Error CurrentError();

}  // namespace varve::operations
