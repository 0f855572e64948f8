// Who is asking, and the permissions that operations need.
#pragma once

#include <string>

#include "base/fields.h"

namespace varve::access {

enum class Permission { kRead, kWrite, kCreate, kPropose, kApprove, kMaintain, kRemove };
constexpr auto Spellings(Permission) {
  return Spelled("read", "write", "create", "propose", "approve", "maintain", "remove");
}

struct Principal {
  std::string name;  // As history shows it.
};

// Whoever can open a workspace's folder is its owner, holds every permission, and is recorded by
// login name.
Principal FolderOwner();

}  // namespace varve::access
