// A bar on standard error that shows how far a load has come, and is wiped when it is done.
#pragma once

#include <cstdint>

namespace varve::cli {

class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void Show(uint64_t bytes, uint64_t total_bytes, int64_t rows);

 private:
  int percent_ = -1;
};

}  // namespace varve::cli
