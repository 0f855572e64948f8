// What a server does by itself. Each takes the context of the folder's owner. Nodes take turns at
// what concerns the whole workspace.
#pragma once

#include "operations/context.h"

namespace varve::operations {

// Once, before any job runs: takes up what a crash left.
void TidyAfterCrash(const Context& context);

// Often: passes on approvals and cancellations, which another process may have made, and queues
// the profiling and compaction of datasets that have been written to. It also keeps the
// search index up, so that a search seldom has to.
void TendJobs(const Context& context);

// Now and then: queues the emptying of the trash, and removes whatever else has expired.
void RemoveExpired(const Context& context);

// Does the chore, unless another node is at it.
void InTurn(const Context& context, const std::string& name, const std::function<void()>& chore);

// Queues the server's own job on a dataset, unless one like it is unfinished.
void QueueOnce(const Context& context, std::string_view operation, const std::string& dataset);

}  // namespace varve::operations
