#include "http/wire/statuses.h"

#include <algorithm>
#include <array>

#include "base/binding.h"
#include "base/text.h"

namespace varve::http {
namespace {

constexpr auto kStatuses = std::to_array<RefusalStatus>({
    {400, "The request is malformed.", "usage bad_field bad_json bad_request client_left"},
    {401, "Nobody is signed in.", "unauthenticated bad_credentials"},
    {403, "The caller may not do this.",
     "forbidden under_policy approval_needed folder_only bad_csrf_token unknown_host "
     "foreign_origin address_not_allowed path_not_allowed"},
    {404, "There is no such thing, or the caller may not see it.",
     "not_found no_such_version trashed"},
    {405, "The address does not take this method.", "wrong_method"},
    {408, "The request came too slowly.", "request_timeout"},
    {409, "It conflicts with how things stand.",
     "name_taken version_moved idempotency_conflict proposal_waiting no_proposal not_trashed "
     "in_use conflict captured paused position_moved last_owner built_in_role"},
    {410, "The version was given up.", "expired_version"},
    {413, "It is too large.", "too_large quota_exceeded expands_too_far"},
    {414, "The address is too long.", "address_too_long"},
    {415, "The body is packed in a way that the server does not read.", "unsupported_body"},
    {422, "The request breaks a rule.", ""},
    {429, "Too many, too fast; see Retry-After.", "throttled too_many_jobs"},
    {500, "The server failed.",
     "internal io_failed catalog_failed out_of_memory outcome_unknown worker_failed"},
    {502, "The sign-in provider failed.", "provider_failed"},
    {503, "The server is busy; see Retry-After.", "overloaded busy catalog_unreachable lease_lost"},
    {507, "The server's disk is full.", "disk_full"},
});

}  // namespace

std::span<const RefusalStatus> RefusalStatuses() { return kStatuses; }

int StatusOf(const Error& error) {
  for (const RefusalStatus& entry : kStatuses) {
    if (std::ranges::contains(Split(entry.codes, ' '), error.code)) return entry.status;
  }
  return error.blame == Blame::kMachine ? 500 : 422;
}

Error ForCallers(const Error& error) {
  if (error.blame != Blame::kMachine || StatusOf(error) == 503) return error;
  Error bare = MachineFailure(error.code, "The server failed: " + error.code + ".",
                              "Try again later. The server's log has the details.");
  bare.id = error.id;
  if (!bare.id.empty()) bare.hint = "Look for " + bare.id + " in history before you try again.";
  return bare;
}

Response ErrorResponse(const Error& error) {
  const int status = StatusOf(error);
  Response response = JsonResponse(status, Json::Object({{"error", ToJson(ForCallers(error))}}));
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer realm=\"varve\"");
  if (status == 429 || status == 503) {
    response.headers.emplace_back("Retry-After", error.code == "throttled" ? "60" : "1");
  }
  return response;
}

Error ErrorFrom(const Json& json) {
  auto error = FromJson<Error>(json, "The server's refusal", UnknownFields::kIgnore);
  if (error.code == "usage") error.blame = Blame::kUsage;
  if (const int status = StatusOf(error); status >= 500 && status != 503)
    error.blame = Blame::kMachine;
  return error;
}

}  // namespace varve::http
