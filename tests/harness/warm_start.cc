// Preloaded into the program by warm_start.py, this stops it just before main(), and forks it
// for each request on standard input. Each copy then runs the real main().
#include <dlfcn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

using Main = int (*)(int, char**, char**);
using Streams = std::array<int, 3>;

Main real_main = nullptr;

// Texts that each end in a NUL: the seconds allowed, the folder, how many variables follow, those,
// and the command's words.
std::array<char, 1 << 16> request;

// The request's size, or 0 once the other end has closed.
size_t Receive(Streams& streams) {
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof streams)> control{};
  iovec body{request.data(), request.size()};
  msghdr message{.msg_iov = &body,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  const ssize_t size = recvmsg(STDIN_FILENO, &message, 0);
  if (size <= 0) return 0;
  std::memcpy(streams.data(), CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof streams);
  return size;
}

int RunRequest(size_t size, const Streams& streams) {
  for (int number = 0; const int stream : streams) {
    dup2(stream, number++);
    close(stream);
  }
  std::vector<char*> texts;
  for (size_t at = 0; at < size; at += std::strlen(&request[at]) + 1) texts.push_back(&request[at]);
  alarm(std::atoi(texts[0]));
  if (chdir(texts[1]) != 0) std::abort();
  const int first_word = 3 + std::atoi(texts[2]);
  clearenv();
  for (int i = 3; i < first_word; ++i) putenv(texts[i]);
  const int count = static_cast<int>(texts.size()) - first_word;
  texts.push_back(nullptr);
  return real_main(count, &texts[first_word], environ);
}

// Answers each request with its wait status.
int Serve(int /*count*/, char** /*words*/, char** /*variables*/) {
  Streams streams{};
  while (const size_t size = Receive(streams)) {
    const pid_t child = fork();
    if (child == 0) return RunRequest(size, streams);
    for (const int stream : streams) close(stream);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) return 1;
    send(STDIN_FILENO, &status, sizeof status, 0);
  }
  return 0;
}

}  // namespace

extern "C" int __libc_start_main(Main main, int count, char** words, void* init, void* fini,
                                 void* loader_fini, void* stack_end) {
  real_main = main;
  const auto start =
      reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return start(Serve, count, words, init, fini, loader_fini, stack_end);
}
