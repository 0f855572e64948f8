// How the answers about users, keys, links and access look.
#include <fmt/format.h>

#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

std::string Until(const Json& thing) {
  const Json& end = thing["expires_at"];
  return end.is_null() ? "until it is revoked" : "until " + Moment(end) + " UTC";
}

std::string PresentInvited(const Json& user) {
  return fmt::format(
      "Give {} this link, with which they choose a password. It works once, {}.\n  {}\n",
      user["name"].text(), Until(user["invitation"]), user["invitation"]["link"].text());
}

std::string PresentNewKey(const Json& key) {
  return fmt::format(
      "This {} key of {} works {}. Copy it now: it is not shown again.\n  {}\n"
      "`varve keys revoke {}` ends it.\n",
      key["kind"].text(), key["user"].text(), Until(key), key["secret"].text(), key["id"].text());
}

std::string PresentNewLink(const Json& link) {
  return fmt::format(
      "Anyone with this link can load files into {}, {}.\n  {}\n"
      "From a script:\n  curl -T FILE {}\n`varve keys revoke {}` ends it.\n",
      link["dataset"].text(), Until(link), link["link"].text(), link["put_url"].text(),
      link["id"].text());
}

std::string PresentPasswordChanged(const Json&) {
  return "Your password is changed, and your other sessions have ended.\n";
}

std::string PresentPolicies(const Json& answer) {
  if (answer["policies"].items().empty()) return answer["dataset"].text() + " has no policies.\n";
  return PresentFields(Json::Object({{"policies", answer["policies"]}}));
}

std::string PresentAudit(const Json& answer) {
  if (answer["entries"].items().empty()) return "There are no entries.\n";
  Table table({"when (UTC)", "who", "by", "from", "operation", "subject", "outcome"});
  for (const Json& entry : answer["entries"].items()) {
    table.Add({Moment(entry["created_at"]), entry["actor"].text(), entry["means"].text(),
               entry["address"].text(), entry["operation"].text(), entry["subject"].text(),
               entry["outcome"].text()});
  }
  return table.Render("", true) + PresentMore(answer);
}

// Only the file, so that it can be redirected.
std::string PresentProfile(const Json& made) { return made["profile"].Dump() + "\n"; }

}  // namespace

Presenters PeoplePresenters() {
  return {{"users.add", PresentInvited},        {"users.invite", PresentInvited},
          {"keys.create", PresentNewKey},       {"sharing.profile", PresentProfile},
          {"links.create", PresentNewLink},     {"passwords.change", PresentPasswordChanged},
          {"policies.list", PresentPolicies},   {"policies.set", PresentPolicies},
          {"policies.reveal", PresentPolicies}, {"policies.delete", PresentPolicies},
          {"audit.list", PresentAudit}};
}

}  // namespace varve::cli
