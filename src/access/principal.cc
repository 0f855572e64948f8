#include "access/principal.h"

#include <pwd.h>
#include <unistd.h>

#include <array>
#include "access/assistants.h"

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

Principal AssistantOf(Principal person) {
  if (person.Is(Means::kAssistant)) return person;
  if (person.Is(Means::kFolder)) person.granted[""] = Permissions::All();
  person.identity.means = Means::kAssistant;
  person.name += " (assistant)";
  return person;
}

}  // namespace varve::access
