// Answering a SELECT, for each operation that comes down to one.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "operations/context.h"
#include "query/page.h"

namespace varve::operations {

enum class AnswerFormat { kTable, kJson, kCsv, kJsonLines, kArrow };
constexpr auto Spellings(AnswerFormat) { return Spelled("table", "json", "csv", "jsonl", "arrow"); }

struct Rendering {
  AnswerFormat format = AnswerFormat::kTable;
  bool for_spreadsheet = false;

  void Fields(this auto& self, auto&& field) {
    field(self.format,
          {"format", "table and json stop at 10,000 rows; csv, jsonl and arrow give all."});
    field(self.for_spreadsheet,
          {"for_spreadsheet", "In CSV, keep text that looks like a formula from being run."});
  }
};

struct Unmatched {
  std::string dataset;
  std::string path;
  std::string to;
  int64_t unmatched = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset that it starts from."});
    field(self.path, {"path", "How the query names it."});
    field(self.to, {"to", "The dataset that it reaches."});
    field(self.unmatched,
          {"unmatched", "Of all of the first one's rows, those that lead to no row."});
  }
};

struct QueryAnswer {
  query::Page page;
  std::map<std::string, query::Reading> datasets;
  std::vector<Unmatched> followed;

  void Fields(this auto& self, auto&& field) {
    self.page.Fields(field);
    field(self.datasets, {"datasets", "The version of each dataset that was read."});
    field(self.followed, {"followed", "The relationships that were followed.", kSparse});
  }
};

// The rows are streamed if the format and the door allow, and else come from the cache if they can.
QueryAnswer Ask(const Context& context, const query::Statement& statement,
                const Rendering& rendering = {});

}  // namespace varve::operations
