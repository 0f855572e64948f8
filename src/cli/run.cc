#include "cli/run.h"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "base/binding.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/flags.h"
#include "cli/present.h"
#include "cli/progress_bar.h"
#include "cli/terminal.h"
#include "operations/context.h"
#include "operations/table.h"

namespace varve::cli {
namespace {

std::optional<std::filesystem::path> Variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::filesystem::path WorkspaceFolder(const Invocation& invocation) {
  if (invocation.workspace == "") throw UsageError("-w is empty.", "Give it a folder.");
  if (invocation.workspace) return *invocation.workspace;
  if (const auto folder = Variable("VARVE_WORKSPACE")) return *folder;
  if (const auto data = Variable("XDG_DATA_HOME")) return *data / "varve";
  if (const auto home = Variable("HOME")) return *home / ".local/share/varve";
  throw UsageError("No workspace was named.", "Give -w DIR, or set VARVE_WORKSPACE.");
}

bool Confirmed(const Error& error) {
  if (error.code != "confirmation_needed" || isatty(STDIN_FILENO) == 0 ||
      isatty(STDERR_FILENO) == 0) {
    return false;
  }
  PrintErr(error.message + " Type yes to go on: ");
  std::array<char, 16> reply{};
  return std::fgets(reply.data(), reply.size(), stdin) != nullptr &&
         Lower(Trim(reply.data())) == "yes";
}

Json Perform(const Invocation& invocation, operations::Context context, bool as_json) {
  ProgressBar bar;
  if (isatty(STDERR_FILENO) != 0)
    context.session.progress = std::bind_front(&ProgressBar::Show, &bar);
  try {
    return invocation.operation->run(context, invocation.request);
  } catch (const Error& error) {
    if (as_json || !Confirmed(error)) throw;
  }
  Json request = invocation.request;
  request.Set("yes", true);
  return invocation.operation->run(context, request);
}

void Answer(const Invocation& invocation, bool as_json) {
  operations::FolderWorkspace workspace(WorkspaceFolder(invocation));
  operations::Context context = workspace.ContextFor(access::FolderOwner());
  const std::string_view name = invocation.operation->description.name;
  const std::string format = name == "query.run" ? invocation.request["format"].text() : "";
  const bool streams = !as_json && (format == "csv" || format == "jsonl");
  if (streams) context.stream = PrintOut;
  const Json answer = Perform(invocation, std::move(context), as_json);
  if (!streams)
    return PrintOut(as_json || format == "json" ? answer.Dump() + "\n" : Present(name, answer));
  const std::string versions = PresentVersionsRead(answer["datasets"]);
  if (!versions.empty()) PrintErr(versions + "\n");
}

// The exception being handled, as the refusal that a person gets.
Error CurrentError() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return MachineFailure("out_of_memory",
                          "The machine ran out of memory. Nothing was half written.",
                          "Free some memory and try again.");
  } catch (const std::filesystem::filesystem_error& error) {
    return SystemFailure("use " + error.path1().string(), error.code().value());
  } catch (const std::exception& error) {
    return MachineFailure(
        "internal", std::string("varve failed: ") + error.what(),
        "This is a fault in varve. Please report it with the command that you ran.");
  }
}

void Report(Error error, std::string_view command, bool as_json) {
  if (!as_json) return PrintErr(PresentError(error, command));
  if (!command.empty()) {
    error.message += " " + error.hint;
    error.hint = command;
  }
  try {
    PrintOut(Json::Object({{"error", ToJson(error)}}).Dump() + "\n");
  } catch (const std::exception&) {
    PrintErr(PresentError(error, ""));
  }
}

}  // namespace

int Run(std::span<const std::string> words) {
  const std::vector<operations::Operation> table = operations::AllOperations();
  const bool as_json = WantsJson(words);
  Invocation invocation;
  try {
    invocation = ParseArguments(words, table);
    if (invocation.operation == nullptr) {
      PrintOut(invocation.text);
    } else {
      Answer(invocation, as_json);
    }
    return 0;
  } catch (const OutputClosed&) {
    return 0;
  } catch (const std::exception&) {
    const Error error = CurrentError();
    const bool curable = !error.flags.empty() && invocation.operation != nullptr;
    Report(error, curable ? CommandWith(words, error.flags, invocation.operation->request) : "",
           as_json);
    return static_cast<int>(error.blame);
  }
}

}  // namespace varve::cli
