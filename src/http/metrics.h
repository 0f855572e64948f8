// What /metrics shows. Safe from several threads.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "http/wire/message.h"

namespace varve::http {

class Metrics {
 public:
  Metrics();
  ~Metrics();

  // `operation` must come from a fixed set, since each makes a series.
  void Count(std::string_view operation, int status, double seconds);

  // In Prometheus's text format, with `figures`, of which those that end in _total are counters.
  Response Page(const std::map<std::string, int64_t>& figures) const;

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace varve::http
