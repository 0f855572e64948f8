#include "engine/parameters.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace varve::engine {
namespace {

bool HoldsOnlyUtf8(const Json& value) {
  return IsUtf8(value.text()) && std::ranges::all_of(value.items(), HoldsOnlyUtf8);
}

Error BadParameter(std::string_view name, std::string_view fault, std::string hint) {
  return Refusal("bad_parameter", fmt::format("The parameter ${} {}.", Shorten(name), fault),
                 std::move(hint));
}

}  // namespace

void CheckGivenParameters(const Parameters& given) {
  std::vector<std::string> names;
  for (const auto& [name, value] : given) {
    if (!HoldsOnlyUtf8(value)) throw BadParameter(name, "is not UTF-8 text", "Give it as UTF-8.");
    if (std::ranges::contains(names, Lower(name))) {
      throw BadParameter(name, "is given twice", "Give it once. Case makes no difference.");
    }
    names.push_back(Lower(name));
  }
}

void CheckParameters(std::span<const std::string> used, const Parameters& given) {
  CheckGivenParameters(given);
  std::vector<std::string> names;
  for (const auto& [name, value] : given) names.push_back(Lower(name));
  for (const std::string& name : used) {
    if (std::erase(names, Lower(name)) == 0) {
      throw BadParameter(name, "has no value", fmt::format("Give it with --param {}=VALUE.", name));
    }
  }
  if (!names.empty()) {
    throw BadParameter(names[0], "is not used by the SQL",
                       Suggestion(names[0], used) + "Use it, or leave it out.");
  }
}

const Json& ParameterValue(const Parameters& given, std::string_view name) {
  const auto found = std::ranges::find_if(
      given, [&](const auto& entry) { return EqualIgnoringCase(entry.first, name); });
  Invariant(found != given.end(), "parameters are checked before use");
  return found->second;
}

}  // namespace varve::engine
