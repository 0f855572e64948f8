#include "base/pipeline.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace varve::pipeline_detail {
namespace {

// Each thread holds a block or a file, so this bounds a load's memory on a large machine.
constexpr int kMostThreads = 8;

// One more than the cores, to use the time that threads spend waiting for a disk or their turn.
int ThreadCount() {
  cpu_set_t cores;
  const bool known = sched_getaffinity(0, sizeof(cores), &cores) == 0;
  return known ? std::min(CPU_COUNT(&cores) + 1, kMostThreads) : kMostThreads;
}

class Pipeline {
 public:
  explicit Pipeline(const std::function<Task<Task<Task<void>>>()>& next) : next_(next) {}

  void Work() {
    while (RunOneTask()) {
    }
  }

  void Rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  bool RunOneTask() {
    size_t ticket = 0;
    std::exception_ptr failure;
    Task<Task<void>> in_order;
    try {
      std::unique_lock lock(next_mutex_);
      if (exhausted_ || failed_) return false;
      ticket = tickets_++;
      exhausted_ = true;  // Stays so if `next_` throws.
      Task<Task<Task<void>>> task = next_();
      if (!task) return false;
      exhausted_ = false;
      lock.unlock();
      in_order = task();
    } catch (...) {
      failure = std::current_exception();
    }
    Task<void> afterwards;
    {
      std::unique_lock lock(turn_mutex_);
      turn_changed_.wait(lock, [&] { return turn_ == ticket; });
      if (!failure && !failed_) failure = Attempt([&] { afterwards = in_order(); });
      Record(failure);
      ++turn_;
    }
    turn_changed_.notify_all();
    in_order = nullptr;
    if (afterwards) failure = Attempt(afterwards);
    const std::lock_guard lock(turn_mutex_);
    Record(failure);
    return true;
  }

  static std::exception_ptr Attempt(auto&& action) {
    try {
      action();
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  void Record(const std::exception_ptr& failure) {
    if (!failure || failure_) return;
    failure_ = failure;
    failed_ = true;
  }

  const std::function<Task<Task<Task<void>>>()>& next_;
  std::mutex next_mutex_;
  size_t tickets_ = 0;
  bool exhausted_ = false;

  std::mutex turn_mutex_;
  std::condition_variable turn_changed_;
  size_t turn_ = 0;
  std::exception_ptr failure_;
  std::atomic<bool> failed_ = false;
};

}  // namespace

void Run(const std::function<Task<Task<Task<void>>>()>& next) {
  Pipeline pipeline(next);
  {
    std::vector<std::jthread> helpers(ThreadCount() - 1);
    for (std::jthread& helper : helpers) helper = std::jthread([&] { pipeline.Work(); });
    pipeline.Work();
  }
  pipeline.Rethrow();
}

}  // namespace varve::pipeline_detail

namespace varve {

void ForEachInParallel(size_t count, const std::function<void(size_t)>& work) {
  if (count == 0) return;
  if (count == 1) return work(0);
  size_t begun = 0;
  RunInOrder(
      [&]() -> Task<size_t> {
        if (begun == count) return nullptr;
        return [index = begun++] { return index; };
      },
      [&](size_t index) -> Task<void> { return [&work, index] { work(index); }; });
}

}  // namespace varve
