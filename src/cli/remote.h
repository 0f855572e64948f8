// Runs an operation on a server as if it ran here: files go up first, a job is waited for, and the
// files that it wrote come down.
#pragma once

#include "http/client/client.h"
#include "operations/call.h"
#include "operations/operation.h"

namespace varve::cli {

struct Reply {
  Json answer;
  bool waits = false;  // The answer is a job that waits for someone's approval.
};

// Of `call`, it uses open_stream and progress. Ctrl-C cancels a job. Fails with `outcome_unknown`
// if the server is lost while one runs.
Reply PerformRemotely(http::Client& client, const operations::Operation& operation,
                      const operations::Call& call, const Json& request);

}  // namespace varve::cli
