// What depends on the clock, or on what another writer does at the worst moment.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <utility>

#include "base/calendar.h"
#include "base/file.h"
#include "operations/test_workspace.h"

namespace varve::operations {
namespace {

constexpr int64_t kHour = 3'600 * kMicrosPerSecond;

class TimingTest : public testing::Test {
 public:
  void SetUp() override { ours.Run("load", Load("id,n\n1,1\n", R"("key":["id"])")); }

  std::string Load(std::string_view csv, std::string_view more = R"("dry_run":false)") {
    const std::filesystem::path file = scratch.path() / fmt::format("{}.csv", ++files);
    File::Create(file).Write(csv);
    return fmt::format(R"({{"name":"t","files":["{}"],{}}})", file.string(), more);
  }

  // Runs `meanwhile` just before our next commit.
  void BeforeOurCommit(std::function<void()> meanwhile) {
    ours.interceptor = [meanwhile = std::move(meanwhile)](Step kind, const auto& call) mutable {
      if (kind == Step::kCommit && meanwhile) std::exchange(meanwhile, nullptr)();
      call();
    };
  }

  std::string Rows() {
    return theirs.Run("query", R"({"sql":"FROM t ORDER BY ALL"})")["rows"].Dump();
  }

  ScratchFolder scratch;
  int files = 0;
  TestWorkspace ours{scratch.path() / "workspace"};
  TestWorkspace theirs{scratch.path() / "workspace"};
};

TEST_F(TimingTest, ALoserChecksItsKeysAgainstTheWinners) {
  BeforeOurCommit([&] { theirs.Run("load", Load("id,n\n2,20\n")); });
  EXPECT_EQ(ours.Attempt("load", Load("id,n\n2,2\n")), "bad_rows");
  BeforeOurCommit([&] { theirs.Run("load", Load("id,n\n3,30\n")); });
  EXPECT_EQ(ours.Run("load", Load("id,n\n3,3\n", R"("mode":"upsert")"))["updated"], Json(1));
  EXPECT_EQ(Rows(), "[[1,1],[2,20],[3,3]]");
}

TEST_F(TimingTest, ALoadThatLosesToANewCheckIsHeldToIt) {
  BeforeOurCommit([&] { theirs.Run("alter", R"({"name":"t","check":["unique:n"]})"); });
  EXPECT_EQ(ours.Attempt("load", Load("id,n\n2,1\n")), "bad_rows");
}

TEST_F(TimingTest, ACheckThatLosesToALoadIsTriedOnItsRows) {
  BeforeOurCommit([&] { theirs.Run("load", Load("id,n\n2,1\n")); });
  EXPECT_EQ(ours.Attempt("alter", R"({"name":"t","check":["unique:n"]})"),
            "stored_rows_break_rules");
}

TEST_F(TimingTest, AnEditThatLosesIsWorkedOutAgain) {
  constexpr std::string_view kIncrement = R"({"sql":"UPDATE t SET n = n + 1"})";
  BeforeOurCommit([&] { theirs.Run("edit", kIncrement); });
  ours.Run("edit", kIncrement);
  EXPECT_EQ(Rows(), "[[1,3]]");
}

TEST_F(TimingTest, IfVersionAndIdempotencyKeysHoldAcrossARace) {
  BeforeOurCommit([&] { theirs.Run("load", Load("id,n\n2,2\n")); });
  EXPECT_EQ(ours.Attempt("load", Load("id,n\n3,3\n", R"("if_version":1)")), "version_moved");
  const std::string request = Load("id,n\n4,4\n", R"("idempotency_key":"k")");
  Json first;
  BeforeOurCommit([&] { first = theirs.Run("load", request); });
  const Json second = ours.Run("load", request);
  EXPECT_EQ(second["id"], first["id"]);
}

TEST_F(TimingTest, NoLoadLandsAfterTrashing) {
  BeforeOurCommit([&] { theirs.Run("trash", R"({"name":"t"})"); });
  EXPECT_EQ(ours.Attempt("load", Load("id,n\n2,2\n")), "trashed");
  theirs.Run("untrash", R"({"name":"t"})");
  EXPECT_EQ(Rows(), "[[1,1]]");
}

TEST_F(TimingTest, VacuumSparesARunningLoad) {
  Json vacuumed;
  theirs.ahead = 23 * kHour;
  BeforeOurCommit([&] { vacuumed = theirs.Run("vacuum", "{}"); });
  ours.Run("load", Load("id,n\n2,2\n"));
  EXPECT_EQ(vacuumed["too_young"], Json(1));
  EXPECT_EQ(Rows(), "[[1,1],[2,2]]");
}

TEST_F(TimingTest, NoWriteOutlastsTheGracePeriod) {
  ours.interceptor = [&](Step kind, const auto& call) {
    if (kind == Step::kWrite) ours.ahead = 13 * kHour;
    call();
  };
  EXPECT_EQ(ours.Attempt("load", Load("id,n\n2,2\n")), "write_too_slow");
}

TEST_F(TimingTest, TheTrashEndsADatasetWhenItsDaysAreOver) {
  ours.Run("trash", R"({"name":"t","days":2})");
  ours.ahead = 47 * kHour;
  EXPECT_EQ(ours.Run("vacuum", "{}")["purged"].Dump(), "[]");
  EXPECT_EQ(ours.Attempt("create", R"({"name":"t"})"), "trashed");
  ours.ahead = 49 * kHour;
  EXPECT_EQ(ours.Run("vacuum", "{}")["purged"].Dump(), R"(["t"])");
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path() / "workspace/tables"));
  EXPECT_EQ(ours.Attempt("create", R"({"name":"t"})"), "");
}

TEST_F(TimingTest, DataIsOutOfDateAfterOneAndAHalfPeriods) {
  const std::vector<std::pair<std::string, int64_t>> hours = {
      {"daily", 36}, {"weekly", 252}, {"monthly", 1'096}, {"quarterly", 3'287}, {"yearly", 13'149}};
  for (const auto& [refresh, limit] : hours) {
    theirs.Run("alter", fmt::format(R"({{"name":"t","refresh":"{}"}})", refresh));
    ours.ahead = (limit - 1) * kHour;
    EXPECT_EQ(ours.Run("show", R"({"name":"t"})")["freshness"].text(), "up_to_date") << refresh;
    ours.ahead = (limit + 1) * kHour;
    EXPECT_EQ(ours.Run("show", R"({"name":"t"})")["freshness"].text(), "out_of_date") << refresh;
  }
}

}  // namespace
}  // namespace varve::operations
