// The part of JSONPath (RFC 9535) that picks values out of a record.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/column.h"
#include "base/json.h"

namespace varve::sync {

class JsonPath {
 public:
  // $ and then any of .name, ['name'], [0], [-1], .* and [*]. The "$." may be left out. Refuses
  // with `bad_json_path`.
  explicit JsonPath(std::string_view text);

  // Null if there is nothing there. With a wildcard, the list of all that there is.
  Json Pick(const Json& root) const;

 private:
  struct All {};

  std::vector<std::variant<std::string, int64_t, All>> steps_;
};

// Makes a dataset's records from a source's.
class Picker {
 public:
  // A column with no path takes the field of its own name.
  Picker(const std::map<std::string, std::string>& paths, const Columns& columns);

  // With no paths, records stay as they are.
  bool IsIdle() const { return paths_.empty(); }
  Json Apply(const Json& record) const;

  // What is no JSON object stays as it is, for the load to refuse.
  std::string ApplyToText(std::string_view text) const;

 private:
  std::vector<std::pair<std::string, std::optional<JsonPath>>> paths_;
};

// The member of this name; or, if the name has dots, the value that they lead to.
const Json& FieldNamed(const Json& record, std::string_view name);

}  // namespace varve::sync
