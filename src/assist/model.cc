#include "assist/model.h"

#include <fmt/format.h>

#include <chrono>

#include "base/text.h"
#include "net/fetch.h"

namespace varve::assist {
namespace {

using Moment = std::chrono::steady_clock::time_point;

constexpr size_t kSampleBytes = 60;
constexpr std::string_view kEndOfReasoning = "</think>";

Json Message(std::string_view role, const std::string& content) {
  return Json::Object({{"role", role}, {"content", content}});
}

// What every endpoint takes.
Json PlainRequest(const Model& model, const Prompt& prompt) {
  Json messages = Json::Array({Message("system", prompt.task)});
  for (size_t i = 0; i < prompt.turns.size(); ++i)
    messages.Append(Message(i % 2 == 0 ? "user" : "assistant", prompt.turns[i]));
  Json request = Json::Object({{"messages", std::move(messages)}});
  if (!model.name.empty()) request.Set("model", model.name);
  return request;
}

Json Constrained(Json request, const Prompt& prompt) {
  const Json schema =
      Json::Object({{"name", "suggestion"}, {"strict", true}, {"schema", prompt.schema}});
  request.Set("temperature", 0);
  request.Set("max_tokens", prompt.most_tokens);
  request.Set("response_format", Json::Object({{"type", "json_schema"}, {"json_schema", schema}}));
  return request;
}

net::Response Post(const Model& model, const Json& request, Moment deadline) {
  const auto is_late = [&] { return std::chrono::steady_clock::now() >= deadline; };
  net::Outgoing outgoing{
      .method = "POST",
      .url = model.url + (model.url.ends_with('/') ? "" : "/") + "chat/completions",
      .headers = {{"Content-Type", "application/json"}},
      .body = request.Dump(),
      .abandoned = [&] { return is_late() || (model.abandoned && model.abandoned()); }};
  if (!model.key.empty()) outgoing.headers.emplace_back("Authorization", "Bearer " + model.key);
  try {
    return net::Fetch(outgoing);
  } catch (const Error& error) {
    if (is_late()) {
      throw Refusal(
          "model_slow",
          fmt::format("The model did not answer in {}.", Counted(model.seconds, "second")),
          "Try again, or ask for less. The operator can raise model_seconds.");
    }
    if (error.code != "unreachable") throw;
    throw Refusal("model_failed", "The model could not be reached, or gave no whole answer.",
                  "Try again. If it lasts, the operator should check model_url.");
  }
}

// An endpoint's own words may quote the key, so they are not passed on.
Error TurnedDown(int status) {
  std::string hint = "Try again later.";
  if (status == 401 || status == 403) {
    hint = "The operator should check model_key.";
  } else if (status == 404 || status < 400) {
    hint = "The operator should check model_name, and model_url, which usually ends in /v1.";
  } else if (status < 429) {
    hint = "It may have been sent more than it can read. Ask about one dataset, or fewer columns.";
  }
  return Refusal("model_failed", fmt::format("The model's endpoint answered {}.", status), hint);
}

}  // namespace

std::string Complete(const Model& model, const Prompt& prompt) {
  const Moment deadline = std::chrono::steady_clock::now() + std::chrono::seconds(model.seconds);
  const Json plain = PlainRequest(model, prompt);
  net::Response response = Post(model, Constrained(plain, prompt), deadline);
  // Some endpoints refuse a schema, and some models a temperature.
  if (response.status == 400 || response.status == 422) response = Post(model, plain, deadline);
  if (response.status != 200) throw TurnedDown(response.status);
  const Json answer = ObjectIn(response.body);
  const std::vector<Json>& choices = answer["choices"].items();
  if (choices.empty()) throw Unusable("a chat completion");
  const std::string& reply = choices.front()["message"]["content"].text();
  const size_t reasoned = reply.find(kEndOfReasoning);
  return reasoned == std::string::npos ? reply : reply.substr(reasoned + kEndOfReasoning.size());
}

Json ObjectIn(std::string_view reply) {
  const size_t start = reply.find('{');
  const size_t end = reply.rfind('}');
  if (start == std::string::npos || end == std::string::npos || end < start) return {};
  try {
    return Json::Parse(reply.substr(start, end + 1 - start), "The reply");
  } catch (const Error&) {
    return {};
  }
}

Error Unusable(std::string_view wanted) {
  return Refusal("model_unusable", fmt::format("The model did not answer with {}.", wanted),
                 "Try again. If it lasts, the operator should choose an abler model.");
}

Json TextSchema(int64_t most_characters) {
  return Json::Object({{"type", "string"}, {"maxLength", most_characters}});
}

Json ObjectSchema(std::vector<Json::Member> members) {
  Json required = Json::Array();
  for (const auto& [name, schema] : members) required.Append(name);
  return Json::Object({{"type", "object"},
                       {"properties", Json::Object(std::move(members))},
                       {"required", std::move(required)},
                       {"additionalProperties", false}});
}

std::string SampleText(const Json& value) {
  const bool is_text = value.kind() == Json::Kind::kString;
  return is_text ? Json(Shorten(value.text(), kSampleBytes)).Dump()
                 : Shorten(value.Dump(), kSampleBytes);
}

}  // namespace varve::assist
