#include "base/binding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace varve::binding_detail {
namespace {

Error BadField(const Path& path, std::string_view complaint, std::string hint) {
  const std::string_view owns = path.steps.empty() ? "" : "'s ";
  return Refusal("bad_field", fmt::format("{}{}{} {}.", path.document, owns, path.steps, complaint),
                 std::move(hint));
}

Error WrongValue(const Path& path, const Json& json, std::string_view wanted) {
  const bool may_be_secret = path.steps.starts_with("secrets");
  return BadField(
      path, may_be_secret ? "is of the wrong kind" : fmt::format("is {}", Shorten(json.Dump())),
      fmt::format("It must be {}.", wanted));
}

bool IsEmpty(const Json& json) {
  if (json.kind() == Json::Kind::kBool) return !json.AsBool();
  if (json.kind() == Json::Kind::kNumber) return json.text() == "0";
  return json.text().empty() && json.items().empty() && json.members().empty();
}

}  // namespace

Path Path::Field(std::string_view name) const {
  return {document, unknown, steps.empty() ? std::string(name) : fmt::format("{}.{}", steps, name)};
}

Path Path::Item(size_t index) const {
  return {document, unknown, fmt::format("{}[{}]", steps, index)};
}

const Json& Path::Expect(const Json& json, Json::Kind kind) const {
  static constexpr auto kKinds = Spelled("null", "true or false", "a number", "text in quotes",
                                         "a list in [ ]", "an object in { }");
  if (json.kind() != kind) throw WrongValue(*this, json, kKinds[static_cast<size_t>(kind)]);
  return json;  // NOLINT(bugprone-return-const-ref-from-parameter): it is used at once.
}

int64_t Path::Integer(const Json& json) const {
  const std::optional<int64_t> value = ParseInt(Expect(json, Json::Kind::kNumber).text());
  if (!value) throw WrongValue(*this, json, "a whole number");
  return *value;
}

size_t Path::Choice(const Json& json, std::span<const std::string_view> choices) const {
  const auto choice = std::ranges::find(choices, json.text());
  if (choice == choices.end()) {
    throw WrongValue(*this, json, fmt::format("one of: {}", fmt::join(choices, ", ")));
  }
  return choice - choices.begin();
}

void Path::CheckFields(const Json& json, std::span<const FieldInfo> fields) const {
  for (const auto& [key, value] : Expect(json, Json::Kind::kObject).members()) {
    if (unknown == UnknownFields::kIgnore || std::ranges::contains(fields, key, &FieldInfo::name)) {
      continue;
    }
    std::vector<std::string> names;
    for (const FieldInfo& field : fields) names.emplace_back(field.name);
    throw BadField(*this, fmt::format("has an unknown field, \"{}\"", Shorten(key)),
                   fmt::format("{}The fields are {}.", Suggestion(key, names), Join(names)));
  }
  for (const FieldInfo& field : fields) {
    if ((field.traits & kNeeded) != 0 && json[field.name].is_null()) {
      throw BadField(*this, fmt::format("has no \"{}\"", field.name),
                     fmt::format("Add it. {}", field.help));
    }
  }
}

void AddField(const FieldInfo& field, Json value, bool is_optional, Json& object) {
  if (is_optional ? value.is_null() : (field.traits & kSparse) != 0 && IsEmpty(value)) return;
  object.Set(field.name, std::move(value));
}

}  // namespace varve::binding_detail
