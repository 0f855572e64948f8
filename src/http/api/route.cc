#include "http/api/route.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "http/field_text.h"

namespace varve::http {
namespace {

Error UnknownParameter(const Route& route, const std::string& name) {
  std::vector<std::string> known;
  for (const Shape& part : route.operation().request.parts) {
    if (!route.IsInPath(part.field.name)) known.emplace_back(part.field.name);
  }
  std::string hint = fmt::format("{}It takes {}.", Suggestion(name, known), Join(known));
  if (route.TakesJson()) hint = "Put its fields in a JSON body.";
  if (known.empty()) hint = "It takes none.";
  return Refusal(
      "bad_field",
      fmt::format("{} {} has no parameter \"{}\".", route.method(), route.pattern(), Shorten(name)),
      hint);
}

}  // namespace

Route::Route(const operations::Operation& operation) : operation_(&operation) {
  const std::vector<std::string> words = Split(operation.description.route, ' ');
  Invariant(words.size() == 2, "a route is a method and a path");
  method_ = words[0];
  pattern_ = std::string(kApiRoot) + words[1];
  for (const std::string& text : Split(pattern_.substr(1), '/')) {
    const bool is_field = text.starts_with('{');
    segments_.push_back({is_field ? text.substr(1, text.size() - 2) : text, is_field});
    if (is_field && FindField(operation.request, segments_.back().text) == nullptr) {
      Invariant(false, fmt::format("{} in {} is a field", text, operation.description.route));
    }
  }
}

bool Route::IsInPath(std::string_view field) const {
  return std::ranges::any_of(
      segments_, [&](const Segment& segment) { return segment.is_field && segment.text == field; });
}

bool Route::TakesJson() const {
  return method_ != "GET" && method_ != "DELETE" &&
         !operation_->description.Is(operations::kTakesBytes);
}

bool Route::Fits(const net::Target& target) const {
  return std::ranges::equal(segments_, target.segments,
                            [](const Segment& segment, const std::string& text) {
                              return segment.is_field || segment.text == text;
                            });
}

bool Route::IsMoreLiteralThan(const Route& other) const {
  return std::ranges::lexicographical_compare(segments_, other.segments_, {}, &Segment::is_field,
                                              &Segment::is_field);
}

Json Route::RequestOf(const net::Target& target, Json body) const {
  if (body.kind() != Json::Kind::kObject) {
    throw Refusal("bad_json", "The request's body is not a JSON object.", "Put its fields in { }.");
  }
  std::map<std::string, std::vector<std::string>> texts;
  for (const auto& [name, text] : target.query) {
    if (TakesJson() || IsInPath(name) || FindField(operation_->request, name) == nullptr) {
      throw UnknownParameter(*this, name);
    }
    texts[name].push_back(text);
  }
  for (size_t i = 0; i < segments_.size(); ++i) {
    if (segments_[i].is_field) texts[segments_[i].text].push_back(target.segments[i]);
  }
  for (const auto& [name, given] : texts) {
    Json value = ValueOfTexts(*FindField(operation_->request, name), given, name);
    if (!body[name].is_null() && body[name] != value) {
      throw Refusal("bad_field", fmt::format("The address and the body differ on \"{}\".", name),
                    "Leave it out of the body.");
    }
    body.Set(name, std::move(value));
  }
  return body;
}

std::string Route::TargetFor(const Json& request) const {
  std::string path;
  for (const Segment& segment : segments_) {
    path +=
        "/" + (segment.is_field ? net::PercentEncoded(request[segment.text].text()) : segment.text);
  }
  net::Query query;
  for (const Shape& part : operation_->request.parts) {
    const std::string_view name = part.field.name;
    if (TakesJson() || IsInPath(name) || request[name].is_null()) continue;
    for (std::string& text : TextsOfValue(part, request[name])) {
      query.emplace_back(name, std::move(text));
    }
  }
  return query.empty() ? path : path + "?" + net::QueryText(query);
}

Json Route::BodyFor(const Json& request) const {
  Json body = Json::Object();
  for (const auto& [name, value] : request.members()) {
    if (!IsInPath(name)) body.Set(name, value);
  }
  return body;
}

std::vector<Route> RoutesOf(std::span<const operations::Operation> operations) {
  std::vector<Route> routes;
  for (const operations::Operation& operation : operations) {
    if (!operation.description.route.empty()) routes.emplace_back(operation);
  }
  return routes;
}

const Route& RouteNamed(std::span<const Route> routes, std::string_view operation) {
  const auto found = std::ranges::find(
      routes, operation, [](const Route& route) { return route.operation().description.name; });
  Invariant(found != routes.end(), fmt::format("{} has a route", operation));
  return *found;
}

}  // namespace varve::http
