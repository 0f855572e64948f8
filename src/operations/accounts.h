// The steps that signing in and managing users share.
#pragma once

#include <string>

#include "access/credentials.h"
#include "access/users.h"
#include "operations/context.h"
#include "operations/service.h"

namespace varve::operations {

// Where people reach the server, with no slash at its end.
std::string PublicUrl(const Context& context);

// With a fresh id, and good for `micros` from now. What a key makes ends with that key.
access::Credential NewCredential(const Context& context, access::Means means, std::string user_id,
                                 std::optional<int64_t> micros);

constexpr FieldInfo kForUserField = {"user", "For an admin: the user whose rights it has.", 0,
                                     "NAME"};

// The asker, or for an admin the user named. A folder's owner is no user, and must name one.
access::User ActingUser(const Context& context, const std::optional<std::string>& name);

struct Invitation {
  std::string link;
  Instant expires_at;

  void Fields(this auto& self, auto&& field) {
    field(self.link, {"link", "Lets them choose a password, once. It is shown only now."});
    field(self.expires_at, {"expires_at", "When it stops working."});
  }
};

// Replaces the user's earlier invitation. With no id, it is the one that sets up the owner.
Invitation Invite(const Context& context, const std::string& user_id);

// Gives the door the cookie to keep, and gives back whose session it is.
access::Principal StartSession(const Context& context, const access::User& user);

// A person is known by issuer and subject. The first time, a verified address finds a user who was
// added with it; a name never does, since providers let people choose theirs.
void SignInVouched(const Context& context, const Vouched& person);

}  // namespace varve::operations
