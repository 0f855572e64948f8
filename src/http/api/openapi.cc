#include "http/api/openapi.h"

#include <fmt/format.h>

#include <array>
#include <map>

#include "base/binding.h"
#include "base/text.h"
#include "http/api/api.h"
#include "http/api/download.h"
#include "http/field_text.h"
#include "http/sign_in/credentials.h"
#include "http/wire/statuses.h"
#include "operations/schema.h"

namespace varve::http {
namespace {

using operations::Direction;

using operations::Description;
using operations::Manner;

constexpr auto kMannerWords = std::to_array<std::pair<Manner, std::string_view>>({
    {operations::kCreates, "creates"},
    {operations::kAsJob, "as_job"},
    {operations::kTakesBytes, "takes_bytes"},
    {operations::kGivesBytes, "gives_bytes"},
    {operations::kGivesRows, "gives_rows"},
    {operations::kOnlyReads, "only_reads"},
    {operations::kForPushKeys, "for_push_keys"},
    {operations::kForPeople, "for_people"},
    {operations::kAsAnother, "as_another"},
    {operations::kFolderOnly, "folder_only"},
    {operations::kInline, "inline"},
    {operations::kForAnyKind, "for_any_kind"},
});

Json One(std::string_view key, Json value) {
  return Json::Object({{std::string(key), std::move(value)}});
}

Json Reference(std::string_view section, std::string_view name) {
  return One("$ref", fmt::format("#/components/{}/{}", section, name));
}

Json JsonContent(Json schema) { return One("application/json", One("schema", std::move(schema))); }
Json TextSchema() { return One("type", "string"); }
Json Bytes() { return One("schema", Json::Object({{"type", "string"}, {"format", "binary"}})); }

Json HeaderObject(std::string_view meaning) {
  return Json::Object({{"description", meaning}, {"schema", TextSchema()}});
}

// "DatasetsLoadAnswer", from datasets.load.
std::string AnswerName(const Description& description) {
  std::string name;
  bool starts_word = true;
  for (const char c : description.name) {
    const bool is_break = c == '.' || c == '_';
    if (!is_break) name += starts_word ? static_cast<char>(c - 'a' + 'A') : c;
    starts_word = is_break;
  }
  return name + "Answer";
}

Json Parameter(const Shape& part, bool in_path) {
  Json parameter = Json::Object({{"name", part.field.name},
                                 {"in", in_path ? "path" : "query"},
                                 {"required", in_path || Has(part, kNeeded)},
                                 {"description", part.field.help}});
  Json schema = SchemaOf(part, Direction::kRequest);
  if (part.kind == Shape::kMap) {
    const Json pair = Json::Object({{"type", "string"}, {"pattern", "="}});
    schema = Json::Object({{"type", "array"}, {"description", "KEY=VALUE"}, {"items", pair}});
  }
  const bool is_json = part.kind == Shape::kObject;
  parameter.Set(is_json ? "content" : "schema", is_json ? JsonContent(schema) : schema);
  return parameter;
}

Json Parameters(const Route& route) {
  Json parameters = Json::Array();
  const Shape& request = route.operation().request;
  for (const Shape& part : request.parts) {
    const bool in_path = route.IsInPath(part.field.name);
    if (in_path || !route.TakesJson()) parameters.Append(Parameter(part, in_path));
  }
  if (FindField(request, "idempotency_key") != nullptr) {
    Json header = HeaderObject("Stands for the field idempotency_key.");
    header.Set("name", "Idempotency-Key");
    header.Set("in", "header");
    parameters.Append(header);
  }
  return parameters;
}

// Null if it takes none.
Json RequestBody(const Route& route) {
  if (route.operation().description.Is(operations::kTakesBytes)) {
    return Json::Object({{"description", "The file. It may have Content-Encoding: gzip."},
                         {"required", true},
                         {"content", One("application/octet-stream", Bytes())}});
  }
  Shape body = route.operation().request;
  std::erase_if(body.parts, [&](const Shape& part) { return route.IsInPath(part.field.name); });
  if (!route.TakesJson() || body.parts.empty()) return {};
  const Json schema = SchemaOf(body, Direction::kRequest);
  return Json::Object(
      {{"required", !schema["required"].is_null()}, {"content", JsonContent(schema)}});
}

Json Success(const Description& description) {
  if (description.Is(operations::kGivesBytes)) {
    return Json::Object({{"description", "The file."}, {"content", One("*/*", Bytes())}});
  }
  if (description.Is(operations::kAsJob)) {
    return Json::Object(
        {{"description", "A job, whose `answer` will be " + AnswerName(description) + "."},
         {"headers", One("Location", HeaderObject("Where the job is."))},
         {"content", JsonContent(Reference("schemas", "Job"))}});
  }
  Json success = One("description", "The answer.");
  Json content = JsonContent(Reference("schemas", AnswerName(description)));
  if (description.Is(operations::kGivesRows)) {
    for (const RowFormat& format : kRowFormats) content.Set(format.media_type, Bytes());
    success.Set("headers", One(kReadingsHeader, HeaderObject("With a stream: `datasets`.")));
  }
  success.Set("content", content);
  return success;
}

Json OperationObject(const Route& route) {
  const Description& description = route.operation().description;
  Json responses = One(std::to_string(StatusOf(description)), Success(description));
  for (const RefusalStatus& refusal : RefusalStatuses()) {
    const std::string status = std::to_string(refusal.status);
    responses.Set(status, Reference("responses", "Refusal" + status));
  }
  Json manners = Json::Array();
  for (const auto& [manner, word] : kMannerWords) {
    if (description.Is(manner)) manners.Append(word);
  }
  Json object = Json::Object({{"operationId", description.name},
                              {"summary", description.help},
                              {"tags", Json::Array({Split(description.name, '.').front()})},
                              {"parameters", Parameters(route)},
                              {"responses", responses},
                              {"x-varve-permission", Spelling(description.needs.permission)},
                              {"x-varve-target", Spelling(description.needs.target)},
                              {"x-varve-command", description.command},
                              {"x-varve-manners", manners}});
  if (Json body = RequestBody(route); !body.is_null()) object.Set("requestBody", std::move(body));
  if (description.needs.target == operations::Target::kAnyone)
    object.Set("security", Json::Array());
  return object;
}

Json RefusalResponses() {
  const Json schema = Json::Object({{"type", "object"},
                                    {"properties", One("error", Reference("schemas", "Error"))},
                                    {"required", Json::Array({"error"})}});
  Json responses;
  for (const RefusalStatus& refusal : RefusalStatuses()) {
    responses.Set(
        fmt::format("Refusal{}", refusal.status),
        Json::Object({{"description", refusal.meaning}, {"content", JsonContent(schema)}}));
  }
  return responses;
}

Json SecuritySchemes() {
  const std::string csrf = fmt::format("Anything but GET also needs the header {}.", kCsrfHeader);
  return Json::Object({{"key", Json::Object({{"type", "http"}, {"scheme", "bearer"}})},
                       {"session", Json::Object({{"type", "apiKey"},
                                                 {"in", "cookie"},
                                                 {"name", kSessionCookie},
                                                 {"description", csrf}})}});
}

}  // namespace

Json OpenApiDocument(std::span<const Route> routes) {
  Json schemas = Json::Object({{"Error", SchemaOf(ShapeOf<Error>(), Direction::kAnswer)},
                               {"Job", SchemaOf(operations::JobShape(), Direction::kAnswer)}});
  std::map<std::string, Json> paths;
  for (const Route& route : routes) {
    const operations::Operation& operation = route.operation();
    paths[route.pattern()].Set(Lower(route.method()), OperationObject(route));
    if (operation.description.Is(operations::kGivesBytes)) continue;
    schemas.Set(AnswerName(operation.description), SchemaOf(operation.answer, Direction::kAnswer));
  }
  return Json::Object(
      {{"openapi", "3.1.0"},
       {"info", Json::Object({{"title", "varve"}, {"version", VARVE_VERSION}})},
       {"security", Json::Array({One("key", Json::Array()), One("session", Json::Array())})},
       {"paths", ToJson(paths)},
       {"components", Json::Object({{"schemas", schemas},
                                    {"responses", RefusalResponses()},
                                    {"securitySchemes", SecuritySchemes()}})}});
}

}  // namespace varve::http
