#include "cli/arguments.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/flags.h"

namespace varve::cli {
namespace {

using operations::Operation;

CLI::Option* AddField(CLI::App& command, const Shape& shape) {
  const std::string name = FlagName(shape.field);
  const std::string help(shape.field.help);
  if (shape.kind == Shape::kBool) {
    return command.add_flag(
        shape.optional ? fmt::format("{},!--no-{}", name, name.substr(2)) : name, help);
  }
  CLI::Option* option = command.add_option(name, help)->type_name(Placeholder(shape));
  if (shape.kind == Shape::kList || shape.kind == Shape::kMap) {
    const bool positional = (shape.field.traits & kPositional) != 0;
    option->expected(1, -1)->allow_extra_args(positional)->take_all();
  }
  return option->required((shape.field.traits & kNeeded) != 0);
}

Json RequestOf(CLI::App& command, const Shape& request) {
  Json json = Json::Object();
  for (const Shape& shape : request.parts) {
    const CLI::Option* option = command.get_option(FlagName(shape.field));
    if (option->count() == 0) continue;
    json.Set(shape.field.name, shape.kind == Shape::kBool ? Json(option->as<bool>())
                                                          : FlagValue(shape, option->results()));
  }
  return json;
}

Error Unexpected(const std::string& word, const Operation* operation,
                 std::span<const Operation> table) {
  std::vector<std::string> known;
  if (operation == nullptr) {
    for (const Operation& other : table) known.emplace_back(other.description.command);
    return UsageError(fmt::format("varve has no {} {}.", word.starts_with('-') ? "flag" : "command",
                                  Shorten(word)),
                      Suggestion(word, known) + "`varve --help` lists the commands.");
  }
  for (const Shape& shape : operation->request.parts) known.push_back(FlagName(shape.field));
  const std::string_view command = operation->description.command;
  const std::string advice = word.starts_with('-') ? Suggestion(Split(word, '=').front(), known)
                                                   : "Put quotes around text that has spaces. ";
  return UsageError(fmt::format("`varve {}` does not take {}.", command, Shorten(word)),
                    fmt::format("{}See `varve {} --help`.", advice, command));
}

const Operation* Chosen(const CLI::App& app, std::span<const Operation> table) {
  if (app.get_subcommands().empty()) return nullptr;
  const std::string& command = app.get_subcommands().front()->get_name();
  return &*std::ranges::find(
      table, command, [](const Operation& operation) { return operation.description.command; });
}

}  // namespace

Invocation ParseArguments(std::span<const std::string> words, std::span<const Operation> table) {
  CLI::App app("varve keeps datasets as versioned Delta tables, and answers SQL about any version.",
               "varve");
  app.fallthrough()->allow_extras()->require_subcommand(0, 1);

  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("POSITIONALS", "ARGUMENTS");
  app.set_version_flag("--version", "varve " VARVE_VERSION);
  app.add_flag("--json", "Answer with one JSON object.");
  const CLI::Option* workspace = app.add_option("-w,--workspace",
                                                "The workspace folder; else $VARVE_WORKSPACE, else "
                                                "~/.local/share/varve.")
                                     ->type_name("DIR");
  for (const Operation& operation : table) {
    CLI::App* command = app.add_subcommand(std::string(operation.description.command),
                                           std::string(operation.description.help));
    command->group("COMMANDS");
    for (const Shape& shape : operation.request.parts) AddField(*command, shape);
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend() - 1));
  } catch (const CLI::CallForHelp&) {
    return {.text = CLI::detail::find_and_replace(app.help(), "{false}", "")};
  } catch (const CLI::CallForVersion& version) {
    return {.text = std::string(version.what()) + "\n"};
  } catch (const CLI::ParseError& error) {
    const Operation* operation = Chosen(app, table);
    throw UsageError(std::string(error.what()) + ".",
                     operation
                         ? fmt::format("See `varve {} --help`.", operation->description.command)
                         : "See `varve --help`.");
  }
  Invocation invocation{.operation = Chosen(app, table)};
  for (const std::string& extra : app.remaining(true)) {
    if (extra != "--") throw Unexpected(extra, invocation.operation, table);
  }
  if (invocation.operation == nullptr) {
    throw UsageError("varve needs a command.",
                     "Start with `varve load NAME FILE`. `varve --help` lists the commands.");
  }
  if (workspace->count() > 0) invocation.workspace = workspace->results().back();
  invocation.request = RequestOf(*app.get_subcommands().front(), invocation.operation->request);
  return invocation;
}

bool WantsJson(std::span<const std::string> words) {
  return std::ranges::contains(words.begin(), std::ranges::find(words, "--"), "--json");
}

}  // namespace varve::cli
