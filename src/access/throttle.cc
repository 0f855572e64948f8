#include "access/throttle.h"

#include "base/calendar.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace varve::access {
namespace {

constexpr int64_t kWindowMicros = 60 * kMicrosPerSecond;

std::string NameKey(std::string_view name) { return Lower(name.substr(0, limits::kLabelBytes)); }

Error Throttled() {
  return Refusal("throttled", "There have been too many failed attempts to sign in.",
                 "Wait a minute, then try again.");
}

}  // namespace

void Throttle::Attempt(std::string_view name, std::string_view address, Instant now) {
  const auto has_closed = [&](const auto& entry) {
    return now.micros - entry.second.opened.micros >= kWindowMicros;
  };
  const std::lock_guard lock(mutex_);
  if (now.micros - swept_.micros >= kMicrosPerSecond) {
    std::erase_if(by_name_, has_closed);
    std::erase_if(by_address_, has_closed);
    swept_ = now;
  }
  Window& from = by_address_.try_emplace(std::string(address), now).first->second;
  if (from.failures >= limits::kFailedSignInsPerAddress) throw Throttled();
  Window& as = by_name_.try_emplace(NameKey(name), now).first->second;
  if (as.failures >= limits::kFailedSignInsPerName) throw Throttled();
  ++from.failures;
  ++as.failures;
}

void Throttle::Succeeded(std::string_view name, std::string_view address) {
  const std::lock_guard lock(mutex_);
  by_name_.erase(NameKey(name));
  const auto from = by_address_.find(std::string(address));
  if (from != by_address_.end() && from->second.failures > 0) --from->second.failures;
}

}  // namespace varve::access
