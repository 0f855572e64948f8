#include "http/site.h"

#include <fmt/format.h>

#include <chrono>

#include "http/api/openapi.h"
#include "http/log.h"
#include "http/mcp_endpoint.h"
#include "http/origins.h"
#include "http/sharing_endpoint.h"
#include "http/wire/statuses.h"

namespace varve::http {
namespace {

// Once an answer has begun, leaving it unfinished is the only way to refuse.
void Refuse(const Visit& visit, const Error& error) {
  if (visit.exchange.status() != 0) return;
  Response response =
      IsSharingAddress(visit.request().target) ? SharingErrorResponse(error) : ErrorResponse(error);
  std::ranges::copy(visit.refusal_headers, std::back_inserter(response.headers));
  try {
    visit.exchange.Answer(response);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): nobody is left to tell.
  }
}

}  // namespace

Site::Site(const Settings& settings, operations::Service& service,
           std::span<const operations::Operation> table)
    : settings_(settings),
      service_(service),
      api_(service, table, settings.IsSecure()),
      oidc_(settings.oidc, service, settings.workspace.public_url, settings.IsSecure()),
      web_app_(settings.map_tiles),
      pages_(MakePages()) {}

Site::Pages Site::MakePages() {
  const auto health = [this](const Visit&) {
    service_.CheckHealth();
    return JsonResponse(200, Json::Object({{"status", "ok"}}));
  };
  const auto figures = [this](const Visit&) {
    std::map<std::string, int64_t> all = service_.Figures();
    all["varve_requests_in_flight"] = in_flight_;
    return metrics_.Page(all);
  };
  const auto always = [](const Json& json) {
    return [response = JsonResponse(200, json)](const Visit&) { return response; };
  };
  const bool has_oidc = !settings_.oidc.issuer.empty();
  Pages pages{{"/healthz", {health, true}},
              {"/metrics", {figures, true}},
              {"/openapi.json", {always(OpenApiDocument(api_.routes()))}},
              {"/auth/methods", {always(Json::Object({{"password", true}, {"oidc", has_oidc}}))}}};
  if (has_oidc) {
    pages.emplace("/auth/oidc/start", Page{[this](const Visit&) { return oidc_.Start(); }});
    pages.emplace(kOidcCallback, Page{std::bind_front(&Oidc::Finish, &oidc_)});
  }
  return pages;
}

void Site::Dispatch(Visit& visit, bool overloaded) {
  const std::string_view target = visit.request().target;
  const std::string_view path = target.substr(0, target.find('?'));
  const auto page = pages_.find(path);
  if (page == pages_.end() || !page->second.for_monitors) {
    CheckOrigin(settings_, visit.request());
    if (overloaded) {
      throw Refusal("overloaded", "The server is working on as many requests as it may.",
                    "Try again in a moment.");
    }
  }
  visit.target = net::Target::Parse(target);
  if (target.starts_with(kApiRoot)) return api_.Serve(visit);
  if (IsSharingAddress(target)) return ServeSharing(service_, visit);
  if (path == kMcpPath) return ServeMcp(service_, settings_.workspace.public_url, visit);
  if (page == pages_.end()) return web_app_.Serve(visit);
  visit.route = page->first;
  if (visit.method() != "GET") visit.RefuseMethod("GET");
  visit.exchange.Answer(page->second.answer(visit));
}

void Site::Serve(Exchange& exchange) {
  const auto start = std::chrono::steady_clock::now();
  Visit visit{.exchange = exchange, .address = CallerAddress(settings_, exchange.request())};
  std::optional<Error> error;
  try {
    Dispatch(visit, ++in_flight_ > settings_.max_requests);
  } catch (const std::exception&) {
    error = operations::CurrentError();
  }
  --in_flight_;
  if (error) Refuse(visit, *error);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  Record(visit, error ? &*error : nullptr, taken.count());
}

void Site::Record(const Visit& visit, const Error* error, double seconds) {
  const int status = visit.exchange.status();
  const std::string_view subject = visit.operation.empty() ? visit.route : visit.operation;
  metrics_.Count(subject.empty() ? "none" : subject, status, seconds);
  // A refusal's text may quote cells or secrets, so only the machine's failures are kept whole.
  const bool failed = error != nullptr && error->blame == Blame::kMachine;
  if (!failed && !settings_.log_requests) return;
  Log(failed ? "error" : "info", "request",
      {{"method", visit.request().method},
       {"route", visit.route},
       {"operation", visit.operation},
       {"status", status},
       {"ms", Json::Number(fmt::format("{:.1f}", seconds * 1000))},
       {"user", visit.user},
       {"address", visit.address},
       {"code", error == nullptr ? "" : error->code},
       {"message", failed ? error->message : ""}});
}

}  // namespace varve::http
