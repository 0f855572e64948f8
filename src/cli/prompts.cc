#include "cli/prompts.h"

#include <fmt/format.h>
#include <termios.h>
#include <unistd.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

// Ctrl-C ends the line instead of the program, which would leave the terminal without its echo.
class HiddenTyping {
 public:
  HiddenTyping() : is_terminal_(tcgetattr(STDIN_FILENO, &before_) == 0) {
    if (!is_terminal_) return;
    termios hidden = before_;
    hidden.c_lflag &= ~(ECHO | ISIG);
    hidden.c_cc[VEOL] = before_.c_cc[VINTR];
    tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
  }
  HiddenTyping(const HiddenTyping&) = delete;
  HiddenTyping& operator=(const HiddenTyping&) = delete;
  ~HiddenTyping() {
    if (!is_terminal_) return;
    tcsetattr(STDIN_FILENO, TCSANOW, &before_);
    PrintErr("\n");
  }

 private:
  termios before_{};
  bool is_terminal_;
};

constexpr char kInterrupt = '\x03';

}  // namespace

bool HasTerminal() { return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0; }

std::string Ask(std::string_view label) {
  if (isatty(STDIN_FILENO) != 0) PrintErr(fmt::format("{}: ", label));
  // A byte at a time, so that the next question finds its line.
  std::string line;
  char next = 0;
  while (line.size() <= limits::kLongestPassword && read(STDIN_FILENO, &next, 1) == 1 &&
         next != '\n') {
    if (next == kInterrupt) throw Refusal("cancelled", "Nothing was done.", "");
    line += next;
  }
  if (next == 0) {
    throw UsageError(fmt::format("No {} was given.", Lower(label)),
                     "Type it at the prompt, or pipe it in as a line of standard input.");
  }
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

std::string AskSecret(std::string_view label) {
  const HiddenTyping hidden;
  return Ask(label);
}

std::string AskNewSecret(std::string_view label) {
  std::string secret = AskSecret(label);
  if (isatty(STDIN_FILENO) != 0 && AskSecret(fmt::format("{} again", label)) != secret) {
    throw UsageError("The two differ.", "Try again.");
  }
  return secret;
}

}  // namespace varve::cli
