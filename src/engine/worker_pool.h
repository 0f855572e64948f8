// A runner whose statements each get a capped child process, so that none can harm the server.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "engine/runner.h"

namespace varve::engine {

struct WorkerLimits {
  int64_t workers = 4;
  int64_t queue = 256;
  int64_t memory_mb = 2'048;
  int64_t seconds = 60;
  int64_t job_seconds = 3'600;

  void Fields(this auto& self, auto&& field) {
    field(self.workers, {"query_workers", "How many queries run at once."});
    field(self.queue, {"query_queue", "How many more may wait for a turn."});
    field(self.memory_mb, {"query_memory_mb", "The memory of each query's process."});
    field(self.seconds, {"query_seconds", "How long a query may run."});
    field(self.job_seconds, {"job_query_seconds", "How long a job's query may run."});
  }
};

// The argument with which the pool starts `program`, whose main must then call ServeStatements.
constexpr std::string_view kWorkerArgument = "--query-worker";

// Refuses with `overloaded` when the queue is full or the wait too long, with `query_timeout` past
// the deadline, and with `query_too_large` past the memory. Workers end with this process.
std::unique_ptr<Runner> MakeWorkerPool(std::filesystem::path program, const WorkerLimits& limits);

// The life of a worker. Gives its exit status.
int ServeStatements();

}  // namespace varve::engine
