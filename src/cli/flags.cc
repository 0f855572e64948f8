#include "cli/flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "http/field_text.h"

namespace varve::cli {
namespace {

Json ReadJsonFile(const std::string& path) {
  std::optional<File> file;
  if (!std::filesystem::is_directory(path))
    file = File::OpenIfPresent(path == "-" ? "/dev/stdin" : path);
  if (!file) {
    throw Refusal("file_not_found", fmt::format("There is no file called {}.", path),
                  "Check the path.");
  }
  const std::string text = file->ReadAll(limits::kStructureBytes + 1);
  if (text.size() > limits::kStructureBytes) {
    throw Refusal("too_large",
                  fmt::format("{} is over {} MiB.", path, limits::kStructureBytes / limits::kMiB),
                  "Check that it is the structure, and not the data.");
  }
  return Json::Parse(text, path == "-" ? "Standard input" : path);
}

std::string ShellWord(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  return "'" + Join(Split(word, '\''), R"('\'')") + "'";
}

}  // namespace

bool IsPassword(const FieldInfo& field) {
  return field.name == "password" || field.name.ends_with("_password");
}

std::string FlagName(const FieldInfo& field) {
  std::string name(field.name);
  if (IsPassword(field)) {
    name = "ask_" + name;
  } else if ((field.traits & kPositional) != 0) {
    for (char& c : name) c = c == '_' ? c : static_cast<char>(c - 'a' + 'A');
    return name;
  }
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

std::string Placeholder(const Shape& shape) {
  if (!shape.field.placeholder.empty()) return std::string(shape.field.placeholder);
  if (!shape.choices.empty()) return fmt::format("{}", fmt::join(shape.choices, "|"));
  return shape.kind == Shape::kInteger && (shape.field.traits & kPositional) == 0 ? "N" : "";
}

Json FlagValue(const Shape& shape, std::span<const std::string> texts) {
  if ((shape.field.traits & kFromFile) != 0) return ReadJsonFile(texts.back());
  return http::ValueOfTexts(shape, texts, FlagName(shape.field));
}

std::string CommandWith(std::span<const std::string> words, std::span<const std::string> flags,
                        const Shape& request) {
  const auto is_replaced = [&](const std::string& flag) {
    return std::ranges::contains(flags, flag) &&
           std::ranges::any_of(request.parts, [&](const Shape& shape) {
             return FlagName(shape.field) == flag &&
                    (shape.kind == Shape::kText || shape.kind == Shape::kInteger);
           });
  };
  const auto end_of_flags = std::ranges::find(words, "--");
  std::vector<std::string> command;
  for (auto word = words.begin(); word < end_of_flags; ++word) {
    if (!is_replaced(Split(*word, '=').front())) {
      command.push_back(*word);
    } else if (!word->contains('=') && word + 1 < end_of_flags) {
      ++word;
    }
  }
  command.insert(command.end(), flags.begin(), flags.end());
  command.insert(command.end(), end_of_flags, words.end());
  for (std::string& word : command) word = ShellWord(word);
  return Join(command, " ");
}

}  // namespace varve::cli
