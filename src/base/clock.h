// Moments in time, and the clock and randomness that are passed to whatever needs them.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace varve {

struct Instant {
  int64_t micros = 0;  // Since 1970, in UTC.

  // Reads an ISO 8601 date, or a date and time. With no offset it is UTC. Refuses with `bad_time`.
  static Instant Parse(std::string_view text);
  std::string ToString() const;

  auto operator<=>(const Instant&) const = default;
};

using Clock = std::function<Instant()>;
Instant SystemTime();

// Gives 64 random bits. Safe to call from several threads.
using Random = std::function<uint64_t()>;
uint64_t SystemRandom();

// A version 4 UUID, in lowercase.
std::string NewUuid(const Random& random);

}  // namespace varve
