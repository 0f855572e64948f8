#include "http/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace varve::http {

struct Metrics::Families {
  prometheus::Registry registry;
  prometheus::Family<prometheus::Counter>& requests =
      prometheus::BuildCounter()
          .Name("varve_requests_total")
          .Help("Requests, by operation and status.")
          .Register(registry);
  prometheus::Family<prometheus::Histogram>& durations =
      prometheus::BuildHistogram()
          .Name("varve_request_duration_seconds")
          .Help("How long requests took, by operation.")
          .Register(registry);
  prometheus::Histogram::BucketBoundaries buckets{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60};
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}

Metrics::~Metrics() = default;

void Metrics::Count(std::string_view operation, int status, double seconds) {
  prometheus::Labels labels{{"operation", std::string(operation)}};
  families_->durations.Add(labels, families_->buckets).Observe(seconds);
  labels.emplace("status", std::to_string(status));
  families_->requests.Add(labels).Increment();
}

Response Metrics::Page(const std::map<std::string, int64_t>& figures) const {
  std::vector<prometheus::MetricFamily> families = families_->registry.Collect();
  for (const auto& [name, value] : figures) {
    prometheus::ClientMetric metric;
    metric.counter.value = metric.gauge.value = static_cast<double>(value);
    families.push_back({.name = name,
                        .type = name.ends_with("_total") ? prometheus::MetricType::Counter
                                                         : prometheus::MetricType::Gauge,
                        .metric = {metric}});
  }
  return {.headers = {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}},
          .body = prometheus::TextSerializer().Serialize(families)};
}

}  // namespace varve::http
