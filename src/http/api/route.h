// Where an operation is found, and where in a request each of its fields goes.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "net/address.h"
#include "operations/operation.h"

namespace varve::http {

constexpr std::string_view kApiRoot = "/api/v1";

class Route {
 public:
  explicit Route(const operations::Operation& operation);

  const operations::Operation& operation() const { return *operation_; }
  const std::string& method() const { return method_; }
  const std::string& pattern() const { return pattern_; }  // "/api/v1/datasets/{name}"

  bool IsInPath(std::string_view field) const;

  // Whether the fields that are not in the path come as a JSON body; else they are in the query.
  bool TakesJson() const;

  bool Fits(const net::Target& target) const;

  // Whether it has a plain word at the first place where the two differ in that.
  bool IsMoreLiteralThan(const Route& other) const;

  // The operation's request, from a target that fits and from the body's fields. Refuses a
  // parameter that has no place, so that a misspelt `dry_run` is never passed over.
  Json RequestOf(const net::Target& target, Json body) const;

  // The other way: the path and query, and what is left for the body.
  std::string TargetFor(const Json& request) const;
  Json BodyFor(const Json& request) const;

 private:
  struct Segment {
    std::string text;
    bool is_field;
  };

  const operations::Operation* operation_;
  std::string method_;
  std::string pattern_;
  std::vector<Segment> segments_;
};

// Of the operations that have one. They must outlive it.
std::vector<Route> RoutesOf(std::span<const operations::Operation> operations);

// The route of the operation of that name, which must exist.
const Route& RouteNamed(std::span<const Route> routes, std::string_view operation);

}  // namespace varve::http
