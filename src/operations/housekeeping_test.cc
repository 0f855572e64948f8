// What a server lets expire, under a clock that can be set.
#include "operations/housekeeping.h"

#include <gtest/gtest.h>

#include "access/credentials.h"
#include "access/rights.h"
#include "access/users.h"
#include "base/calendar.h"
#include "base/file.h"
#include "jobs/job.h"
#include "operations/run_job.h"
#include "operations/test_workspace.h"

namespace varve::operations {
namespace {

constexpr int64_t kMinute = 60 * kMicrosPerSecond;

class HousekeepingTest : public testing::Test {
 public:
  void SetUp() override {
    workspace.Run("users add", R"({"name":"owner","role":"owner"})");
    workspace.caller.principal = access::PrincipalOf(
        catalog, {access::Means::kPersonal, access::RequireUser(catalog, "owner").id});
    workspace.caller.body.read = [](const ByteSink& sink) { sink("id\n1\n"); };
    workspace.Run("datasets.push", R"({"name":"orders"})");
  }

  void RunJobs() {
    while (auto claim = jobs::ClaimNext(catalog, "node", SystemTime()))
      RunJob(workspace.connection(), workspace.shared(), *claim);
  }

  void KeepHouseAfter(int64_t micros) {
    workspace.ahead = micros;
    RemoveExpired(workspace.connection().ContextFor({.principal = access::FolderOwner()}));
  }

  bool IsEmpty(const char* folder) const {
    return std::filesystem::is_empty(scratch.path() / folder);
  }

  ScratchFolder scratch;
  TestWorkspace workspace{scratch.path()};
  catalog::Catalog& catalog = workspace.connection().catalog();
};

TEST_F(HousekeepingTest, RemovesAnExportAfterSevenDays) {
  workspace.Run("export", R"({"name":"orders","file":"orders.csv"})");
  RunJobs();
  KeepHouseAfter(7 * kMicrosPerDay - kMinute);
  EXPECT_EQ(workspace.Run("exports list", "{}")["exports"].items().size(), 1);
  KeepHouseAfter(7 * kMicrosPerDay + kMinute);
  EXPECT_TRUE(workspace.Run("exports list", "{}")["exports"].items().empty());
  EXPECT_TRUE(IsEmpty("exports"));
}

TEST_F(HousekeepingTest, EmptiesTheTrashWhenItsDaysAreOver) {
  workspace.Run("trash", R"({"name":"orders","days":2})");
  KeepHouseAfter(2 * kMicrosPerDay - kMinute);
  RunJobs();
  EXPECT_FALSE(IsEmpty("tables"));
  KeepHouseAfter(2 * kMicrosPerDay + kMinute);
  RunJobs();
  EXPECT_TRUE(IsEmpty("tables"));
}

TEST_F(HousekeepingTest, KeepsAnOldUploadOnlyForAJob) {
  const std::string dropped = workspace.Run("uploads.create", "{}")["id"].text();
  const std::string queued = workspace.Run("uploads.create", "{}")["id"].text();
  workspace.Run("load", R"({"name":"orders","files":[")" + queued + R"("]})");
  KeepHouseAfter(kMicrosPerDay + kMinute);
  EXPECT_EQ(workspace.Attempt("inspect", R"({"files":[")" + dropped + R"("]})"), "not_found");
  RunJobs();
  EXPECT_EQ(workspace.Run("show", R"({"name":"orders"})")["rows"], Json(2));
  EXPECT_TRUE(IsEmpty("staging"));
}

TEST_F(HousekeepingTest, AnUploadLinkLastsThirtyMinutes) {
  const std::string link = workspace.Run("upload-link", R"({"name":"orders"})")["link"].text();
  const std::string request = R"({"token":")" + link.substr(link.find('#') + 1) + R"("})";
  workspace.ahead = 29 * kMinute;
  EXPECT_EQ(workspace.Run("links.show", request)["bytes_left"], Json(100 << 20));
  workspace.ahead = 31 * kMinute;
  EXPECT_EQ(workspace.Attempt("links.use", request), "not_found");
}

TEST_F(HousekeepingTest, AJobThatLandedBeforeACrashDoesNotLandAgain) {
  const std::string upload = workspace.Run("uploads.create", "{}")["id"].text();
  const std::string id =
      workspace.Run("load", R"({"name":"orders","files":[")" + upload + R"("]})")["id"].text();
  // The crash: nothing is written once the commit has been.
  bool crashed = false;
  workspace.interceptor = [&](Step step, const std::function<void()>& call) {
    if (crashed && step != Step::kRead) throw SystemFailure("go on", EIO);
    call();
    crashed |= step == Step::kCommit;
  };
  EXPECT_THROW(RunJobs(), Error);
  workspace.interceptor = [](Step, const std::function<void()>& call) { call(); };
  jobs::RecoverJobs(catalog, SystemTime());
  jobs::Cancel(catalog, id, SystemTime());  // Too late, and it must not say otherwise.
  RunJobs();
  const jobs::Job job = jobs::FindJob(catalog, id).value();
  EXPECT_EQ(job.state, jobs::State::kDone);
  EXPECT_EQ(job.attempts, 2);
  EXPECT_EQ(workspace.Run("show", R"({"name":"orders"})")["rows"], Json(2));
}

}  // namespace
}  // namespace varve::operations
