#include "jobs/cron.h"

#include <gmock/gmock.h>

#include "base/error.h"

namespace varve::jobs {
namespace {

using testing::ElementsAre;

std::vector<std::string> Next(const char* schedule, const char* zone, const char* after,
                              int count) {
  const Cron cron(schedule, zone);
  std::vector<std::string> times;
  for (Instant moment = Instant::Parse(after); count > 0; --count)
    times.push_back((moment = cron.After(moment)).ToString());
  return times;
}

TEST(CronTest, ReadsListsRangesStepsAndNames) {
  EXPECT_THAT(Next("*/20 9-10 * * MON-fri", "", "2026-01-02T10:20:00Z", 2),
              ElementsAre("2026-01-02T10:40:00Z", "2026-01-05T09:00:00Z"));
  EXPECT_THAT(Next("0 0 29 feb *", "", "2026-01-01", 1), ElementsAre("2028-02-29T00:00:00Z"));
  EXPECT_THAT(Next("0 0 * * sat-sun", "", "2026-01-01", 2),
              ElementsAre("2026-01-03T00:00:00Z", "2026-01-04T00:00:00Z"));
  EXPECT_THAT(Next("@daily", "Pacific/Kiritimati", "2026-01-01", 1),
              ElementsAre("2026-01-01T10:00:00Z"));
}

TEST(CronTest, TakesEitherOfADayAndAWeekday) {
  EXPECT_THAT(Next("0 0 2 * mon", "", "2026-01-01", 2),
              ElementsAre("2026-01-02T00:00:00Z", "2026-01-05T00:00:00Z"));
}

TEST(CronTest, RunsASkippedTimeAsTheClocksJump) {
  EXPECT_THAT(Next("15,30 2 * * *", "Europe/Berlin", "2026-03-28T12:00:00Z", 2),
              ElementsAre("2026-03-29T01:00:00Z", "2026-03-30T00:15:00Z"));
}

TEST(CronTest, RunsARepeatedTimeOnce) {
  EXPECT_THAT(Next("30 2 * * *", "Europe/Berlin", "2026-10-24T12:00:00Z", 2),
              ElementsAre("2026-10-25T00:30:00Z", "2026-10-26T01:30:00Z"));
}

TEST(CronTest, RunsEveryRealHour) {
  EXPECT_THAT(Next("30 * * * *", "Europe/Berlin", "2026-10-25T00:00:00Z", 3),
              ElementsAre("2026-10-25T00:30:00Z", "2026-10-25T01:30:00Z", "2026-10-25T02:30:00Z"));
  EXPECT_THAT(Next("30 * * * *", "Europe/Berlin", "2026-03-29T00:00:00Z", 2),
              ElementsAre("2026-03-29T00:30:00Z", "2026-03-29T01:30:00Z"));
}

TEST(CronTest, RefusesWhatIsNeverDue) {
  for (const char* schedule : {"", "* * * *", "60 * * * *", "*/0 * * * *", "5-1 * * * *",
                               "0 0 30 2 *", "1,,2 * * * *", "@often"}) {
    EXPECT_THROW(Cron(schedule, ""), Error) << schedule;
  }
  EXPECT_THROW(Cron("@daily", "Mars/Olympus"), Error);
}

}  // namespace
}  // namespace varve::jobs
