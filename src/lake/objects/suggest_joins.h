// Finding how resources and datasets could be joined.
#pragma once

#include <string>
#include <vector>

#include "lake/objects/data_object.h"

namespace varve::lake {

struct SuggestedJoin {
  JoinOn join;
  std::string condition;
  int64_t confidence = 0;
  int64_t overlap = 0;
  std::string reason;

  void Fields(this auto& self, auto&& field) {
    self.join.Fields(field);
    field(self.condition, {"condition", "As `--join` takes it."});
    field(self.confidence, {"confidence", "From 1 to 100."});
    field(self.overlap, {"overlap", "The percentage of `from`'s values that `to` has."});
    field(self.reason, {"reason", "What else speaks for it."});
  }
};

struct JoinGraph {
  std::vector<Member> members;
  std::vector<SuggestedJoin> joins;

  void Fields(this auto& self, auto&& field) {
    field(self.members, {"members", "The graph's nodes."});
    field(self.joins, {"joins", "Its edges, the likeliest first."});
  }
};

// From the values that the asker sees. A folder stands for the resources directly in it.
JoinGraph SuggestJoins(const datasets::Session& session, std::span<const std::string> members);

}  // namespace varve::lake
