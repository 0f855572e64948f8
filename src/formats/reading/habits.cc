#include "formats/reading/habits.h"

namespace varve::formats {
namespace {

Convention ReadConvention(const Json& json) {
  Convention convention;
  if (json["decimal"].text() == ".") convention.mark = Mark::kPoint;
  if (json["decimal"].text() == ",") convention.mark = Mark::kComma;
  if (json["date_order"].text() == "dmy") convention.date_order = DateOrder::kDayFirst;
  if (json["date_order"].text() == "mdy") convention.date_order = DateOrder::kMonthFirst;
  return convention;
}

Json WriteConvention(const Convention& convention) {
  Json json = Json::Object();
  if (convention.mark) json.Set("decimal", std::string(1, CharacterOf(*convention.mark)));
  if (convention.date_order) {
    json.Set("date_order", convention.date_order == DateOrder::kDayFirst ? "dmy" : "mdy");
  }
  return json;
}

}  // namespace

Habits Habits::FromJson(const Json& json) {
  Habits habits{.convention = ReadConvention(json),
                .delimiter = json["delimiter"].text(),
                .date_format = json["date_format"].text(),
                .no_footer = json["no_footer"] == Json(true),
                .stated_header = json["stated_header"] == Json(true),
                .no_header = json["no_header"] == Json(true),
                .dates_went_both_ways = json["dates_went_both_ways"] == Json(true)};
  for (const auto& [name, column] : json["columns"].members()) {
    habits.exceptions[name] = ReadConvention(column);
  }
  for (const Json& marker : json["null"].items()) habits.nulls.push_back(marker.text());
  return habits;
}

Json Habits::ToJson() const {
  Json json = WriteConvention(convention);
  if (!delimiter.empty()) json.Set("delimiter", delimiter);
  if (!date_format.empty()) json.Set("date_format", date_format);
  if (!nulls.empty()) json.Set("null", Json::Array({nulls.begin(), nulls.end()}));
  if (no_footer) json.Set("no_footer", true);
  if (stated_header) json.Set("stated_header", true);
  if (no_header) json.Set("no_header", true);
  if (dates_went_both_ways) json.Set("dates_went_both_ways", true);
  std::vector<Json::Member> columns;
  columns.reserve(exceptions.size());
  for (const auto& [name, column] : exceptions) columns.emplace_back(name, WriteConvention(column));
  if (!columns.empty()) json.Set("columns", Json::Object(std::move(columns)));
  return json;
}

Convention Habits::ConventionOf(const std::string& column) const {
  const auto found = exceptions.find(column);
  if (found == exceptions.end()) return convention;
  const Convention& own = found->second;
  return {own.mark ? own.mark : convention.mark,
          own.date_order ? own.date_order : convention.date_order};
}

}  // namespace varve::formats
