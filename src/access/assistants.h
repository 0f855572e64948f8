// Someone's assistant: it has their rights and policies, short of approving, sharing and purging.
#pragma once

#include "access/principal.h"

namespace varve::access {

// The assistant of a user, or of the folder's owner. An assistant's is itself.
Principal AssistantOf(Principal person);

// The assistant of the folder's owner has no account, and no server to run its jobs.
inline bool IsFoldersAssistant(const Identity& identity) {
  return identity.means == Means::kAssistant && identity.user_id.empty();
}

}  // namespace varve::access
