#include "access/principal.h"

#include <pwd.h>
#include <unistd.h>

#include <array>

namespace varve::access {

Principal FolderOwner() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> strings{};
  getpwuid_r(geteuid(), &entry, strings.data(), strings.size(), &found);
  // A container may run under a user id that has no name.
  return {.name = found != nullptr ? found->pw_name : "user " + std::to_string(geteuid()),
          .identity = {.means = Means::kFolder}};
}

}  // namespace varve::access
