// The worker's side: it caps itself, then runs one statement after another.
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <new>
#include <thread>

#include "base/limits.h"
#include "base/text.h"
#include "engine/worker_pool.h"
#include "engine/workers/messages.h"

namespace varve::engine {
namespace {

namespace fs = std::filesystem;

// A sanitizer maps terabytes of shadow memory, which would all count against a cap.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kCapsMemory = false;
#else
constexpr bool kCapsMemory = true;
#endif

// posix_spawn can do this itself only from glibc 2.34 on.
void CloseInheritedDescriptors() {
  std::vector<int64_t> descriptors;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
    descriptors.push_back(ParseInt(entry.path().filename().string()).value_or(0));
  }
  for (const int64_t descriptor : descriptors) {
    if (descriptor > STDERR_FILENO) close(static_cast<int>(descriptor));
  }
}

void Cap(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(most, limit.rlim_max);
  Invariant(setrlimit(resource, &limit) == 0, "a process may lower its own limits");
}

// RLIMIT_DATA counts all private writable memory. Unlike RLIMIT_AS, it leaves out libraries and
// the address space that malloc's arenas only reserve.
void Confine(const Setup& setup) {
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  setenv("TMPDIR", setup.scratch_folder.c_str(), 1);
  std::set_new_handler([] { _exit(kOutOfMemoryStatus); });
  Cap(RLIMIT_CORE, 0);
  if (kCapsMemory) Cap(RLIMIT_DATA, setup.memory_mb * limits::kMiB);
}

// What counts against RLIMIT_DATA now. Allocators keep much of what has been freed.
size_t DataBytes() {
  std::ifstream sizes("/proc/self/statm");
  size_t pages = 0;
  for (int field = 0; field < 6; ++field) sizes >> pages;
  return pages * getpagesize();
}

class Server {
 public:
  Server(const Channel& pool, Setup setup) : pool_(pool), setup_(std::move(setup)) {}

  // PDEATHSIG would fire when the thread that started the worker ends, so the socket is watched.
  [[noreturn]] void Serve() const {
    std::thread([this] {
      pool_.HangsUp(-1);
      Leave();
    }).detach();
    Confine(setup_);
    while (true) {
      Ending ending{.error = Attempt(Receive())};
      if (ending.error) ending.blame = std::to_underlying(ending.error->blame);
      ending.is_spent = (kCapsMemory && DataBytes() > setup_.memory_mb * limits::kMiB / 3) ||
                        (ending.error && ending.error->code == "query_too_large");
      pool_.Send(ending.error ? Says::kFailed : Says::kDone, Encode(ending));
    }
  }

 private:
  [[noreturn]] void Leave() const {
    // A query that still runs may add a file during the first try.
    std::error_code error;
    for (int tries = 0; tries == 0 || (error && tries < 10); ++tries) {
      fs::remove_all(setup_.scratch_folder, error);
    }
    _exit(0);
  }

  Message Receive() const {
    std::optional<Message> message = pool_.Receive();
    if (!message) Leave();
    return *std::move(message);
  }

  std::optional<Error> Attempt(const Message& message) const {
    try {
      Run(DecodeRequest(message));
      return std::nullopt;
    } catch (const Error& error) {
      return error.code == "out_of_memory" ? QueryTooLarge(setup_.memory_mb) : error;
    } catch (const std::bad_alloc&) {
      return QueryTooLarge(setup_.memory_mb);
    }
  }

  void Run(const Request& request) const {
    if (request.is_edit) {
      Edit(request.sql)
          .Run(request.bindings, request.parameters,
               [this](EditAction action, Answer& rows) { GiveStep(action, rows); });
    } else {
      GiveStep(std::nullopt, *Select(request.sql).Run(request.bindings, request.parameters));
    }
  }

  void GiveStep(std::optional<EditAction> action, Answer& rows) const {
    pool_.Send(Says::kStep, Encode(Step{.action = action, .columns = rows.columns()}));
    while (WantsMore()) {
      if (const Batch batch = rows.Next()) {
        pool_.Send(Says::kBatch, std::string_view(*EncodeBatch(batch)));
      } else {
        pool_.Send(Says::kNoMoreRows);
      }
    }
  }

  // SIGALRM ends a worker whose reader never comes back.
  bool WantsMore() const {
    alarm(setup_.stall_seconds);
    const Says says = Receive().says;
    alarm(0);
    return says == Says::kNext;
  }

  const Channel& pool_;
  Setup setup_;
};

}  // namespace

int ServeStatements() {
  // A signal to the whole service is for the server, which lets running queries finish.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  std::signal(SIGALRM, SIG_DFL);
  CloseInheritedDescriptors();

  const Channel pool(STDIN_FILENO);
  const std::optional<Message> setup =
      fs::is_socket("/proc/self/fd/0") ? pool.Receive() : std::nullopt;
  if (setup) Server(pool, Decode<Setup>(*setup)).Serve();
  fmt::print(stderr, "{} is for the processes that `varve serve` starts.\n", kWorkerArgument);
  return std::to_underlying(Blame::kUsage);
}

}  // namespace varve::engine
