// Every secret that stands for a user: sessions, API keys, invitations and upload links. Each is
// shown once, and only its hash is kept.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "access/principal.h"
#include "base/clock.h"
#include "catalog/catalog.h"

namespace varve::access {

struct Credential {
  static constexpr std::string_view kTable = "credentials";

  std::string id;
  Means means = Means::kNone;
  std::string user_id;  // Empty for the invitation that sets up the owner.
  std::string name;
  std::string hash;
  std::vector<std::string> dataset_ids;
  Instant created_at;
  std::optional<Instant> expires_at;
  std::optional<Instant> last_used_at;
  int64_t bytes_left = 0;  // Of an upload link.
  std::string mode;        // Of an upload link's loads.
  std::string parent_id;   // The key that made it, with which it ends.

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.means, {"means"});
    field(self.user_id, {"user_id"});
    field(self.name, {"name"});
    field(self.hash, {"hash"});
    field(self.dataset_ids, {"dataset_ids"});
    field(self.created_at, {"created_at"});
    field(self.expires_at, {"expires_at"});
    field(self.last_used_at, {"last_used_at"});
    field(self.bytes_left, {"bytes_left"});
    field(self.mode, {"mode"});
    field(self.parent_id, {"parent_id"});
  }

  bool IsKey() const {
    return means == Means::kPersonal || means == Means::kAssistant || means == Means::kPush;
  }
  Identity identity() const { return {means, user_id, id, dataset_ids}; }
};

// Stores it, and gives its secret.
std::string Issue(catalog::Catalog& catalog, Credential& credential);

// Nothing if the secret is unknown, revoked or expired.
std::optional<Credential> Recognise(catalog::Catalog& catalog, std::string_view secret,
                                    Instant now);

std::optional<Credential> FindCredential(catalog::Catalog& catalog, const std::string& id);

// Each refuses with `unauthenticated`.
Principal KeyHolder(catalog::Catalog& catalog, std::string_view secret, Instant now);
Principal SessionHolder(catalog::Catalog& catalog, std::string_view secret, Instant now);

// What a page must send beside the session's cookie. Another site cannot work it out.
std::string CsrfTokenOf(std::string_view session_secret);

// With all that it made. Gives their ids.
std::vector<std::string> Revoke(catalog::Catalog& catalog, const std::string& id);

void RevokeAll(catalog::Catalog& catalog, const std::string& user_id, Means means,
               const std::string& except_id = "");

// Expired keys stay, so that their owners can see why they stopped working.
void RemoveExpiredCredentials(catalog::Catalog& catalog, Instant now);

// False if the upload link has fewer bytes left.
[[nodiscard]] bool SpendBytes(catalog::Catalog& catalog, const std::string& id, int64_t bytes);

}  // namespace varve::access
