// Work that runs on all cores, yet is finished in the order in which it was begun.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

namespace varve {

// Empty when there is no more work.
template <class Result>
using Task = std::move_only_function<Result()>;

namespace pipeline_detail {
void Run(const std::function<Task<Task<Task<void>>>()>& next);
}  // namespace pipeline_detail

// Calls `next` for a task, one thread at a time, until it gives an empty one. Tasks run in
// parallel. `finish` gets each task's result, one at a time and in order; it may return a
// Task<void>, which runs in parallel again.
//
// Each thread holds one task, which bounds memory. If anything throws, no more is finished, and the
// earliest task's exception is rethrown once all threads have stopped.
template <class Next, class Finish>
void RunInOrder(Next next, Finish finish) {
  pipeline_detail::Run([&]() -> Task<Task<Task<void>>> {
    auto task = next();
    if (!task) return nullptr;
    return [&finish, task = std::move(task)] mutable -> Task<Task<void>> {
      return [&finish, result = task()] mutable -> Task<void> {
        if constexpr (std::is_void_v<decltype(finish(std::move(result)))>) {
          finish(std::move(result));
          return nullptr;
        } else {
          return finish(std::move(result));
        }
      };
    };
  });
}

// Calls `work` with each of 0 to count - 1, in parallel.
void ForEachInParallel(size_t count, const std::function<void(size_t)>& work);

}  // namespace varve
