#include "formats/reading/json_members.h"

namespace varve::formats {

std::vector<JsonMember> SplitMembers(std::string_view object) {
  std::vector<JsonMember> members;
  if (!object.starts_with('{')) return members;
  size_t start = 1;
  size_t colon = 0;
  int depth = 0;
  bool in_string = false;
  for (size_t i = 1; i < object.size(); ++i) {
    const char c = object[i];
    if (in_string) {
      i += c == '\\' ? 1 : 0;
      in_string = c != '"';
    } else if (depth == 0 && c == ':') {
      colon = i;
    } else if (depth == 0 && (c == ',' || c == '}') && colon > start) {
      members.push_back(
          {object.substr(start, colon - start), object.substr(colon + 1, i - colon - 1)});
      start = i + 1;
    } else {
      in_string = c == '"';
      depth += (c == '{' || c == '[' ? 1 : 0) - (c == '}' || c == ']' ? 1 : 0);
    }
  }
  return members;
}

std::string JoinMembers(std::span<const JsonMember> members) {
  std::string object;
  for (const auto& [key, value] : members) {
    object += object.empty() ? '{' : ',';
    object += key;
    object += ':';
    object += value;
  }
  if (!object.empty()) object += '}';
  return object;
}

}  // namespace varve::formats
