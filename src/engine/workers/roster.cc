#include "engine/workers/roster.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace varve::engine {
namespace {

constexpr std::chrono::milliseconds kPatienceInterval(50);

Error Overloaded(std::string message) {
  return Refusal("overloaded", std::move(message),
                 "Try again in a moment. An admin can raise query_workers.");
}

}  // namespace

Roster::Roster(std::filesystem::path program, const WorkerLimits& limits)
    : program_(std::move(program)), limits_(limits) {}

std::chrono::seconds Roster::Allowance(bool in_background) const {
  return std::chrono::seconds(in_background ? limits_.job_seconds : limits_.seconds);
}

Roster::Turn Roster::Join(bool in_background) {
  const std::scoped_lock lock(mutex_);
  const auto turn = places_.insert(places_.end(), {.in_background = in_background});
  ServeWaiting();
  return turn;
}

void Roster::Leave(Turn turn, std::unique_ptr<Worker> worker) {
  const std::scoped_lock lock(mutex_);
  if (worker) warm_.push_back(std::move(worker));
  places_.erase(turn);
  ServeWaiting();
}

std::unique_ptr<Worker> Roster::Await(Turn turn, const Patience& patience) {
  while (true) {
    patience();
    std::unique_ptr<Worker> stalled;  // Killed once the lock is free.
    std::unique_lock lock(mutex_);
    if (turn->state == Place::kServed) break;
    stalled = TakeStalled();
    if (stalled) continue;
    if (!turn->in_background) {
      const auto ahead = std::count_if(places_.begin(), turn, [](const Place& place) {
        return place.state == Place::kWaiting && !place.in_background;
      });
      if (ahead >= limits_.queue) throw Overloaded("Too many queries are waiting to run.");
      if (Steady::now() > turn->joined_at + Allowance(false)) {
        throw Overloaded(
            fmt::format("The query waited {} for its turn.", Counted(limits_.seconds, "second")));
      }
    }
    served_.wait_for(lock, kPatienceInterval, [&] { return turn->state == Place::kServed; });
  }
  return WarmOrNew();
}

void Roster::Pause(Turn turn, std::unique_ptr<Worker> worker) {
  const std::scoped_lock lock(mutex_);
  turn->paused = std::move(worker);
  turn->stalls_at = Steady::now() + Allowance(turn->in_background);
  if (!turn->in_background) {
    turn->stalls_at = std::min(turn->stalls_at, turn->joined_at + Allowance(true));
  }
}

std::unique_ptr<Worker> Roster::Resume(Turn turn) {
  const std::scoped_lock lock(mutex_);
  if (turn->state == Place::kLost) throw ReaderStalled();
  return std::move(turn->paused);
}

void Roster::ServeWaiting() {
  int64_t free = limits_.workers - Count(Place::kServed, false) - Count(Place::kServed, true);
  int64_t free_for_background =
      std::max<int64_t>(limits_.workers - 1, 1) - Count(Place::kServed, true);
  for (Place& place : places_) {
    if (free == 0) return;
    if (place.state != Place::kWaiting) continue;
    if (place.in_background && free_for_background-- <= 0) continue;
    place.state = Place::kServed;
    --free;
    served_.notify_all();
  }
}

int64_t Roster::Count(Place::State state, bool in_background) const {
  return std::ranges::count_if(places_, [&](const Place& place) {
    return place.state == state && place.in_background == in_background;
  });
}

std::unique_ptr<Worker> Roster::TakeStalled() {
  const auto stalled = std::ranges::find_if(places_, [now = Steady::now()](const Place& place) {
    return place.paused && place.stalls_at < now;
  });
  if (stalled == places_.end()) return nullptr;
  stalled->state = Place::kLost;
  ServeWaiting();
  return std::move(stalled->paused);
}

std::unique_ptr<Worker> Roster::WarmOrNew() {
  {
    const std::scoped_lock lock(mutex_);
    while (!warm_.empty()) {
      std::unique_ptr<Worker> worker = std::move(warm_.back());
      warm_.pop_back();
      if (worker->is_alive()) return worker;
    }
  }
  return std::make_unique<Worker>(program_, limits_);
}

}  // namespace varve::engine
