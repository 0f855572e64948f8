#include "engine/workers/worker.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "engine/workers/messages.h"

namespace varve::engine {
namespace {

// Gives an error number, or 0.
int Spawn(std::string program, int socket, pid_t& process) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);

  std::string argument(kWorkerArgument);
  const std::array<char*, 3> arguments = {program.data(), argument.data(), nullptr};
  // Arrow's default allocator maps a gigabyte at once, which would count against the cap.
  std::string allocator = "ARROW_DEFAULT_MEMORY_POOL=system";
  const std::array<char*, 2> environment = {allocator.data(), nullptr};
  const int failure = posix_spawn(&process, program.c_str(), &files, &attributes, arguments.data(),
                                  environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return failure;
}

}  // namespace

Worker::Worker(const std::filesystem::path& program, const WorkerLimits& limits)
    : memory_mb_(limits.memory_mb) {
  constexpr std::string_view kAction = "start a process for the query";
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    throw SystemFailure(kAction, errno);
  }
  channel_.emplace(sockets[0]);
  const Channel theirs(sockets[1]);
  channel_->Send(Says::kSetup,
                 Encode(Setup{.memory_mb = limits.memory_mb,
                              .stall_seconds = std::max(limits.seconds, limits.job_seconds),
                              .scratch_folder = scratch_.path()}));
  if (const int failure = Spawn(program, sockets[1], process_)) {
    throw SystemFailure(kAction, failure);
  }
}

Worker::~Worker() { Kill(); }

Message Worker::Ask(Says says, std::string_view body, const Patience& patience) {
  channel_->Send(says, body, patience);
  std::optional<Message> reply = channel_->Receive(patience);
  if (!reply) throw CauseOfDeath();
  return *std::move(reply);
}

int Worker::Kill() {
  int status = 0;
  if (const pid_t process = std::exchange(process_, 0)) {
    kill(process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
  }
  return status;
}

Error Worker::CauseOfDeath() {
  const int status = Kill();
  if (WIFEXITED(status) && WEXITSTATUS(status) == kOutOfMemoryStatus) {
    return QueryTooLarge(memory_mb_);
  }
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) return ReaderStalled();
  return MachineFailure(
      "worker_failed",
      WIFSIGNALED(status)
          ? fmt::format("The query's process was ended by signal {}.", WTERMSIG(status))
          : fmt::format("The query's process ended with status {}.", WEXITSTATUS(status)),
      "The machine may be short of memory. Try again, and report it if it happens each time.");
}

Error ReaderStalled() {
  return Refusal("query_timeout", "The query was stopped, since its rows were not being read.",
                 "Read the answer without long pauses, or export it to a file.");
}

}  // namespace varve::engine
