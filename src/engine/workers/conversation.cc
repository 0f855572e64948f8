#include "engine/workers/conversation.h"

#include <fmt/format.h>

#include "base/text.h"

namespace varve::engine {
namespace {

// Past this, a new worker is cheaper than waiting for an unwanted query to stop.
constexpr std::chrono::milliseconds kTimeToStop(500);

std::optional<Step> StepOf(const Message& reply) {
  if (reply.says == Says::kDone) return std::nullopt;
  return Decode<Step>(reply);
}

Error Timeout(std::chrono::seconds allowance, bool in_background) {
  return Refusal(
      "query_timeout",
      fmt::format("The query was stopped after {}.", Counted(allowance.count(), "second")),
      in_background ? "Make it do less. An admin can raise job_query_seconds."
                    : "Make it do less, or run it as an export, which may take longer.");
}

}  // namespace

Conversation::Conversation(std::shared_ptr<Roster> roster, Watch watch)
    : roster_(std::move(roster)),
      watch_(std::move(watch)),
      time_left_(roster_->Allowance(watch_.in_background)) {}

Conversation::~Conversation() { Leave(nullptr); }

std::optional<Step> Conversation::Begin(Request request) {
  const std::string body = EncodeRequest(std::move(request));
  turn_ = roster_->Join(watch_.in_background);
  roster_->Pause(*turn_, roster_->Await(*turn_, [this] { CheckWanted(); }));
  return StepOf(Ask(Says::kStatement, body));
}

std::optional<Step> Conversation::EndStep() { return StepOf(Ask(Says::kEndStep)); }

Batch Conversation::Next(const Columns& columns) {
  const Message reply = Ask(Says::kNext);
  return reply.says == Says::kBatch ? DecodeBatch(reply, columns) : nullptr;
}

void Conversation::Drop() noexcept {
  if (!turn_) return;
  watch_.abandoned = nullptr;
  time_left_ = kTimeToStop;
  try {
    EndStep();
  } catch (const std::exception&) {
    Leave(nullptr);
  }
}

Message Conversation::Ask(Says says, std::string_view body) {
  if (refusal_) std::rethrow_exception(refusal_);
  try {
    return Exchange(says, body);
  } catch (...) {
    refusal_ = std::current_exception();
    Leave(nullptr);
    throw;
  }
}

Message Conversation::Exchange(Says says, std::string_view body) {
  std::unique_ptr<Worker> worker = roster_->Resume(*turn_);
  const Steady::time_point deadline = Steady::now() + time_left_;
  Message reply = worker->Ask(says, body, [&] {
    CheckWanted();
    if (Steady::now() > deadline) {
      throw Timeout(roster_->Allowance(watch_.in_background), watch_.in_background);
    }
  });
  time_left_ = deadline - Steady::now();

  if (reply.says != Says::kDone && reply.says != Says::kFailed) {
    roster_->Pause(*turn_, std::move(worker));
    return reply;
  }
  auto ending = Decode<Ending>(reply);
  if (ending.is_spent) worker.reset();
  Leave(std::move(worker));
  if (!ending.error) return reply;
  ending.error->blame = static_cast<Blame>(ending.blame);
  throw *std::move(ending.error);
}

void Conversation::CheckWanted() const {
  if (watch_.abandoned && watch_.abandoned()) {
    throw Refusal("cancelled", "The query was cancelled.", "Run it again if it is still wanted.");
  }
}

void Conversation::Leave(std::unique_ptr<Worker> worker) {
  if (turn_) roster_->Leave(*std::exchange(turn_, std::nullopt), std::move(worker));
}

}  // namespace varve::engine
