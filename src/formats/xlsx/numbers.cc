#include "formats/xlsx/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/calendar.h"
#include "base/text.h"

namespace varve::formats {
namespace {

constexpr int64_t kMillisPerDay = kMicrosPerDay / 1000;
constexpr int64_t kSerialOf1904 = 1462;

bool IsDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

bool IsWholeNumber(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return IsDigits(text) && !text.starts_with('0');
}

// Gives nothing for a number that is no day in Excel's calendar.
std::optional<CellKind> AppendSerial(double serial, const NumberFormat& format,
                                     bool counts_from_1904, std::string& out) {
  if (std::abs(serial) >= kSerialOfYear10000) return std::nullopt;
  const int64_t millis = std::llround(serial * kMillisPerDay);
  int64_t day = FloorDivide(millis, kMillisPerDay);
  const int64_t micros = (millis - day * kMillisPerDay) * 1000;
  const bool has_own_date = format.has_date && (counts_from_1904 || !format.has_time);
  if (day == 0 && !has_own_date) {
    AppendTime(micros, out);
    return CellKind::kTemporal;
  }
  if (format.is_elapsed) {
    std::string time;
    AppendTime(std::abs(millis) % kMillisPerDay * 1000, time);
    const int64_t hours = std::abs(millis) / (kMillisPerDay / 24);
    out += fmt::format("{}{}{}", millis < 0 ? "-" : "", hours, time.substr(2));
    return CellKind::kString;
  }
  if (counts_from_1904) {
    day += kSerialOf1904;
  } else if (day == 0 || day == kFirstTrueSerial - 1) {
    out += day == 0 ? "1900-01-00" : "1900-02-29";
    return CellKind::kString;
  } else if (day > 0 && day < kFirstTrueSerial) {
    ++day;
  }
  AppendDate(day - kSerialOf1970, out);
  if (format.has_time || micros != 0) {
    out += 'T';
    AppendTime(micros, out);
  }
  return CellKind::kTemporal;
}

void AppendRounded(double number, std::string& out) {
  const std::string rounded = fmt::format("{:.{}g}", number == 0 ? 0.0 : number, kExcelDigits);
  const size_t e = rounded.find("e+");
  const int64_t exponent = e == std::string::npos ? 0 : *ParseInt(rounded.substr(e + 2));
  // A long identifier should still read as a whole number.
  constexpr int kLongestIdentifier = 20;
  if (exponent == 0 || exponent >= kLongestIdentifier) {
    out += rounded;
    return;
  }
  std::string digits = rounded.substr(0, e);
  std::erase(digits, '.');
  digits.resize(exponent + (number < 0 ? 2 : 1), '0');
  out += digits;
}

}  // namespace

NumberFormat BuiltInNumberFormat(int64_t id) {
  const auto within = [id](int first, int last) { return id >= first && id <= last; };
  // Those from 27 to 36 and from 50 up are East Asian and Thai.
  return {.has_date = within(14, 17) || id == 22 || within(27, 31) || id == 36 || within(50, 58) ||
                      within(71, 74) || id == 77 || id == 81,
          .has_time = within(18, 22) || within(32, 35) || within(45, 47) || within(75, 80),
          .is_elapsed = id == 46 || id == 79};
}

NumberFormat ParseNumberFormat(std::string_view code) {
  if (code.find_first_not_of('0') == std::string_view::npos) return {.padded_to = code.size()};
  NumberFormat format;
  std::string letters;
  for (size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char c = code[at];
    if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else if (c == '"' || c == '[') {
      const size_t end = std::min(code.find(c == '"' ? '"' : ']', at + 1), code.size());
      const std::string inside = Lower(code.substr(at + 1, end - at - 1));
      if (c == '[' && !inside.empty() && inside.find_first_not_of("hms") == std::string::npos) {
        format.is_elapsed = true;
      }
      at = end;
    } else {
      letters += c;
    }
  }
  letters = Lower(letters);
  // Some writers leave a unit unquoted, as in `0.0 ms`. In a time, zeros follow only seconds.
  const size_t digit = letters.find_first_of("0#?");
  if (digit < letters.find_first_of("ymdhs") && !format.is_elapsed) return {};
  if (letters.contains('#')) return {};
  format.has_time = format.is_elapsed || letters.find_first_of("hs") != std::string::npos;
  format.has_date = letters.find_first_of(format.has_time ? "yd" : "ydm") != std::string::npos;
  return format;
}

std::optional<CellKind> AppendNumberCell(std::string_view stored, const NumberFormat& format,
                                         bool counts_from_1904, std::string& out) {
  double number = 0;
  const auto [end, error] = std::from_chars(stored.begin(), stored.end(), number);
  if (error != std::errc() || end != stored.end() || !std::isfinite(number)) return std::nullopt;
  if (format.has_date || format.has_time) {
    if (const auto kind = AppendSerial(number, format, counts_from_1904, out)) return kind;
  }
  if (IsDigits(stored) && stored.size() < format.padded_to) {
    out.append(format.padded_to - stored.size(), '0').append(stored);
    return CellKind::kQuoted;
  }
  // Other writers than Excel store every digit of a long whole number, and none is noise.
  if (IsWholeNumber(stored)) {
    out += stored;
  } else {
    AppendRounded(number, out);
  }
  return CellKind::kNumber;
}

}  // namespace varve::formats
