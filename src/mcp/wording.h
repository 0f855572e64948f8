// Answers in plain sentences. They hold numbers, moments and checked names, and never a cell or
// anything else that a person wrote, so a model may believe them.
#pragma once

#include <string>

#include "base/json.h"

namespace varve::mcp {

// Each is given an operation's whole answer.
std::string TellHits(const Json& answer);
std::string TellDatasets(const Json& answer);
std::string TellDataset(const Json& answer);
std::string TellDefinitions(const Json& answer);
std::string TellRows(const Json& answer);
std::string TellProfile(const Json& answer);
std::string TellKeyTrial(const Json& answer);
std::string TellProposal(const Json& answer);
std::string TellProposals(const Json& answer);
std::string TellMetadata(const Json& answer);
std::string TellOutcome(const Json& answer);
std::string TellLink(const Json& answer);
std::string TellUploads(const Json& answer);
std::string TellInspection(const Json& answer);
std::string TellVersions(const Json& answer);
std::string TellDiff(const Json& answer);
std::string TellRowHistory(const Json& answer);
std::string TellTrash(const Json& answer);

// "orders: version 3, as of 2025-03-31T18:00:00Z, up to date."
std::string TellReading(std::string_view dataset, const Json& reading);

}  // namespace varve::mcp
