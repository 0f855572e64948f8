#include "sync/json_path.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace varve::sync {
namespace {

Error BadPath(std::string_view path, std::string_view rest) {
  return Refusal(
      "bad_json_path",
      fmt::format("The path {} cannot be read at \"{}\".", Shorten(path), Shorten(rest, 20)),
      "Write $ and then .name, ['name'], [0] or [*]. Filters, slices and .. are not read.");
}

// Takes 'name'] or "name"] off the front of `rest`.
std::optional<std::string> TakeQuoted(std::string_view& rest) {
  std::string name;
  for (size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == rest.front() && rest.substr(at + 1).starts_with(']')) {
      rest.remove_prefix(at + 2);
      return name;
    }
    if (rest[at] == '\\' && at + 1 < rest.size()) ++at;
    name += rest[at];
  }
  return std::nullopt;
}

}  // namespace

JsonPath::JsonPath(std::string_view text) {
  const std::string steps = text.starts_with('$')
                                ? std::string(text.substr(1))
                                : (text.starts_with('[') ? "" : ".") + std::string(text);
  for (std::string_view rest = steps; !rest.empty();) {
    const std::string_view start = rest;
    rest.remove_prefix(1);
    if (start.starts_with("['") || start.starts_with("[\"")) {
      const std::optional<std::string> name = TakeQuoted(rest);
      if (!name) throw BadPath(text, start);
      steps_.emplace_back(*name);
      continue;
    }
    const bool in_brackets = start.starts_with('[');
    const std::string_view word = rest.substr(0, rest.find_first_of(in_brackets ? "]" : ".["));
    if (word.empty() || (in_brackets ? word.size() == rest.size() : !start.starts_with('.')))
      throw BadPath(text, start);
    rest.remove_prefix(word.size() + (in_brackets ? 1 : 0));
    if (word == "*") {
      steps_.emplace_back(All());
    } else if (!in_brackets) {
      steps_.emplace_back(std::string(word));
    } else if (const std::optional<int64_t> index = ParseInt(word)) {
      steps_.emplace_back(*index);
    } else {
      throw BadPath(text, start);
    }
  }
}

Json JsonPath::Pick(const Json& root) const {
  std::vector<const Json*> found = {&root};
  bool is_list = false;
  for (const auto& step : steps_) {
    const auto* const name = std::get_if<std::string>(&step);
    const auto* const index = std::get_if<int64_t>(&step);
    const bool takes_all = name == nullptr && index == nullptr;
    is_list |= takes_all;
    for (const Json* value : std::exchange(found, {})) {
      const int64_t size = std::ssize(value->items());
      if (index != nullptr && *index >= -size && *index < size)
        found.push_back(&value->items()[(*index + size) % size]);
      for (int64_t i = 0; takes_all && i < size; ++i) found.push_back(&value->items()[i]);
      for (const auto& [key, member] : value->members()) {
        if (takes_all || (name != nullptr && key == *name)) found.push_back(&member);
      }
    }
  }
  if (!is_list) return found.empty() ? Json() : *found.front();
  Json list = Json::Array();
  for (const Json* value : found) list.Append(*value);
  return list;
}

Picker::Picker(const std::map<std::string, std::string>& paths, const Columns& columns) {
  if (paths.empty()) return;
  std::vector<bool> has_path(columns.size());
  for (const auto& [label, path] : paths) {
    paths_.emplace_back(label, JsonPath(path));
    if (const std::optional<size_t> column = FindColumn(columns, label)) has_path[*column] = true;
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!has_path[i])
      paths_.emplace_back(columns[i].header.empty() ? columns[i].name : columns[i].header,
                          std::nullopt);
  }
}

Json Picker::Apply(const Json& record) const {
  if (IsIdle()) return record;
  std::vector<Json::Member> members;
  members.reserve(paths_.size());
  for (const auto& [name, path] : paths_)
    members.emplace_back(name, path ? path->Pick(record) : FieldNamed(record, name));
  return Json::Object(std::move(members));
}

std::string Picker::ApplyToText(std::string_view text) const {
  try {
    if (!IsIdle() && Trim(text).starts_with('{'))
      return Apply(Json::Parse(text, "A record")).Dump();
  } catch (const Error&) {
    return std::string(text);
  }
  return std::string(text);
}

const Json& FieldNamed(const Json& record, std::string_view name) {
  const size_t dot = name.find('.');
  if (dot == std::string_view::npos || !record[name].is_null()) return record[name];
  return FieldNamed(record[name.substr(0, dot)], name.substr(dot + 1));
}

}  // namespace varve::sync
