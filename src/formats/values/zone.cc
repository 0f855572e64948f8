#include "formats/values/zone.h"

#include <fmt/format.h>
#include <unicode/basictz.h>
#include <unicode/tztrans.h>

#include <array>
#include <limits>

#include "base/calendar.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/convert.h"

namespace varve::formats {
namespace {

constexpr double kMillisPerDay = 86'400'000;

int64_t OffsetOf(const icu::BasicTimeZone& zone, UDate wall_clock, UTimeZoneLocalOption side) {
  int32_t standard = 0;
  int32_t saving = 0;
  UErrorCode status = U_ZERO_ERROR;
  zone.getOffsetFromLocal(wall_clock, side, side, standard, saving, status);
  Invariant(U_SUCCESS(status), "ICU knows a zone's offset at every time");
  return (int64_t{standard} + saving) * 1000;
}

// Whether the clocks change within a day of this one, which covers any offset.
bool IsNearChange(const icu::BasicTimeZone& zone, int64_t day) {
  icu::TimeZoneTransition change;
  return zone.getNextTransition(static_cast<double>(day - 1) * kMillisPerDay, true, change) &&
         change.getTime() <= static_cast<double>(day + 2) * kMillisPerDay;
}

}  // namespace

struct Zone::Rules {
  struct Day {
    int64_t number = std::numeric_limits<int64_t>::min();
    int64_t offset = 0;
    bool near_change = false;
  };

  std::unique_ptr<icu::TimeZone> zone;
  std::array<Day, 4096> recent_days;
};

bool IsTimeZone(std::string_view zone) {
  icu::UnicodeString canonical;
  UBool listed = false;
  UErrorCode status = U_ZERO_ERROR;
  icu::TimeZone::getCanonicalID(icu::UnicodeString::fromUTF8(zone), canonical, listed, status);
  return U_SUCCESS(status) && listed;
}

Zone::Zone(const std::string& name) {
  if (name.empty() || name == "UTC") return;
  if (!IsTimeZone(name)) {
    throw Refusal("bad_zone", fmt::format("\"{}\" is not a time zone.", Shorten(name)),
                  "Use an IANA name, such as Europe/Berlin or America/New_York.");
  }
  rules_ = std::make_unique<Rules>();
  rules_->zone.reset(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(name)));
}

Zone::~Zone() = default;

Offsets Zone::Find(int64_t wall_clock) {
  const auto& zone = static_cast<const icu::BasicTimeZone&>(*rules_->zone);
  const auto millis = static_cast<UDate>(FloorDivide(wall_clock, 1000));
  const int64_t number = FloorDivide(wall_clock, kMicrosPerDay);
  Rules::Day& day = rules_->recent_days[static_cast<size_t>(number) % rules_->recent_days.size()];
  if (day.number != number) {
    day = {number, OffsetOf(zone, millis, UCAL_TZ_LOCAL_FORMER), IsNearChange(zone, number)};
  }
  if (!day.near_change) return {day.offset, day.offset};
  return {OffsetOf(zone, millis, UCAL_TZ_LOCAL_FORMER),
          OffsetOf(zone, millis, UCAL_TZ_LOCAL_LATTER)};
}

}  // namespace varve::formats
