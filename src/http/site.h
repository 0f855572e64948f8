// All that the server answers, and what every request passes on the way in and out.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "http/api/api.h"
#include "http/metrics.h"
#include "http/settings.h"
#include "http/sign_in/oidc.h"
#include "http/web_app.h"

namespace varve::http {

class Site {
 public:
  // All three must outlive it.
  Site(const Settings& settings, operations::Service& service,
       std::span<const operations::Operation> table);

  // Answers, counts and logs one request. Safe from several threads.
  void Serve(Exchange& exchange);

 private:
  // What is served outside the API, always by GET.
  struct Page {
    std::function<Response(const Visit&)> answer;
    bool for_monitors = false;  // Answered by any name, and however busy the server is.
  };
  using Pages = std::map<std::string, Page, std::less<>>;

  Pages MakePages();
  void Dispatch(Visit& visit, bool overloaded);
  void Record(const Visit& visit, const Error* error, double seconds);

  const Settings& settings_;
  operations::Service& service_;
  Api api_;
  Oidc oidc_;
  WebApp web_app_;
  Metrics metrics_;
  Pages pages_;
  std::atomic<int64_t> in_flight_ = 0;
};

}  // namespace varve::http
