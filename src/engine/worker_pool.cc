#include "engine/worker_pool.h"

#include <fmt/format.h>

#include "base/text.h"
#include "engine/workers/conversation.h"

namespace varve::engine {
namespace {

class StepRows : public Answer {
 public:
  StepRows(Conversation& conversation, Columns columns)
      : conversation_(conversation), columns_(std::move(columns)) {}

  const Columns& columns() const override { return columns_; }
  Batch Next() override { return conversation_.Next(columns_); }

 private:
  Conversation& conversation_;
  Columns columns_;
};

// Hands its worker back with the last row, however long it is kept after that.
class SelectedRows : public Answer {
 public:
  SelectedRows(std::shared_ptr<Roster> roster, const Watch& watch, Request request)
      : conversation_(std::move(roster), watch),
        columns_(conversation_.Begin(std::move(request)).value().columns) {}
  ~SelectedRows() override { conversation_.Drop(); }

  const Columns& columns() const override { return columns_; }

  Batch Next() override {
    if (has_ended_) return nullptr;
    Batch batch = conversation_.Next(columns_);
    has_ended_ = !batch;
    if (has_ended_) conversation_.Drop();
    return batch;
  }

 private:
  Conversation conversation_;
  Columns columns_;
  bool has_ended_ = false;
};

class WorkerPool : public Runner {
 public:
  explicit WorkerPool(std::shared_ptr<Roster> roster) : roster_(std::move(roster)) {}

  std::unique_ptr<Answer> Run(const Select& select, const Bindings& bindings,
                              const Parameters& parameters, const Watch& watch) override {
    return std::make_unique<SelectedRows>(
        roster_, watch,
        Request{.sql = select.sql(), .bindings = bindings, .parameters = parameters});
  }

  void Run(const Edit& edit, const Bindings& bindings, const Parameters& parameters,
           const Watch& watch, const EditStep& step) override {
    Conversation conversation(roster_, watch);
    std::optional<Step> next = conversation.Begin(
        {.is_edit = true, .sql = edit.sql(), .bindings = bindings, .parameters = parameters});
    for (; next; next = conversation.EndStep()) {
      StepRows rows(conversation, std::move(next->columns));
      step(next->action.value(), rows);
    }
  }

 private:
  std::shared_ptr<Roster> roster_;
};

void CheckRange(const WorkerLimits& limits) {
  // Far past any use, and small enough that no count of bytes or nanoseconds overflows.
  constexpr int64_t kMost = 1'000'000'000;
  constexpr int64_t kLeastMemoryMb = 256;
  limits.Fields([&](const int64_t& value, const FieldInfo& field) {
    const int64_t least = &value == &limits.memory_mb ? kLeastMemoryMb : &value != &limits.queue;
    if (value >= least && value <= kMost) return;
    throw UsageError(fmt::format("The setting {} is {}.", field.name, value),
                     fmt::format("It must be from {} to {}.", least, Grouped(kMost)));
  });
}

}  // namespace

std::unique_ptr<Runner> MakeWorkerPool(std::filesystem::path program, const WorkerLimits& limits) {
  CheckRange(limits);
  return std::make_unique<WorkerPool>(std::make_shared<Roster>(std::move(program), limits));
}

}  // namespace varve::engine
