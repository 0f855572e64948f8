#include "engine/runner.h"

namespace varve::engine {
namespace {

class ThisProcess : public Runner {
 public:
  std::unique_ptr<Answer> Run(const Select& select, const Bindings& bindings,
                              const Parameters& parameters, const Watch&) override {
    return select.Run(bindings, parameters);
  }

  void Run(const Edit& edit, const Bindings& bindings, const Parameters& parameters, const Watch&,
           const EditStep& step) override {
    edit.Run(bindings, parameters, step);
  }
};

}  // namespace

Runner& InProcess() {
  static ThisProcess runner;
  return runner;
}

}  // namespace varve::engine
