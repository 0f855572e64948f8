// An operation: one thing that varve can do, described once for every door.
#pragma once

#include <functional>
#include <string_view>

#include "access/principal.h"
#include "base/json.h"
#include "base/shape.h"

namespace varve::operations {

struct Context;

struct Description {
  std::string_view name;     // "datasets.load"
  std::string_view command;  // "load"
  std::string_view help;     // One sentence.
  access::Permission permission;
};

struct Operation {
  Description description;
  Shape request;
  Shape answer;

  // Throws varve::Error.
  std::function<Json(const Context&, const Json& request)> run;
};

}  // namespace varve::operations
