// The SELECT that each definition stands for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/definition.h"

namespace varve::models {

// An entity gives its key, display column and properties. A link gives pairs of keys, as
// `from.COLUMN` and `to.COLUMN`. A metric gives its one value.
std::string SqlOf(catalog::Catalog& catalog, const std::string& name, const Definition& definition);

// The engine whose SQL that is.
std::optional<query::Engine> EngineOf(const Definition& definition);

// With only the properties that the asker has, so that a hidden one is merely absent.
std::string SeenSqlOf(const Entity& entity);

std::vector<std::string> ColumnsOf(const Entity& entity);

// The entity of that name, which a link relies on.
Entity EntityNamed(catalog::Catalog& catalog, const std::string& name);

enum class Grain { kHour, kDay, kWeek, kMonth, kQuarter, kYear };
constexpr auto Spellings(Grain) {
  return Spelled("hour", "day", "week", "month", "quarter", "year");
}

struct Breakdown {
  std::vector<std::string> by;
  std::optional<Grain> grain;
  std::string time;
  std::string where;

  void Fields(this auto& self, auto&& field) {
    field(self.by,
          {"by", "Columns to group by, such as status or customers.country.", kCommas, "A,B"});
    field(self.grain, {"grain", "Group by this period too, in UTC. Weeks start on Monday."});
    field(self.time, {"time", "The column for --grain; by default the metric's.", 0, "COLUMN"});
    field(self.where,
          {"where", "An SQL condition, besides the metric's own.", kPrivate, "CONDITION"});
  }
};

// The dimensions, the period and the value, in order of the first two.
std::string SqlOf(const std::string& name, const Metric& metric, const Breakdown& breakdown);

// A refusal of SQL that nobody wrote, without its line and column.
Error WithoutPlace(Error error);

// "a", "b"; each after `prefix`.
std::string QuotedList(const std::vector<std::string>& names, std::string_view prefix = "");

}  // namespace varve::models
