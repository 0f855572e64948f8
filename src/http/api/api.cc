#include "http/api/api.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "http/api/download.h"
#include "http/field_text.h"
#include "http/sign_in/credentials.h"
#include "http/wire/body.h"

namespace varve::http {
namespace {

using operations::Description;

// A stranger has only a name, a password or a token to send.
constexpr size_t kStrangersBytes = 64 * limits::kKiB;

bool IsForAnyone(const Description& description) {
  return description.needs.target == operations::Target::kAnyone;
}

Json JsonBody(const Description& description, Exchange& exchange) {
  size_t most = IsForAnyone(description) ? kStrangersBytes : limits::kRequestBytes;
  if (description.Is(operations::kInline)) most = limits::kInlineBytes;
  const std::string text = WholeBody(exchange, most);
  return text.empty() ? Json::Object() : Json::Parse(text, "The request");
}

void AddIdempotencyKey(std::string_view key, Json& request) {
  if (!IsUtf8(key) || key.contains('\0')) {
    throw Refusal("bad_request", "The Idempotency-Key is not text.", "Give it in UTF-8.");
  }
  if (!request["idempotency_key"].is_null() && request["idempotency_key"].text() != key) {
    throw Refusal("bad_field", "The Idempotency-Key header and the field idempotency_key differ.",
                  "Give only one of them.");
  }
  request.Set("idempotency_key", key);
}

Json RequestOf(const Route& route, const Visit& visit) {
  const operations::Operation& operation = route.operation();
  Json request = route.RequestOf(visit.target, route.TakesJson()
                                                   ? JsonBody(operation.description, visit.exchange)
                                                   : Json::Object());
  const std::string_view key = visit.request().Header("Idempotency-Key");
  if (!key.empty() && FindField(operation.request, "idempotency_key") != nullptr) {
    AddIdempotencyKey(key, request);
  }
  if (operation.description.Is(operations::kGivesRows) && request["format"].is_null()) {
    if (const auto format = AcceptedFormat(visit.request().Header("Accept"))) {
      request.Set("format", *format);
    }
  }
  return request;
}

}  // namespace

Api::Api(operations::Service& service, std::span<const operations::Operation> table,
         bool secure_cookies)
    : service_(service), routes_(RoutesOf(table)), secure_cookies_(secure_cookies) {
  std::ranges::stable_sort(routes_, &Route::IsMoreLiteralThan);
}

const Route& Api::Find(Visit& visit) const {
  std::vector<std::string> allowed;
  for (const Route& route : routes_) {
    if (!route.Fits(visit.target)) continue;
    if (route.method() == visit.method()) return route;
    if (!std::ranges::contains(allowed, route.method())) allowed.push_back(route.method());
  }
  if (allowed.empty()) Visit::RefuseAddress();
  visit.RefuseMethod(Join(allowed));
}

void Api::Serve(Visit& visit) const {
  const Route& route = Find(visit);
  const Description& description = route.operation().description;
  visit.route = route.pattern();
  visit.operation = description.name;

  Headers headers;
  operations::Call call{.principal = Authenticate(service_, visit, IsForAnyone(description)),
                        .address = visit.address,
                        .keep_session = SessionKeeper(headers, secure_cookies_),
                        .abandoned = [&] { return visit.exchange.ClientLeft(); }};
  visit.user = call.principal.name;
  const Json request = RequestOf(route, visit);
  if (description.Is(operations::kTakesBytes)) call.body = BodyOf(visit.exchange);
  DownloadAnswer download(visit.exchange);
  if (description.Is(operations::kGivesBytes) ||
      (description.Is(operations::kGivesRows) && AsksForStream(request))) {
    call.open_stream = std::bind_front(&DownloadAnswer::Open, &download);
  }

  const Json answer = service_.Perform(route.operation(), call, request);
  if (download.opened()) return download.Finish();
  if (description.Is(operations::kAsJob)) {
    const Json job = Json::Object({{"id", answer["id"]}});
    headers.emplace_back("Location", RouteNamed(routes_, "jobs.show").TargetFor(job));
  }
  Response response = JsonResponse(StatusOf(description), answer);
  std::ranges::move(headers, std::back_inserter(response.headers));
  visit.exchange.Answer(response);
}

int StatusOf(const Description& description) {
  if (description.Is(operations::kAsJob)) return 202;
  return description.Is(operations::kCreates) ? 201 : 200;
}

}  // namespace varve::http
