#include "http/field_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace varve::http {
namespace {

Error WrongValue(std::string_view label, std::string_view text, std::string_view wanted) {
  return UsageError(fmt::format("{} cannot be \"{}\".", label, Shorten(text)),
                    fmt::format("It takes {}.", wanted));
}

bool IsNested(const Shape& shape) {
  return shape.kind == Shape::kList || shape.kind == Shape::kMap || shape.kind == Shape::kObject;
}

Json ValueOfText(const Shape& shape, const std::string& text, std::string_view label) {
  if (IsNested(shape)) return Json::Parse(text, label);
  if (shape.kind == Shape::kInteger) {
    if (const std::optional<int64_t> number = ParseInt(text)) return *number;
    throw WrongValue(label, text, "a whole number");
  }
  const std::string word = Lower(text);
  if (shape.kind == Shape::kBool) {
    if (word == "true" || word == "1" || word.empty()) return true;
    if (word == "false" || word == "0") return false;
    throw WrongValue(label, text, "true or false");
  }
  if (shape.choices.empty()) return text;
  if (std::ranges::contains(shape.choices, word)) return word;
  throw WrongValue(label, text, fmt::format("one of: {}", fmt::join(shape.choices, ", ")));
}

std::string TextOfValue(const Json& value) {
  return value.kind() == Json::Kind::kString ? value.text() : value.Dump();
}

}  // namespace

Json ValueOfTexts(const Shape& shape, std::span<const std::string> texts, std::string_view label) {
  if (shape.kind != Shape::kList && shape.kind != Shape::kMap) {
    return ValueOfText(shape, texts.back(), label);
  }
  const Shape& item = shape.parts.front();
  Json value;
  for (const std::string& text : texts) {
    if (shape.kind == Shape::kMap) {
      const size_t equals = text.find('=');
      if (equals == std::string::npos) {
        const std::string_view form = shape.field.placeholder;
        throw WrongValue(label, text, form.empty() ? "KEY=VALUE" : form);
      }
      value.Set(text.substr(0, equals), ValueOfText(item, text.substr(equals + 1), label));
    } else if (Has(shape, kCommas)) {
      for (const std::string& part : Split(text, ',')) value.Append(ValueOfText(item, part, label));
    } else {
      value.Append(ValueOfText(item, text, label));
    }
  }
  return value;
}

std::vector<std::string> TextsOfValue(const Shape& shape, const Json& value) {
  if (shape.kind != Shape::kList && shape.kind != Shape::kMap) return {TextOfValue(value)};
  std::vector<std::string> texts;
  for (const Json& item : value.items()) texts.push_back(TextOfValue(item));
  for (const auto& [key, item] : value.members()) texts.push_back(key + "=" + TextOfValue(item));
  return texts;
}

const Shape* FindField(const Shape& object, std::string_view name) {
  const auto found =
      std::ranges::find(object.parts, name, [](const Shape& part) { return part.field.name; });
  return found == object.parts.end() ? nullptr : &*found;
}

}  // namespace varve::http
