// What the files that define operations share.
#pragma once

#include <string>
#include <vector>

#include "base/binding.h"
#include "operations/context.h"
#include "operations/operation.h"

namespace varve::operations {

using access::Permission;

// The request and the answer are structs that list their fields, as base/fields.h describes.
template <class Answer, class Request>
Operation Define(Description description, Answer (*function)(const Context&, const Request&)) {
  return {.description = description,
          .request = ShapeOf<Request>(),
          .answer = ShapeOf<Answer>(),
          .run = [function](const Context& context, const Json& request) {
            return ToJson(function(context, FromJson<Request>(request, "The request")));
          }};
}

struct NameRequest {
  std::string name;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
  }
};

struct OptionalNameRequest {
  std::optional<std::string> name;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset; by default, all of them.", kPositional});
  }
};

// Each is one file.
std::vector<Operation> WritingOperations();
std::vector<Operation> ReadingOperations();
std::vector<Operation> HistoryOperations();
std::vector<Operation> StructureOperations();
std::vector<Operation> UpkeepOperations();

}  // namespace varve::operations
