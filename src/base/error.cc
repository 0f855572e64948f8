#include "base/error.h"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace varve {
namespace {

Error MakeError(Blame blame, std::string code, std::string message, std::string hint) {
  Error error;
  error.blame = blame;
  error.code = std::move(code);
  error.message = std::move(message);
  error.hint = std::move(hint);
  return error;
}

}  // namespace

Error Error::CuredBy(std::vector<std::string> words) && {
  flags = std::move(words);
  return std::move(*this);
}

Error Refusal(std::string code, std::string message, std::string hint) {
  return MakeError(Blame::kRefused, std::move(code), std::move(message), std::move(hint));
}

Error UsageError(std::string message, std::string hint) {
  return MakeError(Blame::kUsage, "usage", std::move(message), std::move(hint));
}

Error MachineFailure(std::string code, std::string message, std::string hint) {
  return MakeError(Blame::kMachine, std::move(code), std::move(message), std::move(hint));
}

Error SystemFailure(std::string_view action, int error_number) {
  std::string message =
      fmt::format("Could not {}: {}.", action, std::generic_category().message(error_number));
  if (error_number == ENOSPC || error_number == EDQUOT) {
    return MachineFailure("disk_full", std::move(message), "Free some space and try again.");
  }
  return MachineFailure("io_failed", std::move(message),
                        "Check the path, its permissions and the disk, then try again.");
}

void Invariant(bool holds, std::string_view claim) {
  if (holds) return;
  throw MachineFailure("internal", fmt::format("varve expected that {}.", claim),
                       "This is a fault in varve. Please report it with the command that you ran.");
}

}  // namespace varve
