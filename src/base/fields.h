// How a struct lists its fields, once, for JSON, flags and docs alike:
//
//   struct Greeting {
//     std::string name;
//     bool loud = false;
//
//     void Fields(this auto& self, auto&& field) {
//       field(self.name, {"name", "Whom to greet.", kPositional | kNeeded});
//       field(self.loud, {"loud", "Shout it."});
//     }
//   };
//
// An enum lists its spellings, in order, in a function `Spellings(Enum)` beside it.
// base/binding.h turns both into JSON and back.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace varve {

enum FieldTrait : unsigned {
  kNeeded = 1U << 0U,      // Input without it is refused.
  kSparse = 1U << 1U,      // Left out of JSON while empty, zero or false.
  kPositional = 1U << 2U,  // An argument on the command line, not a flag.
  kCommas = 1U << 3U,      // A list that a flag gives as A,B.
  kLocalPath = 1U << 4U,   // Names a file on the caller's machine.
  kFromFile = 1U << 5U,    // On the command line, the name of a JSON file that holds the value.
  kOutputPath = 1U << 6U,  // With kLocalPath: the file is written, not read.
  kPrivate = 1U << 7U,     // May hold a secret or a cell's value, so no log keeps it.
};

struct FieldInfo {
  std::string_view name;
  std::string_view help;
  unsigned traits = 0;
  std::string_view placeholder;  // Stands for the value in help: "COLUMN=TYPE".
};

template <class... Words>
constexpr std::array<std::string_view, sizeof...(Words)> Spelled(Words... words) {
  return {words...};
}

template <class Enum>
constexpr std::string_view Spelling(Enum value) {
  return Spellings(value)[static_cast<size_t>(value)];
}

}  // namespace varve
