#include "datasets/explore/profile.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "datasets/seen.h"
#include "engine/sql_text.h"
#include "query/page.h"

namespace varve::datasets {
namespace {

constexpr size_t kColumnsPerQuery = 16;
constexpr int64_t kMostCountedExactly = 100'000;
constexpr int kCommonest = 10;
constexpr int64_t kSteps = 20;
constexpr size_t kValueBytes = 200;

using Row = std::vector<Json>;

std::vector<Row> RowsOf(const Seen& seen, const std::string& sql) {
  return query::FirstPage(*seen.Ask(sql), limits::kAnswerRows, SIZE_MAX).rows;
}

bool HasScale(const Type& type) {
  return type.is_number() || type == Type::kDate || type == Type::kTime || type == Type::kTimestamp;
}

Json Brief(const Json& value) {
  const std::string text = value.kind() == Json::Kind::kString ? value.text() : value.Dump();
  return text.size() > kValueBytes ? Json(Shorten(text, kValueBytes)) : value;
}

// One column's part in the two queries: its totals, and then its values counted.
class Profiler {
 public:
  static constexpr size_t kTotals = 6;

  Profiler(const Column& column, size_t number)
      : number_(number),
        value_(engine::QuoteName(column.name)),
        profile_{column.name, column.type} {
    const Type& type = column.type;
    finite_ = type.is_float() ? fmt::format("if(isfinite({0}), {0}, NULL)", value_) : value_;
    if (HasScale(type))
      scale_ = fmt::format(fmt::runtime(type.is_number() ? "{}::DOUBLE" : "epoch({})"), finite_);
  }

  std::string Totals() const {
    const bool is_text = profile_.type == Type::kText;
    return fmt::format(
        "count(*) - count({0}), approx_count_distinct({1}), min({2}), max({2}), min({3}), max({3})",
        is_text ? fmt::format("nullif(trim({}), '')", value_) : value_, value_,
        is_text || !scale_.empty() ? finite_ : "NULL", scale_.empty() ? "NULL" : scale_);
  }

  void TakeTotals(std::span<const Json> totals, int64_t rows) {
    profile_.blanks = totals[0].AsInt();
    profile_.distinct = std::min(totals[1].AsInt(), rows);
    profile_.estimated = profile_.distinct > kMostCountedExactly;
    profile_.least = Brief(totals[2]);
    profile_.greatest = Brief(totals[3]);
    if (totals[4].is_null()) return;
    low_ = totals[4].text();
    high_ = totals[5].text();
    const double unit = profile_.type == Type::kDate ? 86'400 : 1;
    const double values =
        (std::strtod(high_.c_str(), nullptr) - std::strtod(low_.c_str(), nullptr)) / unit + 1;
    const bool is_discrete = profile_.type.is_integer() || profile_.type == Type::kDate;
    profile_.histogram.resize(
        low_ == high_ || (is_discrete && values < kSteps) ? static_cast<size_t>(values) : kSteps);
  }

  // Each row has the column's number, a count, the distinct count, and a step or else a value.
  void AddCounts(std::vector<std::string>& queries) const {
    const std::string candidates =
        profile_.estimated ? fmt::format("IN (SELECT unnest(approx_top_k({}, {})) FROM dataset)",
                                         value_, kCommonest)
                           : "IS NOT NULL";
    queries.push_back(fmt::format(
        "(SELECT {0} AS number, count(*) AS n, count(*) OVER () AS d, NULL::INTEGER AS step, "
        "dataset.{1} AS v{0} FROM dataset WHERE dataset.{1} {2} GROUP BY 5 ORDER BY 2 DESC, 5 "
        "LIMIT {3})",
        number_, value_, candidates, kCommonest));
    if (profile_.histogram.empty()) return;
    // Halves, so that the widest range of floats does not overflow.
    queries.push_back(fmt::format(
        "(SELECT {0} AS number, count(*) AS n, least(floor((x / 2 - '{1}'::DOUBLE / 2) / "
        "('{2}'::DOUBLE / 2 - '{1}'::DOUBLE / 2) * {3}), {3} - 1)::INTEGER AS step "
        "FROM (SELECT {4} AS x FROM dataset) WHERE x IS NOT NULL GROUP BY 3)",
        number_, low_, high_, profile_.histogram.size(), scale_));
  }

  void TakeCount(const Row& row) {
    if (!row[3].is_null()) {
      profile_.histogram.at(row[3].AsInt()) = row[1].AsInt();
      return;
    }
    if (!profile_.estimated) profile_.distinct = row[2].AsInt();
    profile_.commonest.push_back({Brief(row[4 + number_]), row[1].AsInt()});
  }

  const ColumnProfile& profile() const { return profile_; }

 private:
  size_t number_;
  std::string value_;   // Each is SQL.
  std::string finite_;  // Null in place of NaN and infinities.
  std::string scale_;   // As a double, if it can be one.
  std::string low_;
  std::string high_;
  ColumnProfile profile_;
};

void ProfileSome(const Seen& seen, std::span<const Column> columns, Profile& profile) {
  std::vector<Profiler> profilers;
  std::vector<std::string> parts;
  for (const Column& column : columns) {
    parts.push_back(profilers.emplace_back(column, profilers.size()).Totals());
  }
  const Row totals = RowsOf(seen, fmt::format("SELECT {} FROM dataset", Join(parts))).front();
  parts.clear();
  for (size_t i = 0; i < profilers.size(); ++i) {
    profilers[i].TakeTotals(std::span(totals).subspan(i * Profiler::kTotals), profile.rows);
    profilers[i].AddCounts(parts);
  }
  for (const Row& row : RowsOf(seen, fmt::format("FROM ({}) ORDER BY n DESC, COLUMNS('^v')",
                                                 Join(parts, " UNION ALL BY NAME ")))) {
    profilers.at(row[0].AsInt()).TakeCount(row);
  }
  for (const Profiler& profiler : profilers) profile.columns.push_back(profiler.profile());
}

}  // namespace

Profile ProfileOf(const Session& session, const Dataset& dataset) {
  RequireStructure(dataset);
  const Seen seen(session, dataset);
  Profile profile{.rows = seen.CountRows()};
  for (std::span<const Column> left = seen.layout().structure.columns; !left.empty();) {
    const size_t some = std::min(left.size(), kColumnsPerQuery);
    ProfileSome(seen.Narrowed(left.first(some)), left.first(some), profile);
    left = left.subspan(some);
  }
  return profile;
}

}  // namespace varve::datasets
