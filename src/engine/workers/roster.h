// Whose turn it is to have a worker.
#pragma once

#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/worker_pool.h"
#include "engine/workers/worker.h"

namespace varve::engine {

using Steady = std::chrono::steady_clock;

// First come, first served, but background statements leave one worker to the others. Safe to use
// from several threads.
class Roster {
 public:
  struct Place {
    enum State { kWaiting, kServed, kLost };

    bool in_background = false;
    State state = kWaiting;
    std::unique_ptr<Worker> paused;
    Steady::time_point joined_at = Steady::now();
    Steady::time_point stalls_at;
  };
  using Turn = std::list<Place>::iterator;

  Roster(std::filesystem::path program, const WorkerLimits& limits);

  const WorkerLimits& limits() const { return limits_; }

  // How long a statement may run, and how long its reader may pause while others wait.
  std::chrono::seconds Allowance(bool in_background) const;

  // Each turn that is joined must be left. A worker that is handed in is kept warm.
  Turn Join(bool in_background);
  void Leave(Turn turn, std::unique_ptr<Worker> worker);

  // Waits for the turn, and gives a warm worker or a new one. Refuses with `overloaded`.
  std::unique_ptr<Worker> Await(Turn turn, const Patience& patience);

  // The roster holds a worker while its reader is busy, and so can kill it if the reader stalls.
  // One that trickles counts as stalled once it has taken as long as a job may. Resume then refuses
  // with `query_timeout`.
  void Pause(Turn turn, std::unique_ptr<Worker> worker);
  std::unique_ptr<Worker> Resume(Turn turn);

 private:
  // These need the lock.
  void ServeWaiting();
  int64_t Count(Place::State state, bool in_background) const;
  std::unique_ptr<Worker> TakeStalled();

  std::unique_ptr<Worker> WarmOrNew();

  const std::filesystem::path program_;
  const WorkerLimits limits_;
  std::mutex mutex_;
  std::condition_variable served_;
  std::list<Place> places_;  // In order of arrival.
  std::vector<std::unique_ptr<Worker>> warm_;
};

}  // namespace varve::engine
