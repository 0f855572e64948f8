#include "operations/accounts.h"

#include <fmt/format.h>

#include "access/audit.h"
#include "access/rights.h"
#include "base/calendar.h"
#include "base/text.h"
#include "catalog/facts.h"
#include "catalog/records.h"

namespace varve::operations {
namespace {

using access::Means;
using access::User;

constexpr int64_t kInvitationMicros = 7 * kMicrosPerDay;

std::string FreeName(catalog::Catalog& catalog, const Vouched& person) {
  std::string stem = "user";
  for (const std::string& wish : {person.verified_email, person.name}) {
    if (access::IsAccountName(wish + "-1000")) stem = wish;
  }
  std::string name = stem;
  for (int number = 2; access::FindUser(catalog, name); ++number)
    name = fmt::format("{}-{}", stem, number);
  return name;
}

std::optional<User> UserVouchedFor(const Context& context, const Vouched& person) {
  catalog::Catalog& catalog = context.catalog();
  const std::string vouched_as = person.issuer + " " + person.subject;
  if (auto known = catalog::SelectOne<User>(catalog, "WHERE vouched_as = $1", {vouched_as}))
    return known;
  std::vector<User> added =
      catalog::Select<User>(catalog, "WHERE email = $1 AND email <> '' AND vouched_as IS NULL",
                            {Lower(person.verified_email)});
  if (added.size() == 1) {
    added.front().vouched_as = vouched_as;
    access::UpdateUser(catalog, added.front());
    return added.front();
  }
  if (!person.may_be_new) return std::nullopt;
  User user{.id = context.NewId(),
            .name = FreeName(catalog, person),
            .display_name = Shorten(person.display_name),
            .email = person.verified_email,
            .created_at = context.Now(),
            .vouched_as = vouched_as};
  access::AddUser(catalog, user);
  return user;
}

}  // namespace

std::string PublicUrl(const Context& context) {
  std::string url = context.shared.settings.public_url;
  if (url.empty())
    url = FindFact(context.catalog(), catalog::Fact::kServedUrl).value_or("http://127.0.0.1:8740");
  if (url.ends_with('/')) url.pop_back();
  return url;
}

access::Credential NewCredential(const Context& context, Means means, std::string user_id,
                                 std::optional<int64_t> micros) {
  access::Credential credential{.id = context.NewId(),
                                .means = means,
                                .user_id = std::move(user_id),
                                .created_at = context.Now()};
  if (micros) credential.expires_at = {credential.created_at.micros + *micros};
  const auto parent =
      access::FindCredential(context.catalog(), context.asker().identity.credential_id);
  if (parent && parent->IsKey() && means != Means::kSession) {
    credential.parent_id = parent->id;
    if (parent->expires_at)
      credential.expires_at =
          std::min(*parent->expires_at, credential.expires_at.value_or(*parent->expires_at));
  }
  return credential;
}

User ActingUser(const Context& context, const std::optional<std::string>& name) {
  const access::Principal& asker = context.asker();
  if (!name && !context.IsRemote()) {
    throw UsageError("It needs a user, whose rights it has.",
                     "Give --user. `varve users` lists them.");
  }
  const bool is_own = !name || Lower(*name) == asker.user_name;
  if (!is_own) RequireIn(asker, "", "", access::Permission::kAdminister);
  User user = access::RequireUser(context.catalog(), name.value_or(asker.user_name));
  if (!is_own) RequireRankOver(context.catalog(), asker, user.id);
  return user;
}

Invitation Invite(const Context& context, const std::string& user_id) {
  access::Credential invitation =
      NewCredential(context, Means::kInvitation, user_id, kInvitationMicros);
  access::RevokeAll(context.catalog(), user_id, Means::kInvitation);
  return {PublicUrl(context) + "/welcome#" + Issue(context.catalog(), invitation),
          *invitation.expires_at};
}

access::Principal StartSession(const Context& context, const User& user) {
  access::Credential session =
      NewCredential(context, Means::kSession, user.id,
                    context.shared.settings.session_hours * 3'600 * kMicrosPerSecond);
  const std::string secret = Issue(context.catalog(), session);
  if (context.call.keep_session) context.call.keep_session(secret, *session.expires_at);
  return access::SessionHolder(context.catalog(), secret, session.created_at);
}

void SignInVouched(const Context& context, const Vouched& person) {
  std::optional<User> user;
  context.catalog().Transact([&] { user = UserVouchedFor(context, person); });
  const bool is_welcome = user && !user->disabled;
  catalog::Insert(context.catalog(),
                  access::AuditEntry{.id = context.NewId(),
                                     .created_at = context.Now(),
                                     .actor = is_welcome ? user->name : "",
                                     .address = context.call.address,
                                     .operation = "sessions.create",
                                     .subject = user ? user->name : Shorten(person.subject),
                                     .outcome = is_welcome ? "done" : "forbidden",
                                     .details = Json::Object({{"issuer", person.issuer}})});
  if (!is_welcome) {
    throw Refusal("forbidden", "Your provider knows you, but you have no account here.",
                  "Ask an admin to add you, with your email address.");
  }
  StartSession(context, *user);
}

}  // namespace varve::operations
