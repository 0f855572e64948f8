#include <csignal>
#include <string>
#include <vector>

#include "cli/run.h"
#include "engine/worker_pool.h"

int main(int argc, char** argv) {
  // A closed pipe or a limit on file size should fail a write, so that drafts are cleaned up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (argc > 1 && argv[1] == varve::engine::kWorkerArgument)
    return varve::engine::ServeStatements();
  return varve::cli::Run(std::vector<std::string>(argv, argv + argc));
}
