// Who is asking, with all that they have been granted.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "access/permissions.h"

namespace varve::access {

// How someone has shown who they are.
enum class Means {
  kNone,
  kFolder,
  kSession,
  kPersonal,
  kAssistant,
  kPush,
  kUploadLink,
  kInvitation
};
constexpr auto Spellings(Means) {
  return Spelled("none", "folder", "session", "personal", "assistant", "push", "upload_link",
                 "invitation");
}

// What a job keeps of its principal. The rights are looked up again when it runs.
struct Identity {
  Means means = Means::kNone;
  std::string user_id;
  std::string credential_id;
  std::vector<std::string> dataset_ids;  // All that a push key or an upload link reaches.

  void Fields(this auto& self, auto&& field) {
    field(self.means, {"means"});
    field(self.user_id, {"user_id"});
    field(self.credential_id, {"credential_id"});
    field(self.dataset_ids, {"dataset_ids"});
  }
};

struct Policy;

// As it is made, it is nobody. access/rights.h says what one may do.
struct Principal {
  std::string name;  // As history shows it.
  std::string user_name;
  Identity identity;
  std::string csrf_token;  // Of a session.
  std::vector<std::string> groups;
  std::map<std::string, std::string> attributes;

  // By the id of a dataset or collection, or by "" for the workspace. A collection has what it
  // inherits from those above it.
  std::map<std::string, Permissions> granted;
  std::shared_ptr<const std::vector<Policy>> policies;  // All that apply to them.
  std::set<std::string> under_policy;                   // Ids of datasets.
  std::set<std::string> barred;  // Ids of the derived datasets that are built on those.

  bool Is(Means means) const { return identity.means == means; }

  // Whether it stands for a script or a stranger, and reaches only `dataset_ids`.
  bool OnlyPushes() const { return Is(Means::kPush) || Is(Means::kUploadLink); }
};

// Whoever can open a workspace's folder is its owner, holds every permission, and is recorded by
// login name.
Principal FolderOwner();

}  // namespace varve::access
