#include "sync/gatherer.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "datasets/begin.h"
#include "datasets/structure/proposals.h"
#include "sync/landing.h"

namespace varve::sync {
namespace {

constexpr size_t kRecordsInACommit = 200'000;

// A placeholder was approved as waiting for its first rows, so this needs no approval.
void GiveStructure(const datasets::Session& session, const catalog::Entry& entry,
                   const datasets::Structure& structure) {
  UntilLanded(session.workspace, [&]() -> std::optional<bool> {
    datasets::Transaction transaction(session, Open(session.workspace, entry));
    const datasets::Dataset& dataset = transaction.dataset();
    RequireStructure(dataset);
    if (!AwaitsColumns(dataset)) return true;
    if (transaction.Commit(transaction.NextRecord(datasets::Action::kStructure),
                           Restructured(dataset.layout, structure), {}))
      return true;
    return std::nullopt;
  });
}

}  // namespace

struct Gatherer::Waiter {
  const std::vector<std::string>& records;
  bool is_done = false;
  Taken taken;
  std::exception_ptr failure;
};

Taken Gatherer::Take(const datasets::Session& session, const catalog::Entry& entry,
                     EventShape shape, const std::vector<std::string>& records) {
  const std::string key =
      fmt::format("{} {} {} {}", entry.id, static_cast<int>(shape),
                  session.principal.identity.credential_id, session.principal.name);
  Waiter own{records};
  std::unique_lock lock(mutex_);
  queues_[key].waiting.push_back(&own);
  while (true) {
    landed_.wait(lock, [&] { return own.is_done || !queues_.at(key).is_landing; });
    if (own.is_done) break;
    Queue& queue = queues_.at(key);
    std::vector<Waiter*> group;
    for (size_t count = 0; !queue.waiting.empty() && count < kRecordsInACommit;
         queue.waiting.pop_front()) {
      count += group.emplace_back(queue.waiting.front())->records.size();
    }
    queue.is_landing = true;
    lock.unlock();
    std::exception_ptr failure;
    try {
      LandTogether(session, entry, shape, group);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    for (Waiter* waiter : group) {
      waiter->is_done = true;
      waiter->failure = failure;
    }
    queue.is_landing = false;
    if (queue.waiting.empty()) queues_.erase(key);
    landed_.notify_all();
  }
  if (own.failure) std::rethrow_exception(own.failure);
  return own.taken;
}

void Gatherer::LandTogether(const datasets::Session& session, const catalog::Entry& entry,
                            EventShape shape, const std::vector<Waiter*>& group) {
  // The others' records must land even if the one who leads them has left.
  const datasets::Session lasting{session.workspace, session.principal, {}, session.runner};
  if (const std::optional<datasets::Structure> usual = UsualStructure(shape))
    GiveStructure(lasting, entry, *usual);
  Records records;
  std::vector<std::pair<Waiter*, size_t>> senders;
  for (Waiter* waiter : group) {
    for (size_t i = 0; i < waiter->records.size(); ++i) {
      records.Add(waiter->records[i]);
      senders.emplace_back(waiter, i + 1);
    }
  }
  const Landed landed = Land(lasting, entry, records,
                             {.name = shape == EventShape::kSegment ? "events" : "logs",
                              .repeats = datasets::Repeats::kFirstWins,
                              .place_of = [&](size_t i) {
                                return fmt::format("record {} of a request from {}",
                                                   senders[i].second, session.principal.name);
                              }});
  for (Waiter* waiter : group) {
    waiter->taken = {entry.name.ToString(), landed.outcome.reading.version, landed.outcome.changed,
                     std::ssize(waiter->records)};
  }
  for (const size_t index : landed.dead) {
    --senders[index].first->taken.accepted;
    ++senders[index].first->taken.dead_letters;
  }
}

}  // namespace varve::sync
