// The operations that judge a name before it is used, so that a form need not know the rules.
#include <fmt/format.h>

#include "access/rights.h"
#include "base/limits.h"
#include "base/range.h"
#include "datasets/structure/structure.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

struct Verdict {
  std::string name;
  bool usable = false;
  std::string message;
  std::string suggestion;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The text that was judged."});
    field(self.usable, {"usable", "Whether it would do."});
    field(self.message, {"message", "Why not."});
    field(self.suggestion, {"suggestion", "Itself if it would do, and else one that would."});
  }
};

Verdict Judge(const std::string& name, std::string suggestion, const std::function<void()>& check) {
  try {
    check();
    return {name, true, "", name};
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine) throw;
    return {name, false, error.message, std::move(suggestion)};
  }
}

struct DatasetNameRequest {
  std::string name;

  void Fields(this auto& self, auto&& field) { field(self.name, {"name", "Any text.", kNeeded}); }
};

Verdict JudgeDatasetName(const Context& context, const DatasetNameRequest& request) {
  // Those who could create a dataset would learn that a name is taken in any case.
  RequireSomewhere(context.asker(), Permission::kCreate);
  const auto is_taken = [&](const std::string& name) {
    return catalog::FindByName(context.catalog(), name).has_value();
  };
  const std::string stem = DatasetNameFor(request.name);
  std::string free = stem;
  for (int number = 2; is_taken(free); ++number) free = fmt::format("{}_{}", stem, number);
  return Judge(request.name, free, [&] {
    if (!is_taken(DatasetName::Parse(request.name).ToString())) return;
    throw Refusal("name_taken", fmt::format("The name {} is taken.", request.name), "");
  });
}

struct ColumnNamesRequest {
  std::vector<std::string> names;

  void Fields(this auto& self, auto&& field) {
    field(self.names, {"names", "Any texts.", kNeeded});
  }
};

struct Verdicts {
  std::vector<Verdict> verdicts;

  void Fields(this auto& self, auto&& field) {
    field(self.verdicts, {"verdicts", "One for each, by itself."});
  }
};

Verdicts JudgeColumnNames(const Context&, const ColumnNamesRequest& request) {
  CheckRange("The number of names", std::ssize(request.names), 0, limits::kColumns);
  Verdicts all;
  for (const std::string& name : request.names) {
    all.verdicts.push_back(Judge(name, ColumnNameFor(name),
                                 [&] { datasets::Validated({.columns = {{.name = name}}}); }));
  }
  return all;
}

}  // namespace

std::vector<Operation> NameOperations() {
  return {
      Define({"names.check",
              "",
              "GET /names/{name}",
              "Tell whether a new dataset could have a name.",
              {Target::kSelf, Permission::kCreate}},
             JudgeDatasetName),
      Define({"columns.check",
              "",
              "POST /column-names",
              "Tell whether columns could have these names.",
              {Target::kSelf},
              kOnlyReads},
             JudgeColumnNames),
  };
}

}  // namespace varve::operations
