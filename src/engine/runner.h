// Where people's SQL runs: in this process, or in child processes that can be capped and killed.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "engine/edit.h"
#include "engine/select.h"

namespace varve::engine {

struct Watch {
  // Polled while the statement waits or runs. Once it is true, the statement is stopped and
  // refused with `cancelled`. May be empty.
  std::function<bool()> abandoned;

  // A job's statement waits for its turn however long that takes, and has the longer deadline.
  bool in_background = false;
};

// Safe to use from several threads. Each call is as Select::Run or Edit::Run.
class Runner {
 public:
  virtual ~Runner() = default;

  virtual std::unique_ptr<Answer> Run(const Select& select, const Bindings& bindings,
                                      const Parameters& parameters, const Watch& watch) = 0;
  virtual void Run(const Edit& edit, const Bindings& bindings, const Parameters& parameters,
                   const Watch& watch, const EditStep& step) = 0;
};

// Has no caps and no deadline, and ignores the watch.
Runner& InProcess();

// Refuses, as CheckCondition does, what is not a condition on these columns alone. Binding works
// out constants, so that part is the runner's.
void CheckFilter(std::string_view condition, const Columns& columns, Runner& runner = InProcess());

// The same, for one whose parameters are known.
void CheckFilter(std::string_view condition, const Parameters& parameters, const Columns& columns,
                 Runner& runner);

}  // namespace varve::engine
