#include "cli/flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

namespace varve::cli {
namespace {

Error WrongValue(const Shape& shape, std::string_view text, std::string_view wanted) {
  return UsageError(fmt::format("{} cannot be \"{}\".", FlagName(shape.field), Shorten(text)),
                    fmt::format("It takes {}.", wanted));
}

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

Json ScalarValue(const Shape& shape, const Shape& item, const std::string& text) {
  if (item.kind == Shape::kInteger) {
    if (const std::optional<int64_t> number = ParseInt(text)) return *number;
    throw WrongValue(shape, text, "a whole number");
  }
  if (item.choices.empty()) return text;
  if (std::ranges::contains(item.choices, Lower(text))) return Lower(text);
  throw WrongValue(shape, text, fmt::format("one of: {}", fmt::join(item.choices, ", ")));
}

std::string ShellWord(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  return "'" + Join(Split(word, '\''), R"('\'')") + "'";
}

}  // namespace

std::string FlagName(const FieldInfo& field) {
  std::string name(field.name);
  if ((field.traits & kPositional) != 0) {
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
  if (shape.kind != Shape::kList && shape.kind != Shape::kMap) {
    return ScalarValue(shape, shape, texts.back());
  }
  const Shape& item = shape.parts.front();
  Json value;
  for (const std::string& text : texts) {
    if (shape.kind == Shape::kMap) {
      const size_t equals = text.find('=');
      if (equals == std::string::npos) throw WrongValue(shape, text, Placeholder(shape));
      value.Set(text.substr(0, equals), ScalarValue(shape, item, text.substr(equals + 1)));
    } else if ((shape.field.traits & kCommas) != 0) {
      for (const std::string& part : Split(text, ',')) value.Append(ScalarValue(shape, item, part));
    } else {
      value.Append(ScalarValue(shape, item, text));
    }
  }
  return value;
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
