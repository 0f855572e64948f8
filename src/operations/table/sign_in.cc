// The operations by which people show who they are.
#include "access/grants.h"
#include "access/rights.h"
#include "access/roles.h"
#include "access/secrets.h"
#include "access/throttle.h"
#include "operations/accounts.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

using access::Means;
using access::User;

constexpr FieldInfo kPassword = {"password", "The password.", kNeeded | kPrivate};

struct Me {
  std::string name;
  std::string display_name;
  Means means = Means::kNone;
  std::vector<std::string> groups;
  std::map<std::string, std::string> attributes;
  std::vector<Permission> permissions;
  std::string csrf_token;
  bool has_trino = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The user."});
    field(self.display_name, {"display_name", "Their name for people.", kSparse});
    field(self.means, {"means", "How they have shown who they are."});
    field(self.groups, {"groups", "Their groups."});
    field(self.attributes, {"attributes", "What policies know of them."});
    field(self.permissions, {"permissions", "What they may do on the whole workspace."});
    field(self.csrf_token,
          {"csrf_token", "With a session's cookie, send this as X-CSRF-Token.", kSparse});
    field(self.has_trino, {"has_trino", "Their queries can run on Trino.", kSparse});
  }
};

Me Present(const Context& context, const access::Principal& principal) {
  const auto user = access::FindUserById(context.catalog(), principal.identity.user_id);
  return {user ? user->name : principal.name,
          user ? user->display_name : "",
          principal.identity.means,
          principal.groups,
          principal.attributes,
          HeldIn(principal, "").List(),
          principal.csrf_token,
          context.workspace().trino != nullptr};
}

Me WhoAmI(const Context& context, const Nothing&) { return Present(context, context.asker()); }

User CheckPassword(const Context& context, const std::string& name, const std::string& password) {
  access::CountSignIn(context.catalog(), name, context.call.address, context.Now());
  const User user = access::FindUser(context.catalog(), name).value_or(User());
  if (!access::PasswordMatches(user.password_hash, password) || user.disabled) {
    throw Refusal("bad_credentials", "That name and password do not match.",
                  "Try again, or ask an admin for a link to choose a new password.");
  }
  access::ForgiveSignIn(context.catalog(), name, context.call.address);
  return user;
}

struct SignInRequest {
  std::string name;
  std::string password;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The user.", kNeeded});
    field(self.password, kPassword);
  }
};

Me SignIn(const Context& context, const SignInRequest& request) {
  return Present(context,
                 StartSession(context, CheckPassword(context, request.name, request.password)));
}

Nothing SignOut(const Context& context, const Nothing&) {
  if (context.asker().Is(Means::kSession))
    access::Revoke(context.catalog(), context.asker().identity.credential_id);
  if (context.call.keep_session) context.call.keep_session("", {});
  return {};
}

// Whoever knew the old one is signed out, unless it is the caller.
void SetPassword(const Context& context, const std::string& user_id, const std::string& hash) {
  context.catalog().Transact([&] {
    User user = access::FindUserById(context.catalog(), user_id).value();
    user.password_hash = hash;
    access::UpdateUser(context.catalog(), user);
    access::RevokeAll(context.catalog(), user_id, Means::kInvitation);
    access::RevokeAll(context.catalog(), user_id, Means::kSession,
                      context.asker().identity.credential_id);
  });
}

struct PasswordRequest {
  std::string password;
  std::string new_password;

  void Fields(this auto& self, auto&& field) {
    field(self.password, {"password", "Your password until now.", kNeeded | kPrivate});
    field(self.new_password, {"new_password", "The new one.", kNeeded | kPrivate});
  }
};

Me ChangePassword(const Context& context, const PasswordRequest& request) {
  if (!context.IsRemote()) throw UsageError("A folder's owner has no password.", "Add --server.");
  const User user = CheckPassword(context, context.asker().user_name, request.password);
  SetPassword(context, user.id, access::HashPassword(request.new_password));
  return WhoAmI(context, {});
}

constexpr FieldInfo kToken = {"token", "The part of the link after #.", kNeeded | kPrivate};

access::Credential RequireInvitation(const Context& context, const std::string& token) {
  const auto invitation = access::Recognise(context.catalog(), token, context.Now());
  if (invitation && invitation->means == Means::kInvitation &&
      !(invitation->user_id.empty() && access::HasOwner(context.catalog()))) {
    return *invitation;
  }
  throw Refusal("not_found", "This link is unknown, used or expired.",
                "Sign in, or ask an admin for a new one.");
}

struct TokenRequest {
  std::string token;

  void Fields(this auto& self, auto&& field) { field(self.token, kToken); }
};

struct Invited {
  std::optional<std::string> name;

  void Fields(this auto& self, auto&& field) {
    field(self.name,
          {"name", "The user; absent if the link sets up the owner, who chooses a name."});
  }
};

Invited ShowInvitation(const Context& context, const TokenRequest& request) {
  const auto user =
      access::FindUserById(context.catalog(), RequireInvitation(context, request.token).user_id);
  return {user.transform([](const User& invited) { return invited.name; })};
}

struct AcceptRequest {
  std::string token;
  std::string name;
  std::string password;

  void Fields(this auto& self, auto&& field) {
    field(self.token, kToken);
    field(self.name, {"name", "If the link sets up the owner, the name that they choose."});
    field(self.password, kPassword);
  }
};

Me Accept(const Context& context, const AcceptRequest& request) {
  catalog::Catalog& catalog = context.catalog();
  RequireInvitation(context, request.token);
  const std::string hash = access::HashPassword(request.password);
  User user;
  catalog.Transact([&] {
    const access::Credential invitation = RequireInvitation(context, request.token);
    access::Revoke(catalog, invitation.id);
    if (invitation.user_id.empty()) {
      user = {.id = context.NewId(), .name = request.name, .created_at = context.Now()};
      access::AddUser(catalog, user);
      access::SetGrant(catalog, user.id, "", access::kOwnerRole);
    } else {
      user = access::FindUserById(catalog, invitation.user_id).value();
    }
    SetPassword(context, user.id, hash);
  });
  return Present(context, StartSession(context, user));
}

}  // namespace

std::vector<Operation> SignInOperations() {
  return {
      Define({"sessions.show",
              "whoami",
              "GET /me",
              "Show who you are, and what you may do.",
              {Target::kSelf},
              kForPushKeys},
             WhoAmI),
      Define({"sessions.create",
              "",
              "POST /session",
              "Sign in with a password, and get a session's cookie.",
              {Target::kAnyone},
              kCreates},
             SignIn),
      Define({"sessions.delete", "", "DELETE /session", "Sign out.", {Target::kSelf}}, SignOut),
      Define({"passwords.change",
              "password",
              "PUT /me/password",
              "Change your password, and end your other sessions.",
              {Target::kSelf},
              kForPeople},
             ChangePassword),
      Define({"invitations.show",
              "",
              "GET /invitations/{token}",
              "Show whom an invitation is for.",
              {Target::kAnyone}},
             ShowInvitation),
      Define({"invitations.accept",
              "",
              "POST /invitations/{token}",
              "Choose a password with an invitation, and sign in.",
              {Target::kAnyone}},
             Accept),
  };
}

}  // namespace varve::operations
