#include "mcp/approval.h"

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "base/text.h"

namespace varve::mcp {
namespace {

// A proposal is shown whole or not at all.
constexpr size_t kQuestionBytes = 16 << 10;

// Shorter than the minute after which many clients give up.
constexpr std::chrono::seconds kPatience{45};
constexpr std::chrono::milliseconds kPause{250};

Json Newest(const Assistant& assistant, const std::string& name) {
  const Json listed = assistant.Perform("proposals.list", Json::Object({{"name", name}}));
  if (!listed["proposals"].items().empty()) return listed["proposals"].items().front();
  throw Refusal("no_proposal", fmt::format("Nothing has been proposed for {}.", name),
                "Call list_proposals to see what waits.");
}

bool Waits(const Json& proposal) { return proposal["state"].text() == "waiting"; }

std::string StateOf(const Json& proposal) {
  return fmt::format("{} {} {}", proposal["dataset"].text(), proposal["number"].text(),
                     proposal["proposed_at"].text());
}

// Where a reply decides, its state cannot be guessed and serves once.
std::string OpenQuestion(const Assistant& assistant, const Json& proposal) {
  if (assistant.IsOnServer()) return StateOf(proposal);
  return (*assistant.asked)[proposal["dataset"].text()] =
             StateOf(proposal) + " " + NewUuid(SystemRandom);
}

bool CloseQuestion(const Assistant& assistant, const Json& proposal, const std::string& state) {
  if (assistant.IsOnServer()) return state == StateOf(proposal);
  const auto open = assistant.asked->extract(proposal["dataset"].text());
  return !open.empty() && open.mapped() == state && state.starts_with(StateOf(proposal) + " ");
}

std::string ApprovalsPage(const Assistant& assistant) {
  return assistant.server_url + "/approvals";
}

std::string InWords(const Json& proposal) {
  std::string words = fmt::format("{} proposes, for the {} {}:\n", proposal["author"].text(),
                                  proposal["kind"].text(), proposal["dataset"].text());
  for (const Json& change : proposal["changes"].items()) words += "\n- " + change.text();
  for (const Json& warning : proposal["warnings"].items()) words += "\nWarning: " + warning.text();
  return words;
}

Json Form(const std::string& words) {
  const Json fields = Json::Object(
      {{"approve",
        Json::Object({{"type", "boolean"}, {"title", "Approve it"}, {"default", false}})},
       {"reason", Json::Object({{"type", "string"}, {"title", "If not, why?"}})}});
  return Json::Object(
      {{"mode", "form"},
       {"message", words},
       {"requestedSchema", Json::Object({{"type", "object"},
                                         {"properties", fields},
                                         {"required", Json::Array({"approve"})}})}});
}

// Null if the client cannot ask it.
Json QuestionOn(const Assistant& assistant, const Json& proposal, const Json& capability) {
  if (assistant.IsOnServer()) {
    if (capability["url"].is_null()) return {};
    return Json::Object({{"mode", "url"},
                         {"message", fmt::format("Review the proposal for {} in varve.",
                                                 proposal["dataset"].text())},
                         {"url", ApprovalsPage(assistant)}});
  }
  const bool shows_forms = capability == Json::Object() || !capability["form"].is_null();
  const std::string words = InWords(proposal);
  return shows_forms && words.size() <= kQuestionBytes ? Form(words) : Json();
}

Json DecideAsOwner(const Assistant& assistant, const Json& proposal, const Json& form) {
  if (form["approve"].kind() != Json::Kind::kBool) return proposal;
  Json request = Json::Object({{"name", proposal["dataset"]}, {"number", proposal["number"]}});
  const bool approves = form["approve"].AsBool();
  if (!approves) {
    const std::string_view reason = Trim(form["reason"].text());
    request.Set("reason", reason.empty() ? "No reason was given." : reason);
  }
  return assistant.service.Perform(
      operations::OperationNamed(approves ? "proposals.approve" : "proposals.reject"),
      {.principal = access::FolderOwner()}, request);
}

Json AwaitDecision(const Assistant& assistant, Json proposal) {
  const auto until = std::chrono::steady_clock::now() + kPatience;
  while (Waits(proposal) && std::chrono::steady_clock::now() < until &&
         !assistant.call.abandoned()) {
    std::this_thread::sleep_for(kPause);
    proposal = Newest(assistant, proposal["dataset"].text());
  }
  return proposal;
}

}  // namespace

std::variant<Json, Question> SeekApproval(const Assistant& assistant, const std::string& name,
                                          const Elicitation& elicitation) {
  Json proposal = Newest(assistant, name);
  if (!Waits(proposal)) return proposal;
  if (elicitation.reply.is_null() || !CloseQuestion(assistant, proposal, elicitation.state)) {
    Json params = QuestionOn(assistant, proposal, elicitation.capability);
    if (params.is_null()) return proposal;
    return Question{std::move(params), OpenQuestion(assistant, proposal)};
  }
  if (elicitation.reply["action"].text() != "accept") return proposal;
  return assistant.IsOnServer() ? AwaitDecision(assistant, std::move(proposal))
                                : DecideAsOwner(assistant, proposal, elicitation.reply["content"]);
}

std::string WhereToDecide(const Assistant& assistant, const std::string& name) {
  if (assistant.IsOnServer()) return "decide at " + ApprovalsPage(assistant);
  return fmt::format("run `varve approve {}` themselves, on the workspace {}", name,
                     assistant.folder.string());
}

}  // namespace varve::mcp
