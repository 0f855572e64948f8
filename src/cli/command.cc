#include "cli/command.h"

namespace varve::cli {

std::string_view Command::group() const {
  return name.contains(' ') ? name.substr(0, name.find(' ')) : "";
}

std::vector<Command> AllCommands(std::span<const operations::Operation> table) {
  std::vector<Command> commands;
  for (const operations::Operation& operation : table) {
    const operations::Description& description = operation.description;
    if (description.command.empty()) continue;
    commands.push_back({description.command, description.help, operation.request, &operation});
  }
  for (const auto own : {BackupCommand, MigrateCommand, RecoverCommand, ServeCommand, McpCommand,
                         LoginCommand, LogoutCommand, CompletionsCommand})
    commands.push_back(own());
  return commands;
}

}  // namespace varve::cli
