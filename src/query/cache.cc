#include "query/cache.h"

namespace varve::query {
namespace {

// One answer takes at most this part of the budget, so that it cannot push out all others.
constexpr size_t kShares = 4;
constexpr size_t kBookkeepingBytes = 256;

}  // namespace

Cache::Figures Cache::figures() const {
  const std::lock_guard lock(mutex_);
  return figures_;
}

Cache::Kept Cache::Find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) {
    ++figures_.misses;
    return nullptr;
  }
  ++figures_.hits;
  by_use_.splice(by_use_.begin(), by_use_, found->second);
  return found->second->answer;
}

void Cache::Keep(const std::string& key, Kept answer, size_t bytes) {
  bytes += kBookkeepingBytes + key.size();
  if (bytes > budget_bytes_ / kShares) return;
  const std::lock_guard lock(mutex_);
  if (by_key_.contains(key)) return;
  by_use_.push_front({key, std::move(answer), bytes});
  by_key_[by_use_.front().key] = by_use_.begin();
  figures_.bytes += static_cast<int64_t>(bytes);
  while (static_cast<size_t>(figures_.bytes) > budget_bytes_) {
    figures_.bytes -= static_cast<int64_t>(by_use_.back().bytes);
    by_key_.erase(by_use_.back().key);
    by_use_.pop_back();
  }
}

size_t Weight(const Json& json) {
  size_t bytes = sizeof(Json) + json.text().size();
  for (const Json& item : json.items()) bytes += Weight(item);
  for (const auto& [name, value] : json.members())
    bytes += sizeof(Json::Member) - sizeof(Json) + name.size() + Weight(value);
  return bytes;
}

}  // namespace varve::query
