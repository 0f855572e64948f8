// Slows down the guessing of passwords.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/clock.h"

namespace varve::access {

// Safe from several threads.
class Throttle {
 public:
  // Counts an attempt as failed before it is judged, so that guesses made at once gain nothing.
  // Refuses with `throttled` once the name or the address has failed too often in a minute.
  void Attempt(std::string_view name, std::string_view address, Instant now);

  // Takes that attempt back.
  void Succeeded(std::string_view name, std::string_view address);

 private:
  struct Window {
    Instant opened;
    int failures = 0;
  };

  std::mutex mutex_;
  std::map<std::string, Window> by_name_;
  std::map<std::string, Window> by_address_;
  Instant swept_;
};

}  // namespace varve::access
