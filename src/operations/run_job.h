// Runs one job, as whoever asked for it and with the rights that they have now.
#pragma once

#include "jobs/job.h"
#include "operations/context.h"

namespace varve::operations {

// The job has been claimed. This stores what became of it. A failure of the machine is for the
// operator, so the job keeps only its code, and it is thrown again.
void RunJob(Connection& connection, Shared& shared, jobs::Job job);

}  // namespace varve::operations
