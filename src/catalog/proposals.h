// Proposed changes to named things, and what became of them.
#pragma once

#include <string>
#include <vector>

#include "base/clock.h"
#include "catalog/catalog.h"

namespace varve::catalog {

enum class ProposalState { kWaiting, kApproved, kRejected, kWithdrawn };
constexpr auto Spellings(ProposalState) {
  return Spelled("waiting", "approved", "rejected", "withdrawn");
}

struct StoredProposal {
  std::string subject_id;
  int64_t number = 0;  // Counts from 1 for each subject.
  ProposalState state = ProposalState::kWaiting;
  std::string author;
  Instant proposed_at;
  std::string content;  // The catalog does not look inside.
  std::string decided_by;
  std::string reason;
};

// Gives it the subject's next number. False, and nothing is stored, if another one waits.
[[nodiscard]] bool AddProposal(Catalog& catalog, StoredProposal& proposal);

// Stores its state, decider and reason. False if it had been decided already, unless it is now
// approved: an approval is a commit in the log, which outranks the catalog.
bool DecideProposal(Catalog& catalog, const StoredProposal& proposal);

// Newest first.
std::vector<StoredProposal> ProposalsFor(Catalog& catalog, const std::string& subject_id);

// Oldest first, for all subjects.
std::vector<StoredProposal> WaitingProposals(Catalog& catalog);

}  // namespace varve::catalog
