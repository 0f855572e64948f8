#include "base/clock.h"

#include <fmt/format.h>
#include <sys/random.h>

#include <cerrno>
#include <ctime>
#include <optional>

#include "base/calendar.h"
#include "base/error.h"
#include "base/text.h"

namespace varve {
namespace {

// Reads a moment from left to right. A failure sticks, so that it is checked once at the end.
class MomentText {
 public:
  explicit MomentText(std::string_view text) : rest_(text) {}

  bool Skip(std::string_view any_of) {
    if (rest_.empty() || !any_of.contains(rest_.front())) return false;
    rest_.remove_prefix(1);
    return true;
  }

  int Number(size_t digits, int most) {
    int value = 0;
    for (size_t i = 0; i < digits; ++i) {
      if (!AtDigit()) failed_ = true;
      value = value * 10 + TakeDigit();
    }
    if (value > most) failed_ = true;
    return value;
  }

  int64_t TimeOfDay() {
    int64_t seconds = Number(2, 23) * 3600;
    Skip(":");
    seconds += Number(2, 59) * 60;
    if (Skip(":")) seconds += Number(2, 59);
    int64_t micros = 0;
    const bool has_fraction = Skip(".");
    for (int i = 0; i < 6; ++i) micros = micros * 10 + (has_fraction ? TakeDigit() : 0);
    while (has_fraction && AtDigit()) TakeDigit();
    return seconds * kMicrosPerSecond + micros;
  }

  int64_t Offset() {
    Skip(" ");
    const bool behind = rest_.starts_with('-');
    if (Skip("Zz") || !Skip("+-")) return 0;
    int64_t minutes = Number(2, 23) * 60;
    if (Skip(":") || AtDigit()) minutes += Number(2, 59);
    return (behind ? -minutes : minutes) * 60 * kMicrosPerSecond;
  }

  bool ReadWhole() const { return rest_.empty() && !failed_; }

 private:
  bool AtDigit() const { return !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9'; }

  int TakeDigit() {
    if (!AtDigit()) return 0;
    const int digit = rest_.front() - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace

Instant Instant::Parse(std::string_view text) {
  MomentText moment(Trim(text));
  CivilDate date{};
  date.year = moment.Number(4, 9999);
  moment.Skip("-");
  date.month = moment.Number(2, 12);
  moment.Skip("-");
  date.day = moment.Number(2, 31);
  int64_t micros = 0;
  if (moment.Skip("Tt ")) {
    micros = moment.TimeOfDay();
    micros -= moment.Offset();
  }
  const std::optional<int32_t> days = DaysFromCivil(date);
  if (!days || !moment.ReadWhole()) {
    Error error = Refusal("bad_time", fmt::format("\"{}\" is not a moment in time.", Shorten(text)),
                          "Write 2025-03-31, 2025-03-31T18:00:00Z or 2025-03-31T20:00+02:00.");
    error.blame = Blame::kUsage;
    throw std::move(error);
  }
  return {*days * kMicrosPerDay + micros};
}

std::string Instant::ToString() const {
  std::string text;
  AppendTimestamp(micros, text);
  return text;
}

Instant SystemTime() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return {now.tv_sec * kMicrosPerSecond + now.tv_nsec / 1000};
}

uint64_t SystemRandom() {
  uint64_t bits = 0;
  if (getentropy(&bits, sizeof(bits)) != 0) throw SystemFailure("get random bytes", errno);
  return bits;
}

std::string NewUuid(const Random& random) {
  const uint64_t high = random();
  const uint64_t low = random();
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32U, (high >> 16U) & 0xFFFFU,
                     high & 0xFFFU, 0x8000U | ((low >> 48U) & 0x3FFFU), low & 0xFFFF'FFFF'FFFFU);
}

}  // namespace varve
