#include "cli/perform.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include "base/file.h"
#include "base/text.h"
#include "cli/places.h"
#include "cli/present.h"
#include "cli/progress_bar.h"
#include "cli/prompts.h"
#include "cli/remote.h"
#include "cli/terminal.h"
#include "datasets/output_file.h"
#include "http/api/download.h"
#include "http/settings.h"
#include "operations/service.h"

namespace varve::cli {
namespace {

using operations::Call;
using operations::Operation;

// The request with its passwords. The last is the one that is being set.
Json WithPasswords(const Invocation& invocation) {
  Json request = invocation.request;
  for (const FieldInfo& field : invocation.passwords) {
    std::string label(field.name);
    std::ranges::replace(label, '_', ' ');
    label.front() += 'A' - 'a';
    const bool is_last = &field == &invocation.passwords.back();
    request.Set(field.name, is_last ? AskNewSecret(label) : AskSecret(label));
  }
  return request;
}

bool Confirmed(const Error& error) {
  return error.code == "confirmation_needed" && HasTerminal() &&
         Lower(Trim(Ask(error.message + " Type yes to go on"))) == "yes";
}

// Ctrl-C must call off the work on Trino, which would go on. A second one ends the program.
std::function<bool()> WatchForInterruption() {
  static std::atomic<bool> interrupted = false;
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return [] { return interrupted.load(); };
}

Reply Try(const Invocation& invocation, std::span<const Operation> table, Call call,
          const Json& request) {
  const Operation& operation = *invocation.command->operation;
  ProgressBar bar;
  if (isatty(STDERR_FILENO) != 0) call.progress = std::bind_front(&ProgressBar::Show, &bar);
  if (const std::optional<std::string> server = NamedServer(invocation)) {
    http::Client client(AccessTo(*server, invocation), table);
    return PerformRemotely(client, operation, call, request);
  }
  call.principal = access::FolderOwner();
  const std::filesystem::path folder = WorkspaceFolder(invocation);
  // Only these have a use for the other settings.
  const operations::Settings settings = operation.description.name.starts_with("suggestions.")
                                            ? http::ReadSettings(folder, std::nullopt, {}).workspace
                                            : http::ReadPlaces(folder);
  if (request["engine"].text() == "trino" ||
      (operation.description.name == "derived.rebuild" && !settings.trino_url.empty()))
    call.abandoned = WatchForInterruption();
  return {operations::Service(folder, settings).Perform(operation, call, request)};
}

Reply TryOrConfirm(const Invocation& invocation, std::span<const Operation> table,
                   const Call& call) {
  Json request = WithPasswords(invocation);
  try {
    return Try(invocation, table, call, request);
  } catch (const Error& error) {
    if (invocation.as_json || !Confirmed(error)) throw;
  }
  request.Set("yes", true);
  return Try(invocation, table, call, request);
}

void Save(const Invocation& invocation, std::span<const Operation> table) {
  DraftFile draft(datasets::Destination(*invocation.output));
  int64_t size = 0;
  const auto write = [&](std::string_view bytes) {
    draft.Write(bytes);
    size += std::ssize(bytes);
  };
  TryOrConfirm(invocation, table, {.open_stream = [&](const auto&) { return write; }});
  draft.Publish();
  PrintOut(invocation.as_json
               ? Json::Object({{"file", *invocation.output}, {"bytes", size}}).Dump() + "\n"
               : fmt::format("Wrote {} ({}).\n", Printable(*invocation.output), Size(size)));
}

void Stream(const Invocation& invocation, std::span<const Operation> table) {
  const Reply reply =
      TryOrConfirm(invocation, table, {.open_stream = [](const auto&) { return PrintOut; }});
  const std::string versions = PresentVersionsRead(reply.answer["datasets"]);
  if (!versions.empty()) PrintErr(versions + "\n");
}

}  // namespace

void Perform(const Invocation& invocation, std::span<const Operation> table) {
  const operations::Description& description = invocation.command->operation->description;
  if (invocation.output) return Save(invocation, table);
  if (description.Is(operations::kGivesBytes)) {
    if (invocation.as_json)
      throw UsageError("--json leaves no room for the file.", "Give -o FILE.");
    return Stream(invocation, table);
  }
  const bool gives_rows = description.Is(operations::kGivesRows);
  if (gives_rows && !invocation.as_json && http::AsksForStream(invocation.request)) {
    return Stream(invocation, table);
  }
  const Reply reply = TryOrConfirm(invocation, table, {});
  if (invocation.as_json || (gives_rows && invocation.request["format"].text() == "json")) {
    return PrintOut(reply.answer.Dump() + "\n");
  }
  PrintOut(Present(reply.waits ? "jobs.show" : description.name, reply.answer));
}

}  // namespace varve::cli
