// The proleptic Gregorian calendar, and the one way in which varve writes dates and times.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace varve {

constexpr int64_t kMicrosPerSecond = 1'000'000;
constexpr int64_t kMicrosPerDay = 86'400 * kMicrosPerSecond;

// Rounds towards the past, as a time before 1970 needs.
constexpr int64_t FloorDivide(int64_t value, int64_t unit) {
  return value / unit - (value % unit < 0 ? 1 : 0);
}

struct CivilDate {
  int year;
  int month;
  int day;
};

// Days since 1970-01-01, or nothing for a date that does not exist.
std::optional<int32_t> DaysFromCivil(CivilDate date);
CivilDate CivilFromDays(int64_t days);

// "2024-03-09". A year outside 0000 to 9999 has a sign, as in ISO 8601.
void AppendDate(int64_t days, std::string& out);

// "08:00:00", with three or six more digits only when they are needed.
void AppendTime(int64_t micros, std::string& out);

// "2024-03-09T08:00:00Z".
void AppendTimestamp(int64_t micros, std::string& out);

}  // namespace varve
