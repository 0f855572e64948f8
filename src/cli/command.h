// The commands: those of the operations, and the few that are the command line's own.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "operations/operation.h"

namespace varve::cli {

struct Invocation;

struct Command {
  std::string_view name;  // "load", or "users add" in the group `users`.
  std::string_view help;
  Shape request;

  // One of the two.
  const operations::Operation* operation = nullptr;
  void (*run)(const Invocation&, std::span<const operations::Operation> table) = nullptr;

  // Empty if its name is one word.
  std::string_view group() const;
};

struct Invocation {
  const Command* command = nullptr;  // Null if there is only `text` to show.
  Json request;
  std::vector<FieldInfo> passwords;  // Fields that are still to be asked for.
  std::string text;                  // Help, or the version.

  bool as_json = false;
  std::optional<std::string> workspace;
  std::optional<std::string> server;
  std::optional<std::string> ca_file;
  std::optional<std::string> output;  // Where a file that is given goes.
};

// `table` must outlive them.
std::vector<Command> AllCommands(std::span<const operations::Operation> table);

// Each is in a file of its name.
Command ServeCommand();
Command McpCommand();
Command LoginCommand();
Command LogoutCommand();
Command CompletionsCommand();

// These are in custody.cc.
Command BackupCommand();
Command MigrateCommand();
Command RecoverCommand();

}  // namespace varve::cli
