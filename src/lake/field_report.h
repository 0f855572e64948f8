// What people are told of one field.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/workspace.h"

namespace varve::lake {

struct SuggestedTag {
  std::string tag;
  int64_t confidence = 0;
  std::string reason;

  void Fields(this auto& self, auto&& field) {
    field(self.tag, {"tag", "The tag."});
    field(self.confidence, {"confidence", "From 1 to 100."});
    field(self.reason, {"reason", "Why it is suggested."});
  }
};

struct FieldReport {
  std::string name;
  Type type;
  std::string discovered_name;
  Type discovered_type;
  bool differs = false;
  bool from_path = false;
  bool masked = false;
  std::vector<std::string> tags;
  std::vector<SuggestedTag> suggested;
  std::vector<std::string> samples;
  std::optional<int64_t> rows;
  std::optional<int64_t> distinct;
  bool estimated = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "Its name in SQL; in a linked dataset, the reported one."});
    field(self.type, {"type", "Its type, likewise."});
    field(self.discovered_name, {"discovered_name", "The name that scans found."});
    field(self.discovered_type, {"discovered_type", "The type that they found."});
    field(self.differs, {"differs", "What is reported is not what was discovered.", kSparse});
    field(self.from_path, {"from_path", "It comes from key=value folders.", kSparse});
    field(self.masked, {"masked", "A data policy masks it for the asker.", kSparse});
    field(self.tags, {"tags", "Its tags."});
    field(self.suggested, {"suggested", "Tags that await someone's decision."});
    field(self.samples, {"samples", "A few of its values, cut short."});
    field(self.rows, {"rows", "How many records have a value in it."});
    field(self.distinct, {"distinct", "How many different values they have."});
    field(self.estimated, {"estimated", "Those counts are estimates.", kSparse});
  }
};

}  // namespace varve::lake
