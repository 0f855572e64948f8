#include "cli/run.h"

#include <malloc.h>

#include "base/binding.h"
#include "cli/arguments.h"
#include "cli/flags.h"
#include "cli/perform.h"
#include "cli/present.h"
#include "cli/terminal.h"
#include "operations/service.h"
#include "operations/table.h"

namespace varve::cli {
namespace {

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

// A command ends soon, and until then uses one block's buffers for the next. Giving them back to
// the system each time would double the pages that a load has to fault in.
void KeepFreedMemory() {
  constexpr int kKeptBytes = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  mallopt(M_TRIM_THRESHOLD, 2 * kKeptBytes);
}

}  // namespace

int Run(std::span<const std::string> words) {
  const std::vector<operations::Operation> table = operations::AllOperations();
  const std::vector<Command> commands = AllCommands(table);
  Invocation invocation;
  try {
    invocation = ParseArguments(words, commands);
    if (invocation.command == nullptr) {
      PrintOut(invocation.text);
    } else if (invocation.command->operation == nullptr) {
      invocation.command->run(invocation, table);
    } else {
      KeepFreedMemory();
      Perform(invocation, table);
    }
    return 0;
  } catch (const OutputClosed&) {
    return 0;
  } catch (const std::exception&) {
    const Error error = operations::CurrentError();
    const bool curable = !error.flags.empty() && invocation.command != nullptr;
    Report(error, curable ? CommandWith(words, error.flags, invocation.command->request) : "",
           WantsJson(words));
    return static_cast<int>(error.blame);
  }
}

}  // namespace varve::cli
