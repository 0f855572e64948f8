// One statement's dealings with a worker, from waiting for it to handing it back.
#pragma once

#include <memory>
#include <optional>

#include "engine/workers/messages.h"
#include "engine/workers/roster.h"

namespace varve::engine {

// Only the time spent waiting for the worker's replies counts towards the deadline. A refusal ends
// the conversation, and each later call repeats it.
class Conversation {
 public:
  Conversation(std::shared_ptr<Roster> roster, Watch watch);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;

  // Kills the worker, if the statement has not ended.
  ~Conversation();

  // Each gives the next step, or nothing once the statement has ended.
  std::optional<Step> Begin(Request request);
  std::optional<Step> EndStep();

  // The step's next rows, or null.
  Batch Next(const Columns& columns);

  // Ends a SELECT whose rows are no longer wanted. Its worker stays warm if it stops promptly.
  void Drop() noexcept;

 private:
  Message Ask(Says says, std::string_view body = {});
  Message Exchange(Says says, std::string_view body);
  void CheckWanted() const;
  void Leave(std::unique_ptr<Worker> worker);

  std::shared_ptr<Roster> roster_;
  Watch watch_;
  Steady::duration time_left_;
  std::optional<Roster::Turn> turn_;
  std::exception_ptr refusal_;
};

}  // namespace varve::engine
