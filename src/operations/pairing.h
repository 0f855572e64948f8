// Keeps a catalog from being used with any storage but its own. Once either lies outside the
// workspace's folder, a setting that is wrong or forgotten could part them.
#pragma once

#include <atomic>

#include "operations/context.h"

namespace varve::operations {

// A catalog and its storage hold the same id. A copy of either may lack it, and is then known by
// its tables. Safe from several threads; once they are paired, it asks nothing more.
class Pairing {
 public:
  // Refuses with `wrong_storage` a catalog that is another storage's, and with `catalog_missing` an
  // empty one over a storage that is in use. It writes nothing.
  void Check(const Context& context);

  // Checks, and gives both their id. The first call always puts it, so that a store which is unfit
  // for writes fails here.
  void Pair(const Context& context);

 private:
  std::atomic<bool> ids_agree_ = false;
  std::atomic<bool> is_paired_ = false;
};

// A plain folder that has lost its catalog stays usable. This changes the hint for a name that is
// missed there.
void HintAtLostCatalog(const Context& context, Error& error);

// For one who has found tables in storage. Refuses with `catalog_missing` an empty catalog.
void RequireNotBlank(const Context& context);

}  // namespace varve::operations
