#include "cli/progress_bar.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

constexpr std::string_view kWipeLine = "\r\x1b[K";
constexpr int kBarWidth = 25;

}  // namespace

ProgressBar::~ProgressBar() {
  if (percent_ >= 0) PrintErr(kWipeLine);
}

void ProgressBar::Show(uint64_t bytes, uint64_t total_bytes, int64_t rows) {
  if (total_bytes == 0) return;
  const int percent = static_cast<int>(std::min(bytes, total_bytes) * 100 / total_bytes);
  if (std::exchange(percent_, percent) == percent) return;
  PrintErr(fmt::format("{}[{:<{}}] {:3}%  {}", kWipeLine,
                       std::string(percent * kBarWidth / 100, '#'), kBarWidth, percent,
                       rows > 0 ? Counted(rows, "row") : ""));
}

}  // namespace varve::cli
