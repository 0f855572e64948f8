// The one refusal that every layer throws and every door shows.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

#include "base/fields.h"

namespace varve {

// Whose move it is. The command line exits with this number.
enum class Blame {
  kRefused = 1,  // The request was understood, and breaks a rule.
  kUsage = 2,    // The request is malformed.
  kMachine = 3,  // A disk, the memory or a library failed.
};

// One value or row that breaks a rule.
struct Problem {
  std::string file;
  int64_t line = 0;
  std::string column;
  std::string value;
  std::string rule;
  std::string detail;

  void Fields(this auto& self, auto&& field) {
    field(self.file, {"file", "The file that holds the row."});
    field(self.line, {"line", "Its line, or its row number in a file that has no lines."});
    field(self.column, {"column", "The column or columns at fault."});
    field(self.value, {"value", "The value, cut short if it is long."});
    field(self.rule, {"rule", "A stable name for the rule, such as `type` or `one_of`."});
    field(self.detail, {"detail", "What is wrong, in words that follow the value."});
  }
};

struct ProblemCount {
  std::string rule;
  std::string column;
  int64_t count = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.rule, {"rule", "The rule that was broken."});
    field(self.column, {"column", "Where it was broken."});
    field(self.count, {"count", "How many times."});
  }
};

struct Error : std::exception {
  Blame blame = Blame::kRefused;
  std::string code;
  std::string message;
  std::string hint;
  std::vector<Problem> problems;
  std::vector<ProblemCount> counts;
  std::vector<std::string> flags;
  std::string id;

  const char* what() const noexcept override { return message.c_str(); }

  // Names the flags that would cure it, word by word: {"--mode", "upsert"}. The command line
  // shows the whole working command.
  Error CuredBy(std::vector<std::string> words) &&;

  void Fields(this auto& self, auto&& field) {
    field(self.code, {"code", "A stable name for this kind of refusal."});
    field(self.message, {"message", "What went wrong, and where."});
    field(self.hint, {"hint", "What to do next."});
    field(self.problems, {"problems", "The first bad values."});
    field(self.counts, {"counts", "How often each rule was broken.", kSparse});
    field(self.flags, {"flags", "Flags that would cure it.", kSparse});
    field(self.id, {"id", "With `outcome_unknown`, the load to look for in history.", kSparse});
  }
};

// `code` is lower_snake_case and never changes. `message` and `hint` are whole sentences.
Error Refusal(std::string code, std::string message, std::string hint);
Error UsageError(std::string message, std::string hint);
Error MachineFailure(std::string code, std::string message, std::string hint);

// A failed system call: "Could not `action`: No space left on device."
Error SystemFailure(std::string_view action, int error_number);

// Throws the `internal` failure unless `holds`. For invariants, never for users' input.
void Invariant(bool holds, std::string_view claim);

}  // namespace varve
