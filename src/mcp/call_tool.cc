#include "mcp/call_tool.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/binding.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "mcp/results.h"

namespace varve::mcp {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kDefaultLimit = 25;
constexpr int64_t kJobSeconds = 30;

// The operation has more fields than the tool, and those must not be reached.
Json RequestOf(const Tool& tool, const Json& arguments) {
  const Shape shape = tool.Request();
  std::vector<FieldInfo> fields(shape.parts.size());
  std::ranges::transform(shape.parts, fields.begin(), &Shape::field);
  Json request = arguments.is_null() ? Json::Object() : arguments;
  binding_detail::Path{.document = "The call", .unknown = UnknownFields::kRefuse}.CheckFields(
      request, fields);
  if (FieldOf(shape, "limit") != nullptr && request["limit"].is_null())
    request.Set("limit", kDefaultLimit);
  if (const std::string& link = request["token"].text(); !link.empty())
    request.Set("token", link.substr(link.find_last_of("#/") + 1));
  return request;
}

// It says the same of a file that is elsewhere as of one that does not exist.
fs::path SharedFile(const Assistant& assistant, const std::string& name) {
  std::error_code absent;
  const fs::path path = fs::canonical(assistant.files / name, absent);
  if (!absent && !name.contains('\0') && fs::is_regular_file(path) &&
      std::ranges::mismatch(assistant.files, path).in1 == assistant.files.end()) {
    return path;
  }
  throw Refusal("file_not_found",
                fmt::format("There is no file {} in {}.", Shorten(name), assistant.files.string()),
                "Ask the user for its name, or to put it there.");
}

// The file goes the way of an upload, since an assistant's request never holds a path.
Json PerformWithFile(const Assistant& assistant, const Tool& tool, const Json& arguments) {
  const fs::path path = SharedFile(assistant, arguments[kFile.name].text());
  File file = File::Open(path);
  Assistant sender = assistant;
  sender.call.body = {file.Size(), [&](const operations::ByteSink& sink) {
                        for (std::string piece; !(piece = file.ReadAll(limits::kMiB)).empty();)
                          sink(piece);
                      }};
  const Json id =
      sender.Perform("uploads.create", Json::Object({{"name", path.filename().string()}}))["id"];
  const auto discard = [&](void*) {
    try {
      assistant.Perform("uploads.delete", Json::Object({{"id", id}}));
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it must not hide the answer.
    }
  };
  const std::shared_ptr<void> on_leaving(nullptr, discard);
  Json request = Json::Object({{"files", Json::Array({id})}});
  for (const auto& [name, value] : arguments.members()) {
    if (name != kFile.name) request.Set(name, value);
  }
  return assistant.Perform(tool.operation, request);
}

Json AnswerOfJob(const Assistant& assistant, const Json& queued) {
  const Json job =
      assistant.Perform("jobs.show", Json::Object({{"id", queued["id"]}, {"wait", kJobSeconds}}));
  if (!job["answer"].is_null()) return job["answer"];
  if (!job["error"].is_null()) throw FromJson<Error>(job["error"], "A job's refusal");
  throw Refusal("still_running", "The server is busy, and will do it in its turn.",
                "Do not repeat the call. Look for it later with list_proposals.");
}

Json Perform(const Assistant& assistant, const Tool& tool, const Json& request) {
  if (tool.offered == Offered::kWithFiles) return PerformWithFile(assistant, tool, request);
  Json answer = assistant.Perform(tool.operation, request);
  const bool is_job = operations::OperationNamed(tool.operation).description.Is(operations::kAsJob);
  return is_job && assistant.IsOnServer() ? AnswerOfJob(assistant, answer) : answer;
}

void AddLatest(const Assistant& assistant, const Json& request, Json& answer) {
  const Json& name = answer["dataset"].is_null() ? request["name"] : answer["dataset"];
  if (name.is_null()) return;
  try {
    answer.Set(kLatest.name, assistant.Perform("datasets.show", Json::Object({{"name", name}})));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a metric, or in the trash, has none.
  }
}

}  // namespace

std::variant<Json, Question> CallTool(const Assistant& assistant, const Tool& tool,
                                      const Json& arguments, const Elicitation& elicitation) {
  try {
    const Json request = RequestOf(tool, arguments);
    const bool asks = tool.operation == "proposals.approve";
    std::variant<Json, Question> outcome =
        asks ? SeekApproval(assistant, request["name"].AsString(), elicitation)
             : Perform(assistant, tool, request);
    Json* const answer = std::get_if<Json>(&outcome);
    if (answer == nullptr) return outcome;
    if (FieldOf(tool.Answer(), kLatest.name) != nullptr) AddLatest(assistant, request, *answer);
    std::string next;
    if ((*answer)["state"].text() == "waiting" && (*answer)["dry_run"].is_null()) {
      next = fmt::format("{} the user to {}.", asks ? "Ask" : "Call request_approval, or ask",
                         WhereToDecide(assistant, (*answer)["dataset"].text()));
    }
    return ResultOf(tool, *answer, next);
  } catch (const std::exception&) {
    const Error error = operations::CurrentError();
    const bool is_private = error.blame == Blame::kMachine && assistant.disclose;
    return RefusalOf(tool, is_private ? assistant.disclose(error) : error);
  }
}

}  // namespace varve::mcp
