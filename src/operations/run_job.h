// Runs one job, as whoever asked for it and with the rights that they have now.
#pragma once

#include "jobs/job.h"
#include "operations/context.h"

namespace varve::operations {

// Stores what became of the job, which was claimed through this connection. A failure of the
// machine is for the operator, so the job keeps only its code, and it is thrown again. With the
// lease lost or the catalog away, nothing is stored, and RecoverJobs queues the job again.
void RunJob(Connection& connection, Shared& shared, jobs::Claim& claim);

}  // namespace varve::operations
