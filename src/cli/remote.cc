#include "cli/remote.h"

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "base/binding.h"
#include "base/file.h"
#include "datasets/output_file.h"
#include "formats/input.h"
#include "http/api/download.h"
#include "http/field_text.h"
#include "http/stop_signals.h"
#include "http/wire/statuses.h"

namespace varve::cli {
namespace {

namespace fs = std::filesystem;
using operations::Call;

// How many polls in a row may fail, a second apart. A server that restarts resumes its jobs.
constexpr int kFailedPolls = 30;

Json ById(const Json& id) { return Json::Object({{"id", id}}); }

// A file that the operation writes.
struct Output {
  std::string path;  // As it was given.
  fs::path destination = datasets::Destination(path);
  std::string name = fs::path(path).filename();  // All that the server is told.
};

// The files that the operation reads. Those that it leaves on the server are discarded.
class Uploads {
 public:
  explicit Uploads(http::Client& client) : client_(client) {}
  Uploads(const Uploads&) = delete;
  Uploads& operator=(const Uploads&) = delete;

  ~Uploads() {
    try {
      for (const Json& id : ids_) client_.Call("uploads.delete", ById(id));
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): taken, or soon to expire.
    }
  }

  // Gives the ids that stand for the paths.
  Json Send(const Shape& field, const Json& paths, const Call& call) {
    const auto inputs = formats::GatherInputs(http::TextsOfValue(field, paths));
    uint64_t total = 0;
    for (const formats::Input& input : inputs) total += input.size;
    uint64_t done = 0;
    const auto sent = [&](uint64_t bytes) {
      if (call.progress) call.progress(done + bytes, total, 0);
    };
    Json ids;
    for (const formats::Input& input : inputs) {
      const Json request = Json::Object({{"name", input.name}});
      ids_.push_back(client_.Call("uploads.create", request, {input.path, sent})["id"]);
      ids.Append(ids_.back());
      done += input.size;
    }
    return ids;
  }

  // For a job that may still need them.
  void Keep() { ids_.clear(); }

 private:
  http::Client& client_;
  std::vector<Json> ids_;
};

void Download(http::Client& client, const Json& id, const Output& output) {
  DraftFile draft(output.destination);
  const auto open = [&](const operations::Download&) -> operations::ByteSink {
    return std::bind_front(&DraftFile::Write, &draft);
  };
  client.Call("exports.download", ById(id), {.open_stream = open});
  draft.Publish();
  client.Call("exports.delete", ById(id));
}

Json Poll(http::Client& client, const Json& id) {
  for (int failures = 1;; ++failures) {
    try {
      return client.Call("jobs.show", Json::Object({{"id", id}, {"wait", 1}}));
    } catch (const Error& error) {
      if (http::StatusOf(error) < 500) throw;
      if (failures == kFailedPolls) {
        Error unknown = MachineFailure(
            "outcome_unknown", error.message,
            fmt::format("The job may still finish. Look with `varve jobs show {}`.", id.text()));
        unknown.id = id.text();
        throw std::move(unknown);
      }
    }
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
}

Reply Await(http::Client& client, Json job, const Call& call) {
  http::StopSignals signals;
  bool cancelling = false;
  while (job["state"].text() == "queued" || job["state"].text() == "running") {
    if (signals.Arrived() && !std::exchange(cancelling, true)) {
      try {
        client.Call("jobs.cancel", ById(job["id"]));
      } catch (const Error& error) {
        if (error.blame == Blame::kMachine) throw;  // Otherwise it has just ended.
      }
    }
    job = Poll(client, job["id"]);
    if (call.progress && !job["total_bytes"].is_null()) {
      call.progress(job["bytes"].AsInt(), job["total_bytes"].AsInt(), job["rows"].AsInt());
    }
  }
  if (job["state"].text() == "waiting") return {job, true};
  if (job["state"].text() == "done") return {job["answer"]};
  if (!job["error"].is_null()) throw http::ErrorFrom(job["error"]);
  throw Refusal("cancelled", "The job was cancelled. Nothing was written.", "");
}

Reply Send(http::Client& client, const operations::Description& description, const Call& call,
           Json request) {
  if (!call.open_stream && description.Is(operations::kGivesRows) && http::AsksForStream(request)) {
    request.Set("format", "json");
  }
  Json answer = client.Call(description.name, request, {.open_stream = call.open_stream});
  return description.Is(operations::kAsJob) ? Await(client, answer, call) : Reply{answer};
}

// The answer that a folder would have given.
Json WithLocalPath(const Json& answer, const Output& output) {
  Json local = Json::Object();
  for (const auto& [name, value] : answer.members()) {
    if (name != "export") local.Set(name, name == "file" ? output.path : value);
  }
  return local;
}

void UseLocalPath(Error& error, const Output& output) {
  error.id.clear();
  if (const size_t at = error.message.rfind(output.name); at != std::string::npos) {
    error.message.replace(at, output.name.size(), output.path);
  }
}

}  // namespace

Reply PerformRemotely(http::Client& client, const operations::Operation& operation,
                      const Call& call, const Json& request) {
  Json sent = request;
  std::optional<Output> output;
  std::vector<const Shape*> inputs;
  for (const Shape& part : operation.request.parts) {
    const std::string_view field = part.field.name;
    if (!Has(part, kLocalPath) || request[field].is_null()) continue;
    if (Has(part, kOutputPath)) {
      sent.Set(field, output.emplace(request[field].text()).name);
    } else if (!operation.description.Is(operations::kFolderOnly)) {
      inputs.push_back(&part);
    }
  }
  Uploads uploads(client);
  for (const Shape* part : inputs) {
    sent.Set(part->field.name, uploads.Send(*part, request[part->field.name], call));
  }
  Reply reply;
  try {
    reply = Send(client, operation.description, call, sent);
  } catch (Error& error) {
    if (error.blame == Blame::kMachine) {
      uploads.Keep();
    } else if (output && !error.id.empty()) {
      Download(client, error.id, *output);
      UseLocalPath(error, *output);
    }
    throw;
  }
  if (reply.waits) uploads.Keep();
  if (output && !reply.answer["export"].text().empty()) {
    Download(client, reply.answer["export"], *output);
    reply.answer = WithLocalPath(reply.answer, *output);
  }
  return reply;
}

}  // namespace varve::cli
