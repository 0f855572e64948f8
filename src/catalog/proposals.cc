#include "catalog/proposals.h"

#include <fmt/format.h>

namespace varve::catalog {
namespace {

std::vector<StoredProposal> Select(Catalog& catalog, std::string_view rest,
                                   const std::vector<Value>& parameters) {
  std::vector<StoredProposal> proposals;
  const std::string sql = fmt::format(
      "SELECT subject_id, number, state, author, proposed_at, content, decided_by, reason "
      "FROM proposals {}",
      rest);
  for (const Row& row : catalog.Run(sql, parameters)) {
    proposals.push_back({
        .subject_id = row.Text(0),
        .number = row.Integer(1),
        .state = ToEnum<ProposalState>(row.Text(2)),
        .author = row.Text(3),
        .proposed_at = {row.Integer(4)},
        .content = row.Text(5),
        .decided_by = row.Text(6),
        .reason = row.Text(7),
    });
  }
  return proposals;
}

}  // namespace

bool AddProposal(Catalog& catalog, StoredProposal& proposal) {
  bool added = false;
  catalog.Transact([&] {
    const std::vector<StoredProposal> newest = Select(
        catalog, "WHERE subject_id = $1 ORDER BY number DESC LIMIT 1", {proposal.subject_id});
    if (!newest.empty() && newest.front().state == ProposalState::kWaiting) return;
    proposal.number = newest.empty() ? 1 : newest.front().number + 1;
    catalog.Run(
        "INSERT INTO proposals VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        {proposal.subject_id, proposal.number, ToValue(proposal.state), proposal.author,
         proposal.proposed_at.micros, proposal.content, proposal.decided_by, proposal.reason});
    added = true;
  });
  return added;
}

bool DecideProposal(Catalog& catalog, const StoredProposal& proposal) {
  return !catalog
              .Run(
                  "UPDATE proposals SET state = $1, decided_by = $2, reason = $3 "
                  "WHERE subject_id = $4 AND number = $5 "
                  "AND (state = 'waiting' OR $1 = 'approved') RETURNING number",
                  {ToValue(proposal.state), proposal.decided_by, proposal.reason,
                   proposal.subject_id, proposal.number})
              .empty();
}

std::vector<StoredProposal> ProposalsFor(Catalog& catalog, const std::string& subject_id) {
  return Select(catalog, "WHERE subject_id = $1 ORDER BY number DESC", {subject_id});
}

std::vector<StoredProposal> WaitingProposals(Catalog& catalog) {
  return Select(catalog, "WHERE state = 'waiting' ORDER BY proposed_at", {});
}

}  // namespace varve::catalog
