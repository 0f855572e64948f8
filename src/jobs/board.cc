#include "jobs/board.h"

namespace varve::jobs {
namespace {

constexpr std::chrono::milliseconds kLongestWait{500};

}  // namespace

void Board::Report(const std::string& id, const Progress& progress) {
  const std::lock_guard lock(mutex_);
  running_[id].progress = progress;
}

Progress Board::ProgressOf(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = running_.find(id);
  return found == running_.end() ? Progress() : found->second.progress;
}

bool Board::IsRunning(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  return running_.contains(id);
}

void Board::AskToStop(const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (const auto found = running_.find(id); found != running_.end())
    found->second.should_stop = true;
}

bool Board::ShouldStop(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = running_.find(id);
  return found != running_.end() && found->second.should_stop;
}

void Board::Announce(const std::string& id) {
  const std::lock_guard lock(mutex_);
  running_.erase(id);
  ++news_;
  announced_.notify_all();
}

uint64_t Board::news() const {
  const std::lock_guard lock(mutex_);
  return news_;
}

void Board::Wait(uint64_t news_seen) const {
  std::unique_lock lock(mutex_);
  announced_.wait_for(lock, kLongestWait, [&] { return news_ != news_seen; });
}

}  // namespace varve::jobs
