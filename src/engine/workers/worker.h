// One child process that runs statements, as the pool sees it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>

#include "base/error.h"
#include "base/file.h"
#include "engine/worker_pool.h"
#include "engine/workers/channel.h"

namespace varve::engine {

class Worker {
 public:
  // The process has a session of its own, none of this one's environment, and its socket as
  // standard input.
  Worker(const std::filesystem::path& program, const WorkerLimits& limits);

  // Kills it, and removes what it spilled.
  ~Worker();

  bool is_alive() const { return !channel_->HangsUp(0); }

  // Gives the reply. If the process ends instead, refuses with the reason.
  Message Ask(Says says, std::string_view body, const Patience& patience);

 private:
  int Kill();  // Gives its wait status.
  Error CauseOfDeath();

  int64_t memory_mb_;
  ScratchFolder scratch_;
  std::optional<Channel> channel_;
  pid_t process_ = 0;
};

// For a statement that lost its worker because nobody took its rows.
Error ReaderStalled();

}  // namespace varve::engine
