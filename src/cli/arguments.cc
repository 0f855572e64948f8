#include "cli/arguments.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "cli/flags.h"
#include "cli/overview.h"
#include "http/field_text.h"

namespace varve::cli {
namespace {

// A flag with a value, which may stand before any command or after it.
struct SharedFlag {
  std::string_view names;
  std::string_view placeholder;
  std::string_view help;
  std::optional<std::string> Invocation::* value;
};
constexpr auto kSharedFlags = std::to_array<SharedFlag>({
    {"-w,--workspace", "DIR",
     "The workspace folder; else $VARVE_WORKSPACE, else ~/.local/share/varve.",
     &Invocation::workspace},
    {"--server", "URL",
     "Run it on this server; else $VARVE_SERVER. The key is $VARVE_KEY, else that of `varve "
     "login`.",
     &Invocation::server},
    {"--ca-file", "FILE", "Certificates to trust for the server; else $VARVE_CA_FILE.",
     &Invocation::ca_file},
});

// What the words name, found before parsing so that only one command's flags need to be built.
struct Choice {
  const Command* command = nullptr;
  std::string group;              // If only a group was named.
  std::vector<std::string> rest;  // The other words.
};

// The place of the first word that is no shared flag or its value.
std::vector<std::string>::iterator NextWord(std::vector<std::string>& words) {
  auto word = words.begin();
  while (word < words.end() && word->starts_with('-')) {
    const bool has_value = std::ranges::any_of(kSharedFlags, [&](const SharedFlag& flag) {
      return std::ranges::contains(Split(flag.names, ','), *word);
    });
    word += has_value && word + 1 < words.end() ? 2 : 1;
  }
  return word;
}

Choice Choose(std::span<const std::string> words, std::span<const Command> commands) {
  const auto named = [&](const std::string& name) -> const Command* {
    const auto found = std::ranges::find(commands, name, &Command::name);
    return found == commands.end() ? nullptr : &*found;
  };
  Choice choice{.rest = {words.begin() + 1, words.end()}};
  auto word = NextWord(choice.rest);
  if (word != choice.rest.end() && *word == "help") {
    *word = "--help";
    word = NextWord(choice.rest);
  }
  if (word == choice.rest.end() || word->empty()) return choice;
  const std::string first = *word;
  const bool is_group = std::ranges::contains(commands, first, &Command::group);
  choice.command = named(first);
  if (choice.command == nullptr && !is_group) return choice;
  choice.rest.erase(word);
  word = NextWord(choice.rest);
  if (const Command* command = word == choice.rest.end() ? nullptr : named(first + " " + *word)) {
    choice.command = command;
    choice.rest.erase(word);
  } else if (choice.command == nullptr) {
    choice.group = first;
    choice.command = named(first + " list");
  }
  return choice;
}

void AddField(CLI::App& app, const Shape& shape) {
  const std::string name = FlagName(shape.field);
  const std::string help(shape.field.help);
  if (IsPassword(shape.field)) {
    if (!Has(shape, kNeeded)) app.add_flag(name, help);
  } else if (shape.kind == Shape::kBool) {
    app.add_flag(shape.optional ? fmt::format("{},!--no-{}", name, name.substr(2)) : name, help);
  } else {
    CLI::Option* option = app.add_option(name, help)->type_name(Placeholder(shape));
    if (shape.kind == Shape::kList || shape.kind == Shape::kMap) {
      option->expected(1, -1)->allow_extra_args(Has(shape, kPositional))->take_all();
    }
    option->required(Has(shape, kNeeded));
  }
}

void AddFlags(CLI::App& app, const Command* command, Invocation& invocation) {
  const auto keep_in = [](std::optional<std::string>& value) {
    return [&value](const std::string& text) { value = text; };
  };
  if (command != nullptr) {
    for (const Shape& shape : command->request.parts) AddField(app, shape);
    if (command->operation != nullptr &&
        command->operation->description.Is(operations::kGivesBytes)) {
      app.add_option_function<std::string>("-o,--output", keep_in(invocation.output),
                                           "Write it here, and not to standard output.")
          ->type_name("FILE");
    }
  }
  // A command's own help leaves these to the overview.
  const std::string heading = command == nullptr ? "OPTIONS" : "";
  if (app.get_option_no_throw("--version") == nullptr) {
    app.set_version_flag("--version", "varve " VARVE_VERSION)->group(heading);
  }
  app.add_flag("--json", "Answer with one JSON object.")->group(heading);
  for (const SharedFlag& flag : kSharedFlags) {
    app.add_option_function<std::string>(std::string(flag.names), keep_in(invocation.*flag.value),
                                         std::string(flag.help))
        ->type_name(std::string(flag.placeholder))
        ->group(heading);
  }
}

void TakeFields(const CLI::App& app, Invocation& invocation) {
  invocation.request = Json::Object();
  for (const Shape& shape : invocation.command->request.parts) {
    const CLI::Option* option = app.get_option_no_throw(FlagName(shape.field));
    if (option != nullptr && option->count() == 0) continue;
    if (IsPassword(shape.field)) {
      invocation.passwords.push_back(shape.field);
    } else {
      invocation.request.Set(shape.field.name, shape.kind == Shape::kBool
                                                   ? Json(option->as<bool>())
                                                   : FlagValue(shape, option->results()));
    }
  }
}

Error Unexpected(const std::string& word, const Choice& choice, std::span<const Command> commands) {
  const bool is_flag = word.starts_with('-');
  if (choice.command == nullptr || (!choice.group.empty() && !is_flag)) {
    const std::string program = choice.group.empty() ? "varve" : "varve " + choice.group;
    return UsageError(
        fmt::format("{} has no {} {}.", program, is_flag ? "flag" : "command", Shorten(word)),
        fmt::format("{}`{} --help` lists the commands.", CommandMeant(word, choice.group, commands),
                    program));
  }
  std::vector<std::string> known;
  known.reserve(choice.command->request.parts.size());
  for (const Shape& shape : choice.command->request.parts) known.push_back(FlagName(shape.field));
  const std::string_view command = choice.command->name;
  if (word.starts_with("--") && Split(word, '=').front().ends_with("password")) {
    return UsageError(
        "A password is never a flag, since other users could see it.",
        fmt::format("Type it at the prompt, or pipe it in. See `varve {} --help`.", command));
  }
  const std::string advice = is_flag ? Suggestion(Split(word, '=').front(), known)
                                     : "Put quotes around text that has spaces. ";
  return UsageError(fmt::format("`varve {}` does not take {}.", command, Shorten(word)),
                    fmt::format("{}See `varve {} --help`.", advice, command));
}

// With all that it needs: "varve load NAME FILES...".
std::string ShortestForm(const Command& command) {
  std::string form = fmt::format("varve {}", command.name);
  for (const Shape& shape : command.request.parts) {
    if (!Has(shape, kNeeded) || IsPassword(shape.field)) continue;
    form += " " + FlagName(shape.field);
    if (!Has(shape, kPositional))
      form += " " + (Placeholder(shape).empty() ? "TEXT" : Placeholder(shape));
    if (shape.kind == Shape::kList) form += "...";
  }
  return form;
}

std::string Help(const CLI::App& app, const Choice& choice, std::span<const Command> commands) {
  if (!choice.group.empty()) return GroupOverview(choice.group, commands);
  const std::string own = CLI::detail::find_and_replace(app.help(), "{false}", "");
  return choice.command == nullptr ? own + Overview(commands) : own;
}

}  // namespace

Invocation ParseArguments(std::span<const std::string> words, std::span<const Command> commands) {
  const Choice choice = Choose(words, commands);
  const Command* command = choice.command;
  const std::string program = command ? fmt::format("varve {}", command->name) : "varve";
  CLI::App app(
      command
          ? std::string(command->help)
          : "varve keeps datasets as versioned Delta tables, and answers SQL about any version.",
      program);
  if (command == nullptr) app.usage("varve [OPTIONS] COMMAND ...");
  app.allow_extras()->get_formatter()->label("POSITIONALS", "ARGUMENTS");
  Invocation invocation{.command = command, .as_json = WantsJson(words)};
  AddFlags(app, command, invocation);
  try {
    app.parse(std::vector<std::string>(choice.rest.rbegin(), choice.rest.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.text = Help(app, choice, commands)};
  } catch (const CLI::CallForVersion& version) {
    return {.text = std::string(version.what()) + "\n"};
  } catch (const CLI::RequiredError& error) {
    throw UsageError(std::string(error.what()) + ".",
                     fmt::format("Write `{}`. See `{} --help`.", ShortestForm(*command), program));
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + ".", fmt::format("See `{} --help`.", program));
  }
  for (const std::string& extra : app.remaining()) {
    if (extra != "--") throw Unexpected(extra, choice, commands);
  }
  if (command == nullptr && !choice.group.empty()) {
    throw UsageError(fmt::format("`varve {}` needs a command.", choice.group),
                     fmt::format("It has: {}.", Join(WordsAfter(choice.group, commands))));
  }
  if (command == nullptr) {
    throw UsageError("varve needs a command.",
                     "Start with `varve load NAME FILE`. `varve --help` lists the commands.");
  }
  TakeFields(app, invocation);
  return invocation;
}

Prospect ProspectAfter(std::span<const std::string> words, std::span<const Command> commands) {
  Choice choice = Choose(words, commands);
  Prospect prospect{.named = choice.group,
                    .command = choice.command,
                    .has_arguments = NextWord(choice.rest) != choice.rest.end()};
  if (choice.group.empty() && choice.command != nullptr) prospect.named = choice.command->name;
  CLI::App app;
  Invocation unused;
  AddFlags(app, choice.command, unused);
  for (const CLI::Option* option : app.get_options()) {
    const auto add = [&](const std::string& name) {
      prospect.flags.push_back({name, option->get_description(), option->get_expected_min() > 0});
    };
    for (const std::string& name : option->get_lnames()) add("--" + name);
    for (const std::string& name : option->get_snames()) add("-" + name);
  }
  return prospect;
}

bool WantsJson(std::span<const std::string> words) {
  return std::ranges::contains(words.begin(), std::ranges::find(words, "--"), "--json");
}

}  // namespace varve::cli
