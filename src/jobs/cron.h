// When scheduled work is due: five cron fields, read on a zone's wall clock.
#pragma once

#include <bitset>
#include <string>
#include <string_view>

#include "base/clock.h"

namespace varve::jobs {

class Cron {
 public:
  // "minute hour day month weekday", or @hourly, @daily, @weekly, @monthly or @yearly. An empty
  // zone is UTC. Refuses with `bad_schedule` or `bad_zone`.
  Cron(std::string_view text, std::string zone);

  // The first time that it is due after `moment`. A time that the clocks skip is due as they jump,
  // and one that they repeat is due once; but a schedule for every hour follows real time.
  Instant After(Instant moment) const;

 private:
  using Choice = std::bitset<60>;

  bool IsDueOn(int64_t day) const;

  Choice minutes_, hours_, days_, months_, weekdays_;
  bool needs_both_days_ = true;
  std::string zone_;
};

}  // namespace varve::jobs
