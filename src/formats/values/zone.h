// From a wall-clock time in a named zone to an instant. The machine's zone never matters.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace varve::formats {

// How far a wall clock is ahead of UTC, in microseconds. The two differ only for a time that the
// zone skips (the second is larger) or repeats (it is smaller).
struct Offsets {
  int64_t before = 0;
  int64_t after = 0;
};

// For one thread at a time.
class Zone {
 public:
  // An empty name is UTC. Refuses any other that is no IANA zone, with `bad_zone`.
  explicit Zone(const std::string& name);
  ~Zone();

  // `wall_clock` counts microseconds from 1970 as if it were in UTC.
  Offsets At(int64_t wall_clock) { return rules_ ? Find(wall_clock) : Offsets(); }

 private:
  struct Rules;
  Offsets Find(int64_t wall_clock);

  std::unique_ptr<Rules> rules_;
};

}  // namespace varve::formats
