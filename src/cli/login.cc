// `varve login` and `varve logout`.
#include <fmt/format.h>

#include "base/binding.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/logins.h"
#include "cli/places.h"
#include "cli/prompts.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

using Operations = std::span<const operations::Operation>;

constexpr std::string_view kWelcome = "/welcome#";

struct LoginRequest {
  std::optional<std::string> address;
  std::optional<std::string> name;
  bool with_key = false;

  void Fields(this auto& self, auto&& field) {
    field(self.address, {"address", "The server, or a set-up or invitation link.", kPositional});
    field(self.name, {"name", "Your user name; with a set-up link, the one that you want."});
    field(self.with_key, {"with_key", "Ask for an API key that you have, and not for a password."});
  }
};

struct LogoutRequest {
  std::optional<std::string> address;

  void Fields(this auto& self, auto&& field) {
    field(self.address, {"address", "The server.", kPositional});
  }
};

std::string AddressOf(const Invocation& invocation) {
  if (const Json& given = invocation.request["address"]; !given.is_null()) return given.text();
  if (const std::optional<std::string> server = NamedServer(invocation)) return *server;
  throw UsageError("No server was named.",
                   fmt::format("Give its address: `varve {} URL`.", invocation.command->name));
}

std::string NameOf(const LoginRequest& request) {
  return request.name ? *request.name : Ask("Name");
}

// Each leaves the client with a session.
void SignIn(http::Client& client, const LoginRequest& request) {
  Json credentials = Json::Object({{"name", NameOf(request)}});
  credentials.Set("password", AskSecret("Password"));
  client.Call("sessions.create", credentials);
}

void AcceptInvitation(http::Client& client, std::string_view token, const LoginRequest& request) {
  Json acceptance = Json::Object({{"token", token}});
  const bool sets_up = client.Call("invitations.show", acceptance)["name"].is_null();
  if (sets_up) acceptance.Set("name", NameOf(request));
  acceptance.Set("password", AskNewSecret("New password"));
  client.Call("invitations.accept", acceptance);
}

SavedLogin TradeSessionForKey(http::Client& client) {
  const Json key = client.Call("keys.create", Json::Object({{"name", "varve login"}}));
  client.Call("sessions.delete", Json::Object());
  return {.key = key["secret"].text(), .key_id = key["id"].text()};
}

// Whether the key no longer works. One that was already revoked does not.
bool Revoke(http::ServerAccess server, const SavedLogin& login, Operations table) {
  if (login.key_id.empty()) return false;
  server.key = login.key;
  try {
    http::Client(server, table).Call("keys.revoke", Json::Object({{"id", login.key_id}}));
  } catch (const Error& error) {
    return error.code == "unauthenticated";
  }
  return true;
}

void Login(const Invocation& invocation, Operations table) {
  const auto request = FromJson<LoginRequest>(invocation.request, "The command");
  const std::string address = AddressOf(invocation);
  const size_t link = address.find(kWelcome);
  http::ServerAccess server = AccessTo(address.substr(0, link), invocation);
  if (!net::IsPrivateChannel(server.url)) {
    PrintErr("Warning: this address has no TLS, so others on the network can read what is sent.\n");
  }
  server.key.clear();
  http::Client stranger(server, table);
  SavedLogin login;
  if (request.with_key) {
    login.key = Trim(AskSecret("Key"));
  } else {
    link == std::string::npos
        ? SignIn(stranger, request)
        : AcceptInvitation(stranger, address.substr(link + kWelcome.size()), request);
    login = TradeSessionForKey(stranger);
  }
  server.key = login.key;
  const std::string name =
      http::Client(server, table).Call("sessions.show", Json::Object())["name"].text();

  if (!server.ca_file.empty()) login.ca_file = std::filesystem::absolute(server.ca_file);
  const std::optional<SavedLogin> earlier = FindLogin(server.url);
  SaveLogin(server.url, login);
  if (earlier && earlier->key != login.key) Revoke(server, *earlier, table);
  PrintOut(invocation.as_json
               ? Json::Object({{"server", server.url}, {"name", name}}).Dump() + "\n"
               : fmt::format("Signed in to {0} as {1}. To use it, give --server, or:\n"
                             "  export VARVE_SERVER={0}\n",
                             server.url, Printable(name)));
}

void Logout(const Invocation& invocation, Operations table) {
  const http::ServerAccess server = AccessTo(AddressOf(invocation), invocation);
  const std::optional<SavedLogin> login = FindLogin(server.url);
  if (!login) {
    throw Refusal("not_found", fmt::format("No key is kept for {}.", server.url),
                  "Check the address.");
  }
  const bool revoked = Revoke(server, *login, table);
  ForgetLogin(server.url);
  PrintOut(invocation.as_json
               ? Json::Object({{"server", server.url}, {"revoked", revoked}}).Dump() + "\n"
               : fmt::format("The key for {} is forgotten{}.\n", server.url,
                             revoked ? " and revoked" : ", but works until `varve keys revoke`"));
}

}  // namespace

Command LoginCommand() {
  return {.name = "login",
          .help = "Sign in to a server, and keep a key for --server.",
          .request = ShapeOf<LoginRequest>(),
          .run = Login};
}

Command LogoutCommand() {
  return {.name = "logout",
          .help = "Forget a server's key, and revoke it if `login` made it.",
          .request = ShapeOf<LogoutRequest>(),
          .run = Logout};
}

}  // namespace varve::cli
