#include "engine/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "base/text.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

constexpr size_t kMessageBytes = 400;

// How DuckDB says that a column is unknown: the words before its quoted name, and some after.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kUnknownColumnForms = {{
    {"Referenced column \"", "not found"},
    {"does not have a column named \"", ""},
    {"Column \"", "list not found"},
    {"Column \"", "does not exist on"},
    {"Column \"", "was not found in the FROM"},
    {"Referenced table \"", "not found"},
}};

std::optional<std::string> UnknownName(std::string_view message) {
  for (const auto& [before, after] : kUnknownColumnForms) {
    const size_t at = message.find(before);
    if (at == std::string_view::npos || !message.contains(after)) continue;
    const std::string_view rest = message.substr(at + before.size());
    return std::string(rest.substr(0, rest.find('"')));
  }
  return std::nullopt;
}

// DuckDB's first line says what is wrong. The rest speaks of its own settings and catalogs.
std::string FirstLine(std::string_view message) {
  std::string_view line = Trim(message.substr(0, message.find('\n')));
  while (line.ends_with('.') || line.ends_with('!') || line.ends_with(':')) line.remove_suffix(1);
  return Shorten(RepairUtf8(WithoutPrivateMarks(line)), kMessageBytes);
}

// The forms that a function has, from the lines that follow "Candidate functions:".
std::string Signatures(std::string_view message) {
  std::vector<std::string> forms;
  for (const std::string& line : Split(message, '\n')) {
    if (line.starts_with('\t') && line.contains(" -> ")) {
      forms.emplace_back(Trim(line.substr(0, line.find(" -> "))));
    }
  }
  return forms.empty() ? "" : fmt::format(" It takes {}.", ListSome(forms, 6));
}

std::string HintForMeaning(std::string_view message) {
  if (message.contains("GROUP BY clause")) {
    return "Add the column to GROUP BY, or put it in an aggregate such as any_value().";
  }
  if (message.contains("Ambiguous reference")) return "Put the table's name before the column's.";
  if (message.contains("cast")) {
    return "Convert a value with CAST(value AS type)." + Signatures(message);
  }
  return "Correct the SQL there.";
}

Error SyntaxError(const Fault& fault, std::string_view sql) {
  const std::string line = FirstLine(fault.message);
  constexpr std::string_view kNear = "syntax error at or near ";
  if (line == "syntax error at end of input") {
    return Refusal("bad_sql", "The SQL ends too early.",
                   "Look for an unfinished clause or an unclosed bracket.");
  }
  const std::string where = Where(sql, fault.position);
  if (line.starts_with(kNear)) {
    return Refusal(
        "bad_sql",
        fmt::format("The SQL goes wrong{}, near {}.", where, Shorten(line.substr(kNear.size()))),
        "Look there and just before it. A name that is an SQL word needs double quotes.");
  }
  return Refusal("bad_sql", fmt::format("The SQL goes wrong{}: {}.", where, line),
                 "Correct the SQL there.");
}

std::optional<Error> FileFailure(const Fault& fault, const FaultContext& context) {
  for (const auto& [path, table] : context.table_of_path) {
    if (!fault.message.contains(path)) continue;
    std::string message = fault.message;
    for (size_t at = 0; (at = message.find(path, at)) != std::string::npos;) {
      message.replace(at, path.size(), "…");
    }
    return MachineFailure(
        "io_failed", fmt::format("A file of {} could not be read: {}.", table, FirstLine(message)),
        fmt::format("Run `varve verify {}` to look for damage.", table));
  }
  if (!context.spill_folder.empty() && fault.message.contains(context.spill_folder)) {
    return MachineFailure("io_failed",
                          "The query outgrew its memory, and could not use temporary files.",
                          "Set TMPDIR to a folder with free space, and try again.");
  }
  if (fault.kind != Fault::kFile) return std::nullopt;
  return MachineFailure("io_failed", "The query could not read one of its files.",
                        "Run `varve verify` to look for damage.");
}

}  // namespace

Error Explain(const Fault& fault, const FaultContext& context) {
  if (std::optional<Error> failure = FileFailure(fault, context)) return *std::move(failure);
  const std::string line = FirstLine(fault.message);
  const std::string where = Where(context.sql, fault.position);
  if (line.starts_with("Max expression depth") || line.starts_with("memory exhausted")) {
    return TooDeep();
  }
  switch (fault.kind) {
    case Fault::kSyntax:
      return SyntaxError(fault, context.sql);
    case Fault::kMeaning:
      if (const std::optional<std::string> name = UnknownName(line)) {
        if (!line.starts_with("Referenced table")) {
          return UnknownColumn(*name, fault.position, context);
        }
        return Refusal("unknown_column",
                       fmt::format("No table or column is called {}{}.", *name, where),
                       Suggestion(*name, context.columns) +
                           "Before a dot goes a table of the FROM clause, or its alias if it has "
                           "one.");
      }
      return Refusal("bad_sql", fmt::format("The SQL cannot run{}: {}.", where, line),
                     HintForMeaning(fault.message));
    case Fault::kValue:
      return Refusal("query_failed", fmt::format("The query failed{}: {}.", where, line),
                     "Leave such values out with WHERE, or make them null with TRY(expression).");
    case Fault::kMemory:
      return MachineFailure("out_of_memory", "The query needs more memory than it may use.",
                            "Read fewer rows or columns, or make fewer groups.");
    case Fault::kPolicy:
      return PolicyUnusable();
    case Fault::kFile:
    case Fault::kInternal:
      break;
  }
  return MachineFailure("internal", fmt::format("The SQL engine failed: {}.", line),
                        "Try writing the query another way, and please report it.");
}

Error UnknownColumn(std::string_view name, std::optional<size_t> position,
                    const FaultContext& context) {
  std::string hint;
  if (std::ranges::any_of(context.columns,
                          [&](const auto& known) { return EqualIgnoringCase(known, name); })) {
    hint = "The name is known elsewhere in the query. Check which table or subquery has it.";
  } else {
    hint = Suggestion(name, context.columns);
    if (!context.columns.empty()) {
      hint += fmt::format("The columns are {}. ", ListSome(context.columns, 20));
    }
    hint += "Text goes in single quotes.";
  }
  return Refusal("unknown_column",
                 fmt::format("There is no column {}{}.", Shorten(WithoutPrivateMarks(name)),
                             Where(context.sql, position)),
                 std::move(hint));
}

Error PolicyUnusable() {
  return Refusal("policy_unusable", "A data policy on what the query reads cannot be applied.",
                 "Ask an admin to check the dataset's policies against its columns.");
}

Error TooIntricate() {
  return Refusal("sql_too_deep", "The SQL would take too long to plan.",
                 "Nest fewer CTEs, subqueries and calls, or use fewer CTEs.");
}

Error TooDeep() {
  return Refusal("sql_too_deep",
                 fmt::format("The SQL is nested over {} levels deep.", limits::kSqlDepth),
                 "Flatten it. Each step in a chain of operators, joins or unions is a level.");
}

}  // namespace varve::engine
