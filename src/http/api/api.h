// Everything under /api/v1: from a request to its operation, and from the answer to a response.
#pragma once

#include <span>
#include <vector>

#include "http/api/route.h"
#include "http/visit.h"
#include "operations/service.h"

namespace varve::http {

class Api {
 public:
  Api(operations::Service& service, std::span<const operations::Operation> table,
      bool secure_cookies);

  std::span<const Route> routes() const { return routes_; }

  // Answers, or throws the refusal. No body is read before the caller is known.
  void Serve(Visit& visit) const;

 private:
  const Route& Find(Visit& visit) const;

  operations::Service& service_;
  std::vector<Route> routes_;
  bool secure_cookies_;
};

// Of an answer that is no refusal.
int StatusOf(const operations::Description& description);

}  // namespace varve::http
