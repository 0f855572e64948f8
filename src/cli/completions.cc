// `varve completions`. A shell's script only hands the line back to the program, so what it offers
// is always what this release takes.
#include <fmt/format.h>

#include <algorithm>

#include "base/binding.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/flags.h"
#include "cli/overview.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

enum class Shell { kBash, kZsh, kFish };
constexpr auto Spellings(Shell) { return Spelled("bash", "zsh", "fish"); }

// By Shell. Where the program offers nothing, each completes the names of files.
constexpr auto kScripts = Spelled(
    R"sh(_varve() {
  mapfile -t COMPREPLY < <(
    command varve completions bash --line "${COMP_LINE:0:COMP_POINT}" 2>/dev/null | cut -f1)
}
complete -o default -F _varve varve
)sh",
    R"sh(#compdef varve
_varve() {
  local -a offers
  offers=(${(f)"$(command varve completions zsh --line "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  offers=(${${offers/$'\t'/:}%:})
  _describe varve offers || _files
}
if [[ $funcstack[1] == _varve ]]; then _varve "$@"; else compdef _varve varve; fi
)sh",
    R"sh(function __varve_offers
    set -l line (commandline --cut-at-cursor --current-process)
    set -g __varve_offered (command varve completions fish --line "$line" 2>/dev/null)
    set -q __varve_offered[1]
end
complete --command varve --condition __varve_offers --no-files --arguments '$__varve_offered'
)sh");

struct CompletionsRequest {
  Shell shell = Shell::kBash;
  std::optional<std::string> line;

  void Fields(this auto& self, auto&& field) {
    field(self.shell, {"shell", "The shell.", kPositional | kNeeded});
    field(self.line, {"line", "Instead, list what may end this command line, as the script does."});
  }
};

struct Offer {
  std::string word;
  std::string help;
};

void AddChoices(const Shape& shape, std::vector<Offer>& offers) {
  for (const std::string_view choice : shape.choices) offers.push_back({std::string(choice)});
}

void AddCommands(std::string_view group, std::span<const Command> commands,
                 std::vector<Offer>& offers) {
  for (const std::string& word : WordsAfter(group, commands)) {
    const std::string name = group.empty() ? word : fmt::format("{} {}", group, word);
    const auto command = std::ranges::find(commands, name, &Command::name);
    offers.push_back({word, command == commands.end() ? Join(WordsAfter(word, commands))
                                                      : std::string(command->help)});
  }
}

std::vector<Offer> OffersAfter(std::span<const std::string> words, bool wants_flag,
                               std::span<const Command> commands) {
  const Prospect prospect = ProspectAfter(words, commands);
  std::span<const Shape> fields;
  if (prospect.command != nullptr) fields = prospect.command->request.parts;

  std::vector<Offer> offers;
  const auto flag = std::ranges::find(prospect.flags, words.back(), &Prospect::Flag::name);
  if (flag != prospect.flags.end() && flag->takes_value) {
    for (const Shape& shape : fields) {
      if (FlagName(shape.field) == flag->name) AddChoices(shape, offers);
    }
  } else if (wants_flag) {
    for (const Prospect::Flag& each : prospect.flags) offers.push_back({each.name, each.help});
  } else if (!prospect.has_arguments) {
    AddCommands(prospect.named, commands, offers);
    const auto first = std::ranges::find_if(
        fields, [](const Shape& shape) { return (shape.field.traits & kPositional) != 0; });
    if (first != fields.end()) AddChoices(*first, offers);
  }
  return offers;
}

// On each line a word, a tab, and what it is for.
std::string Endings(std::string_view line, std::span<const Command> commands) {
  std::vector<std::string> words = Split(line, ' ');
  const std::string start = words.back();
  words.pop_back();
  std::erase(words, "");
  if (words.empty()) return "";

  std::string text;
  for (const Offer& offer : OffersAfter(words, start.starts_with('-'), commands)) {
    if (offer.word.starts_with(start)) text += fmt::format("{}\t{}\n", offer.word, offer.help);
  }
  return text;
}

void Complete(const Invocation& invocation, std::span<const operations::Operation> table) {
  const auto request = FromJson<CompletionsRequest>(invocation.request, "The command");
  const std::string text = request.line ? Endings(*request.line, AllCommands(table))
                                        : std::string(kScripts[std::to_underlying(request.shell)]);
  PrintOut(invocation.as_json ? Json::Object({{"text", text}}).Dump() + "\n" : text);
}

}  // namespace

Command CompletionsCommand() {
  return {.name = "completions",
          .help = "Print the script by which a shell completes commands and flags.",
          .request = ShapeOf<CompletionsRequest>(),
          .run = Complete};
}

}  // namespace varve::cli
