// The replication slots that varve has made. A slot holds back its server's log, so each is
// remembered until it has been dropped, even if its dataset is gone by then.
#pragma once

#include <string>
#include <vector>

#include "catalog/feeds.h"
#include "datasets/workspace.h"

namespace varve::sync {

std::string SlotName(const catalog::Feed& feed);

// Call it before the slot is made.
void RememberSlot(catalog::Catalog& catalog, const catalog::Feed& feed);
bool IsSlotRemembered(catalog::Catalog& catalog, const catalog::Feed& feed);

// Drops those that no live dataset's feed uses, of one dataset or with no id of all. Gives a
// sentence on each that it could not drop yet.
std::vector<std::string> ReleaseSlots(const datasets::Session& session,
                                      const std::string& dataset_id = "");

}  // namespace varve::sync
