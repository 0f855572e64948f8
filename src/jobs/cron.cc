#include "jobs/cron.h"

#include <fmt/format.h>

#include <map>
#include <optional>

#include "base/calendar.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/values/zone.h"

namespace varve::jobs {
namespace {

constexpr int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;
constexpr int64_t kMinutesPerDay = 24 * 60;
constexpr int64_t kLongestGapDays = 40 * 366;  // A leap day on a given weekday.

struct Unit {
  std::string_view name;
  int64_t least;
  int64_t most;
  std::string_view words;
};

constexpr Unit kMinute = {"minute", 0, 59};
constexpr Unit kHour = {"hour", 0, 23};
constexpr Unit kDay = {"day", 1, 31};
constexpr Unit kMonth = {"month", 1, 12, "jan,feb,mar,apr,may,jun,jul,aug,sep,oct,nov,dec"};
constexpr Unit kWeekday = {"weekday", 0, 7, "sun,mon,tue,wed,thu,fri,sat"};

Error BadSchedule(std::string message) {
  return Refusal("bad_schedule", std::move(message),
                 "Give minute, hour, day, month and weekday, as in \"30 6 * * mon-fri\"; or "
                 "@hourly, @daily, @weekly, @monthly or @yearly.");
}

int64_t NumberIn(const std::string& text, const Unit& unit) {
  const std::vector<std::string> words = Split(unit.words, ',');
  const auto word = std::ranges::find(words, text);
  const std::optional<int64_t> number =
      word != words.end() && !text.empty() ? unit.least + (word - words.begin()) : ParseInt(text);
  if (number && *number >= unit.least && *number <= unit.most) return *number;
  throw BadSchedule(fmt::format("The schedule's {} is \"{}\", and goes from {} to {}.", unit.name,
                                Shorten(text), unit.least, unit.most));
}

std::bitset<60> ChoiceIn(std::string_view field, const Unit& unit) {
  std::bitset<60> chosen;
  for (const std::string& part : Split(field, ',')) {
    const size_t slash = part.find('/');
    const std::string range = part.substr(0, slash);
    const size_t dash = range.find('-');
    const bool has_step = slash != std::string::npos;
    const int64_t step =
        has_step ? NumberIn(part.substr(slash + 1), {"step", 1, unit.most + 1}) : 1;
    const int64_t first = range == "*" ? unit.least : NumberIn(range.substr(0, dash), unit);
    int64_t last = range == "*" || has_step ? unit.most : first;
    if (dash != std::string::npos) last = NumberIn(range.substr(dash + 1), unit);
    if (unit.name == kWeekday.name && last == 0 && first > 0) last = 7;
    if (last < first)
      throw BadSchedule(fmt::format("The schedule's range {} runs backwards.", range));
    for (int64_t value = first; value <= last; value += step) chosen.set(value);
  }
  return chosen;
}

std::vector<std::string> FieldsOf(std::string_view text) {
  static const std::map<std::string, std::string> words = {{"@hourly", "0 * * * *"},
                                                           {"@daily", "0 0 * * *"},
                                                           {"@weekly", "0 0 * * 0"},
                                                           {"@monthly", "0 0 1 * *"},
                                                           {"@yearly", "0 0 1 1 *"}};
  std::string lower = Lower(Trim(text));
  if (words.contains(lower)) lower = words.at(lower);
  std::vector<std::string> fields = Split(lower, ' ');
  std::erase(fields, "");
  if (fields.size() == 5) return fields;
  throw BadSchedule(
      fmt::format("The schedule has {}, not 5.", Counted(std::ssize(fields), "field")));
}

// The instants at which a time on the wall clock is due.
std::vector<int64_t> InstantsOf(int64_t wall_clock, formats::Zone& zone, bool follows_real_time) {
  formats::Offsets offsets = zone.At(wall_clock);
  if (offsets.after < offsets.before && follows_real_time)
    return {wall_clock - offsets.before, wall_clock - offsets.after};
  if (offsets.after > offsets.before && follows_real_time) return {};
  while (offsets.after > offsets.before) offsets = zone.At(wall_clock += kMicrosPerMinute);
  return {wall_clock - offsets.before};
}

}  // namespace

Cron::Cron(std::string_view text, std::string zone) : zone_(std::move(zone)) {
  const std::vector<std::string> fields = FieldsOf(text);
  minutes_ = ChoiceIn(fields[0], kMinute);
  hours_ = ChoiceIn(fields[1], kHour);
  days_ = ChoiceIn(fields[2], kDay);
  months_ = ChoiceIn(fields[3], kMonth);
  weekdays_ = ChoiceIn(fields[4], kWeekday);
  if (weekdays_[7]) weekdays_.set(0);
  needs_both_days_ = fields[2].starts_with('*') || fields[4].starts_with('*');
  After({});
}

Instant Cron::After(Instant moment) const {
  formats::Zone zone(zone_);
  std::optional<int64_t> next;
  // No zone is more than a day from UTC.
  const int64_t first_day = FloorDivide(moment.micros, kMicrosPerDay) - 1;
  for (int64_t day = first_day; day < first_day + kLongestGapDays; ++day) {
    if (next && (day - 1) * kMicrosPerDay > *next) return {*next};
    if (!IsDueOn(day)) continue;
    for (int64_t minute = 0; minute < kMinutesPerDay; ++minute) {
      if (!hours_[minute / 60] || !minutes_[minute % 60]) continue;
      for (const int64_t instant : InstantsOf(day * kMicrosPerDay + minute * kMicrosPerMinute, zone,
                                              hours_.count() == 24)) {
        if (instant > moment.micros) next = std::min(instant, next.value_or(instant));
      }
    }
  }
  throw BadSchedule("The schedule names no day that exists.");
}

bool Cron::IsDueOn(int64_t day) const {
  const CivilDate date = CivilFromDays(day);
  const bool on_day = days_[date.day];
  const bool on_weekday = weekdays_[(day % 7 + 11) % 7];
  return months_[date.month] && (needs_both_days_ ? on_day && on_weekday : on_day || on_weekday);
}

}  // namespace varve::jobs
