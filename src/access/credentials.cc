#include "access/credentials.h"

#include "access/rights.h"
#include "access/secrets.h"
#include "base/calendar.h"
#include "catalog/records.h"

namespace varve::access {
namespace {

using catalog::Catalog;

// So that a busy key does not make every read a write.
constexpr int64_t kLastUseStepMicros = 60 * kMicrosPerSecond;

}  // namespace

std::string Issue(Catalog& catalog, Credential& credential) {
  // The prefix lets secret scanners find a key that has leaked.
  std::string secret = (credential.IsKey() ? "varve_" : "") + NewSecret();
  credential.hash = HashSecret(secret);
  catalog::Insert(catalog, credential);
  return secret;
}

std::optional<Credential> Recognise(Catalog& catalog, std::string_view secret, Instant now) {
  return catalog::SelectOne<Credential>(
      catalog, "WHERE hash = $1 AND (expires_at IS NULL OR expires_at > $2)",
      {HashSecret(secret), now.micros});
}

std::optional<Credential> FindCredential(Catalog& catalog, const std::string& id) {
  return catalog::SelectOne<Credential>(catalog, "WHERE id = $1", {id});
}

Principal KeyHolder(Catalog& catalog, std::string_view secret, Instant now) {
  const std::optional<Credential> key = Recognise(catalog, secret, now);
  if (!key || !key->IsKey()) throw Unauthenticated("That API key is unknown, revoked or expired.");
  if (now.micros - key->last_used_at.value_or(Instant()).micros > kLastUseStepMicros) {
    catalog.Run("UPDATE credentials SET last_used_at = $2 WHERE id = $1", {key->id, now.micros});
  }
  return PrincipalOf(catalog, key->identity());
}

Principal SessionHolder(Catalog& catalog, std::string_view secret, Instant now) {
  const std::optional<Credential> session = Recognise(catalog, secret, now);
  if (!session || session->means != Means::kSession)
    throw Unauthenticated("Your session has ended.");
  Principal principal = PrincipalOf(catalog, session->identity());
  principal.csrf_token = CsrfTokenOf(secret);
  return principal;
}

std::string CsrfTokenOf(std::string_view session_secret) {
  return HashSecret("csrf:" + std::string(session_secret));
}

std::vector<std::string> Revoke(Catalog& catalog, const std::string& id) {
  std::vector<std::string> ids;
  for (const catalog::Row& row : catalog.Run(
           "WITH RECURSIVE family (id) AS (SELECT id FROM credentials WHERE id = $1 UNION SELECT "
           "credentials.id FROM credentials "
           "JOIN family ON parent_id = family.id) DELETE FROM credentials WHERE id IN (SELECT id "
           "FROM family) RETURNING id",
           {id})) {
    ids.push_back(row.Text(0));
  }
  return ids;
}

void RevokeAll(Catalog& catalog, const std::string& user_id, Means means,
               const std::string& except_id) {
  catalog.Run("DELETE FROM credentials WHERE user_id = $1 AND means = $2 AND id <> $3",
              {user_id, catalog::ToValue(means), except_id});
}

void RemoveExpiredCredentials(Catalog& catalog, Instant now) {
  catalog.Run(
      "DELETE FROM credentials WHERE expires_at <= $1 "
      "AND means IN ('session', 'invitation', 'upload_link')",
      {now.micros});
}

bool SpendBytes(Catalog& catalog, const std::string& id, int64_t bytes) {
  return !catalog
              .Run(
                  "UPDATE credentials SET bytes_left = bytes_left - $2 "
                  "WHERE id = $1 AND bytes_left >= $2 RETURNING id",
                  {id, bytes})
              .empty();
}

}  // namespace varve::access
