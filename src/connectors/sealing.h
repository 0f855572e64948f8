// Secrets at rest. The key is $VARVE_SECRET_KEY, or else the workspace's secret.key.
#pragma once

#include <string>

#include "connectors/location.h"
#include "storage/storage.h"

namespace varve::connectors {

// Empty for none. It makes the key file if need be.
std::string Seal(storage::Storage& storage, const Secrets& secrets);

// Refuses with `secret_key_changed` what another key sealed.
Secrets Unseal(storage::Storage& storage, const std::string& sealed);

}  // namespace varve::connectors
