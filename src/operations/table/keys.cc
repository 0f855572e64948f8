// The operations on API keys.
#include <fmt/format.h>

#include "access/rights.h"
#include "base/calendar.h"
#include "base/label.h"
#include "base/range.h"
#include "base/text.h"
#include "jobs/job.h"
#include "operations/accounts.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

using access::Credential;
using access::Means;

constexpr int64_t kMostDays = 3'650;

enum class KeyKind { kPersonal, kAssistant, kPush };
constexpr auto Spellings(KeyKind) { return Spelled("personal", "assistant", "push"); }

struct Key {
  Credential credential;
  KeyKind kind = KeyKind::kPersonal;
  std::string user;
  std::vector<std::string> datasets;
  std::string secret;

  void Fields(this auto& self, auto&& field) {
    field(self.credential.id, {"id", "Its id."});
    field(self.credential.name, {"name", "What it is for."});
    field(self.kind, {"kind", "Its kind."});
    field(self.user, {"user", "Whose rights it has."});
    field(self.datasets, {"datasets", "What a push key writes to."});
    field(self.credential.created_at, {"created_at", "When it was made."});
    field(self.credential.expires_at, {"expires_at", "When it stops working."});
    field(self.credential.last_used_at, {"last_used_at", "When it was last used, to the minute."});
    field(self.secret, {"secret", "The key itself. It is shown only when it is made.", kSparse});
  }
};

Key Present(const Context& context, const Credential& credential) {
  Key key{credential, catalog::ToEnum<KeyKind>(Spelling(credential.means)),
          access::FindUserById(context.catalog(), credential.user_id).value().name};
  for (const std::string& id : credential.dataset_ids) {
    const auto entry = catalog::FindById(context.catalog(), id);
    if (entry && Sees(context.asker(), *entry)) key.datasets.push_back(entry->name.ToString());
  }
  return key;
}

struct CreateRequest {
  std::string name;
  KeyKind kind = KeyKind::kPersonal;
  std::vector<std::string> datasets;
  std::optional<int64_t> days;
  std::optional<std::string> user;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "What it is for.", kPositional | kNeeded});
    field(self.kind,
          {"kind", "An assistant's cannot approve or share; a push key only sends data."});
    field(self.datasets,
          {"datasets", "For a push key, the datasets that it writes to.", kCommas, "A,B"});
    field(self.days, {"days", "How long it works; by default until it is revoked."});
    field(self.user, kForUserField);
  }
};

Key Create(const Context& context, const CreateRequest& request) {
  CheckLabel("A key's name", request.name);
  if (request.days) CheckRange("--days", *request.days, 1, kMostDays);
  if ((request.kind == KeyKind::kPush) == request.datasets.empty()) {
    throw UsageError("A push key needs datasets, and no other kind takes them.",
                     "Give --kind push together with --datasets.");
  }
  Credential key = NewCredential(
      context, catalog::ToEnum<Means>(Spelling(request.kind)), ActingUser(context, request.user).id,
      request.days.transform([](int64_t days) { return days * kMicrosPerDay; }));
  key.name = request.name;
  for (const std::string& name : std::set(request.datasets.begin(), request.datasets.end())) {
    key.dataset_ids.push_back(
        RequireLive(context.catalog(), context.asker(), name, Permission::kWrite).id);
  }
  std::string secret = Issue(context.catalog(), key);
  Key answer = Present(context, key);
  answer.secret = std::move(secret);
  return answer;
}

struct Keys {
  std::vector<Key> keys;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.keys, {"keys", "Newest first."});
    field(self.next_cursor, kNextCursor);
  }
};

Keys List(const Context& context, const OwnOrAll& request) {
  std::vector<Credential> page;
  Keys list{.next_cursor =
                SelectNewest(context.catalog(),
                             "means IN ('personal', 'assistant', 'push') AND $1 IN ('', user_id)",
                             {request.UserId(context)}, request.paging, page)};
  for (const Credential& key : page) list.keys.push_back(Present(context, key));
  return list;
}

Removed Revoke(const Context& context, const IdRequest& request) {
  const auto key = access::FindCredential(context.catalog(), request.id);
  const bool is_own = key && key->user_id == context.asker().identity.user_id;
  if (!key || !(is_own || IsAdmin(context.asker()))) {
    throw Refusal("not_found",
                  fmt::format("You have no key with the id \"{}\".", Shorten(request.id)),
                  "`varve keys` lists yours.");
  }
  if (!is_own) RequireRankOver(context.catalog(), context.asker(), key->user_id);
  for (const std::string& id : access::Revoke(context.catalog(), key->id))
    jobs::CancelJobsOf(context.catalog(), id, context.Now());
  return {key->name};
}

}  // namespace

std::vector<Operation> KeyOperations() {
  return {
      Define({"keys.list",
              "keys list",
              "GET /keys",
              "List your API keys.",
              {Target::kSelf},
              kForPeople},
             List),
      Define({"keys.create",
              "keys create",
              "POST /keys",
              "Make an API key, which is shown once.",
              {Target::kSelf},
              kCreates | kForPeople},
             Create),
      Define({"keys.revoke",
              "keys revoke",
              "DELETE /keys/{id}",
              "End an API key or an upload link, at once.",
              {Target::kSelf},
              kForPeople},
             Revoke),
  };
}

}  // namespace varve::operations
