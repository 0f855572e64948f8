// Single values that belong to the whole workspace.
#pragma once

#include <optional>
#include <string>

#include "catalog/catalog.h"

namespace varve::catalog {

enum class Fact {
  kHashKey,        // Keys the hashes of masked columns.
  kServedUrl,      // Where it was last served, for the links that the command line makes.
  kOutbound,       // The allow-list of outbound addresses, joined by commas.
  kExportsFolder,  // As it was last served; empty for the workspace's own.
  kWorkspaceId,    // Its storage holds the same. None while both lie in the folder.
  kErasedAt,       // When an erasure last moved a dataset to a new table, in microseconds.
  kSharingKey,     // Signs the addresses of shared files.
};
constexpr auto Spellings(Fact) {
  return Spelled("hash_key", "served_url", "outbound", "exports_folder", "workspace_id",
                 "erased_at", "sharing_key");
}

std::optional<std::string> FindFact(Catalog& catalog, Fact fact);
void SetFact(Catalog& catalog, Fact fact, const std::string& value);

}  // namespace varve::catalog
