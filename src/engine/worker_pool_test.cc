// The test program is its own worker: see main.
#include "engine/worker_pool.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <future>
#include <thread>

#include "engine/test_tables.h"

namespace varve::engine {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::StartsWith;

constexpr const char* kProgram = "/proc/self/exe";
constexpr const char* kDoomedArgument = "--run-until-killed";

constexpr std::string_view kEndless =
    "SELECT levenshtein(repeat('a', n), repeat('b', n)) "
    "FROM range(3000000, 3000001) r(n)";
constexpr std::string_view kManyRows = "FROM range(1000000000000)";
constexpr std::string_view kSpilling =
    "SELECT md5(n::TEXT) AS h FROM range(4000000) r(n) ORDER BY h";

std::string Contents(const fs::path& path) {
  std::ifstream file(path);
  std::stringstream text;
  text << file.rdbuf();
  return text.str();
}

// The state and the parent of a process, or 'Z' and 0 if it has gone.
std::pair<char, pid_t> StatusOf(pid_t process) {
  const std::string stat = Contents(fmt::format("/proc/{}/stat", process));
  std::pair<char, pid_t> status('Z', 0);
  std::istringstream(stat.substr(stat.rfind(')') + 1)) >> status.first >> status.second;
  return status;
}

std::vector<pid_t> ChildrenOf(pid_t parent = getpid()) {
  std::vector<pid_t> children;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const std::optional<int64_t> process = ParseInt(entry.path().filename().string());
    if (process && StatusOf(*process).second == parent) children.push_back(*process);
  }
  return children;
}

bool Eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 6000 && !holds(); ++tries) std::this_thread::sleep_for(10ms);
  return holds();
}

// Starts a query that spills, then one that never ends.
int RunUntilKilled() {
  const auto pool = MakeWorkerPool(kProgram, {.memory_mb = 256});
  const auto sorted = pool->Run(Select(kSpilling), {}, {}, {});
  pool->Run(Select(kEndless), {}, {}, {})->Next();
  return 1;
}

class WorkerPoolTest : public TestTables {
 protected:
  WorkerPoolTest() {
    if (const char* folder = std::getenv("TMPDIR")) outer_temporary_ = folder;
    MakeFolders(temporary());
    setenv("TMPDIR", temporary().c_str(), 1);
    Start({});
  }

  ~WorkerPoolTest() override {
    pool_.reset();
    EXPECT_THAT(ChildrenOf(), IsEmpty());
    EXPECT_TRUE(fs::is_empty(temporary()));
    setenv("TMPDIR", outer_temporary_.c_str(), 1);
  }

  fs::path temporary() const { return scratch().path() / "temporary"; }

  bool HasSpilled() const {
    return std::ranges::any_of(fs::recursive_directory_iterator(temporary()),
                               [](auto& entry) { return entry.is_regular_file(); });
  }

  void Start(const WorkerLimits& limits) { pool_ = MakeWorkerPool(kProgram, limits); }

  std::unique_ptr<Answer> Open(std::string_view sql, const Watch& watch = {}) const {
    return pool_->Run(Select(sql), bindings(), {}, watch);
  }

  std::string AskPool(std::string_view sql, const Watch& watch = {}) const {
    return OrRefusal([&] { return Show(*Open(sql, watch)); });
  }

  void ExpectWorking() const { EXPECT_EQ(AskPool("SELECT count(*) AS n FROM orders"), "n; 3"); }

  Runner& pool() const { return *pool_; }

 private:
  std::string outer_temporary_ = "/tmp";
  std::unique_ptr<Runner> pool_;
};

TEST_F(WorkerPoolTest, OneWarmWorkerAnswersAsThisProcessDoes) {
  Restrict("quakes", Restriction{.masks = {{"id", Mask::kHash}},
                                 .hash_key = std::string("\xff\0\xfe", 3),
                                 .filters = {"id IN $groups"},
                                 .asker = {{"groups", Json::Array({"a"})}}});
  ExpectWorking();
  const std::vector<pid_t> workers = ChildrenOf();
  ASSERT_THAT(workers, SizeIs(1));
  for (const char* sql :
       {"SELECT *, _extra FROM orders", "FROM quakes", "FROM orders LIMIT 0", "FROM range(100000)",
        "SELECT [[1.5], NULL], {a: 1}, TIME '01:02', DATE '2024-01-01', 'a'::BLOB",
        "SELECT itme FROM orders",
        "SELECT if(n < 90000, 1, error('late')) FROM range(99999) r(n)"}) {
    EXPECT_TRUE(AskPool(sql) == Ask(sql)) << sql;
  }
  EXPECT_NE(Open(kManyRows)->Next(), nullptr);
  EXPECT_EQ(ChildrenOf(), workers);
}

TEST_F(WorkerPoolTest, ParametersArriveWhole) {
  const auto ask = [&](const Json& value) {
    return OrRefusal(
        [&] { return Show(*pool().Run(Select("SELECT $a a"), {}, {{"a", value}}, {})); });
  };
  EXPECT_EQ(ask(Json::Number("1.10")), "a; 1.10");
  EXPECT_EQ(ask(Json()), "a; -");
  EXPECT_THAT(ask("\xff"), StartsWith("bad_parameter"));
}

TEST_F(WorkerPoolTest, AnErrorKeepsItsBlame) {
  fs::remove(bindings().at("orders").parquet_paths[0]);
  EXPECT_THAT([&] { Show(*Open("FROM orders")); },
              testing::Throws<Error>(testing::Field(&Error::blame, Blame::kMachine)));
}

TEST_F(WorkerPoolTest, AnEditGivesTheSameSteps) {
  const Edit edit(
      "MERGE INTO orders USING (VALUES (1), (2), (9)) s(id) USING (id) "
      "WHEN MATCHED AND s.id = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET item = 'new' "
      "WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)");
  const auto steps = [&](Runner& runner) {
    std::vector<std::pair<EditAction, std::string>> shown;
    runner.Run(edit, bindings(), {}, {}, [&](EditAction action, Answer& rows) {
      shown.emplace_back(action, action == EditAction::kDelete ? "unread" : Show(rows));
    });
    return shown;
  };
  EXPECT_THAT(steps(pool()), testing::AllOf(SizeIs(3), steps(InProcess())));

  EXPECT_THROW(pool().Run(edit, bindings(), {}, {}, [](EditAction, Answer&) { throw 1; }), int);
  ExpectWorking();
}

TEST_F(WorkerPoolTest, WhatOutgrowsTheMemoryIsRefused) {
  Start({.workers = 1, .memory_mb = 256});
  for (const char* sql : {"SELECT repeat('x', 2000000000)", "SELECT range(100000000)",
                          "SELECT list(md5(n::TEXT)) FROM range(100000000) r(n)"}) {
    EXPECT_THAT(AskPool(sql), StartsWith("query_too_large: The query needs more than its 256 MB"))
        << sql;
    ExpectWorking();
  }
}

TEST_F(WorkerPoolTest, AnOversizedBatchIsRefused) {
  EXPECT_THAT(AskPool("SELECT repeat('x', 150000) FROM range(2000)"), HasSubstr("over 256 MiB"));
  ExpectWorking();
}

TEST_F(WorkerPoolTest, ASortSpillsAndAKilledWorkerLeavesNothing) {
  Start({.memory_mb = 256});
  bool abandoned = false;
  const auto sorted = Open(kSpilling, {.abandoned = [&] { return abandoned; }});
  EXPECT_NE(sorted->Next(), nullptr);
  EXPECT_TRUE(HasSpilled());
  abandoned = true;
  EXPECT_THAT(OrRefusal([&] { return Show(*sorted); }), StartsWith("cancelled"));
  EXPECT_THAT(OrRefusal([&] { return Show(*sorted); }), StartsWith("cancelled"));
  EXPECT_TRUE(fs::is_empty(temporary()));
}

TEST_F(WorkerPoolTest, TheDeadlineStopsWhatCannotBeInterrupted) {
  Start({.workers = 1, .seconds = 2});
  for (const std::string_view sql :
       {kEndless,
        {"WITH RECURSIVE r(n) AS (SELECT 0 UNION ALL FROM r) SELECT max(n) FROM r"},
        {"SELECT max(a.range + b.range) FROM range(1000000) a, range(1000000) b"}}) {
    EXPECT_THAT(AskPool(sql), StartsWith("query_timeout: The query was stopped after 2 seconds"));
    ExpectWorking();
  }
}

TEST_F(WorkerPoolTest, ASlowReaderKeepsItsWorkerUntilAnotherNeedsIt) {
  Start({.workers = 1, .seconds = 2});
  const auto slow = Open(kManyRows);
  std::this_thread::sleep_for(2100ms);
  EXPECT_NE(slow->Next(), nullptr);
  EXPECT_EQ(AskPool("SELECT 1 AS n", {.in_background = true}), "n; 1");
  EXPECT_THAT(OrRefusal([&] { return Show(*slow); }), HasSubstr("rows were not being read"));
}

TEST_F(WorkerPoolTest, AReaderThatTricklesGivesWayInTheEnd) {
  Start({.workers = 1, .seconds = 600, .job_seconds = 1});
  const auto trickling = Open(kManyRows);
  ExpectWorking();
  EXPECT_THAT(OrRefusal([&] { return Show(*trickling); }), HasSubstr("rows were not being read"));
}

TEST_F(WorkerPoolTest, AWorkerDoesNotWaitForItsReaderForEver) {
  Start({.seconds = 2, .job_seconds = 2});
  const auto stalled = Open(kManyRows);
  const pid_t worker = ChildrenOf().at(0);
  EXPECT_TRUE(Eventually([&] { return StatusOf(worker).first == 'Z'; }));
  EXPECT_THAT(OrRefusal([&] { return Show(*stalled); }), HasSubstr("rows were not being read"));
}

TEST_F(WorkerPoolTest, AnAbandonedQueryIsKilled) {
  ExpectWorking();
  const auto at = std::chrono::steady_clock::now() + 300ms;
  EXPECT_THAT(
      AskPool(kEndless, {.abandoned = [&] { return std::chrono::steady_clock::now() > at; }}),
      StartsWith("cancelled"));
  EXPECT_THAT(ChildrenOf(), IsEmpty());
}

TEST_F(WorkerPoolTest, AFullQueueOrALongWaitIsOverload) {
  Start({.workers = 1, .queue = 1, .seconds = 2});
  const auto job = Open(kManyRows, {.in_background = true});
  std::atomic<bool> is_waiting = false;
  auto waiter = std::async(
      [&] { return AskPool("SELECT 1", {.abandoned = [&] { return is_waiting = true, false; }}); });
  ASSERT_TRUE(Eventually([&] { return is_waiting.load(); }));
  EXPECT_THAT(AskPool("SELECT 1"), StartsWith("overloaded: Too many"));
  EXPECT_THAT(waiter.get(), StartsWith("overloaded: The query waited 2 seconds"));
}

TEST_F(WorkerPoolTest, BackgroundStatementsLeaveAWorkerFree) {
  Start({.workers = 2, .queue = 0});
  const auto job = Open(kManyRows, {.in_background = true});
  int polls = 0;
  const Watch waiting{.abandoned = [&] { return ++polls > 20; }, .in_background = true};
  EXPECT_THAT(AskPool("SELECT 1", waiting), StartsWith("cancelled"));
  EXPECT_THAT(ChildrenOf(), SizeIs(1));
  ExpectWorking();
}

TEST_F(WorkerPoolTest, ManyThreadsShareFewWorkersThatOutliveThem) {
  Start({.workers = 2});
  std::vector<std::future<std::string>> answers;
  answers.reserve(24);
  for (int n = 0; n < 24; ++n) {
    answers.push_back(std::async([this, n] { return AskPool(fmt::format("SELECT {} n", n)); }));
  }
  for (int n = 0; n < 24; ++n) EXPECT_EQ(answers[n].get(), fmt::format("n; {}", n));
  const std::vector<pid_t> workers = ChildrenOf();
  ExpectWorking();
  EXPECT_THAT(ChildrenOf(), testing::AllOf(SizeIs(2), workers));
}

TEST_F(WorkerPoolTest, ADeadWorkerIsReplaced) {
  const auto rows = Open(kManyRows);
  kill(ChildrenOf().at(0), SIGKILL);
  EXPECT_THAT(OrRefusal([&] { return Show(*rows); }), StartsWith("worker_failed"));
  ExpectWorking();

  const pid_t idle = ChildrenOf().at(0);
  kill(idle, SIGKILL);
  siginfo_t ended{};
  waitid(P_PID, idle, &ended, WEXITED | WNOWAIT);
  ExpectWorking();
}

TEST_F(WorkerPoolTest, AWorkerIsKeptApart) {
  const int inheritable = open("/dev/zero", O_RDONLY);
  ExpectWorking();
  close(inheritable);
  const pid_t worker = ChildrenOf().at(0);
  const fs::path proc = fmt::format("/proc/{}", worker);
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(proc / "fd")), 3);
  EXPECT_THAT(Contents(proc / "environ"), testing::Not(HasSubstr("TMPDIR")));
  EXPECT_EQ(Contents(proc / "oom_score_adj"), "1000\n");
  EXPECT_THAT(Contents(proc / "limits"), testing::ContainsRegex("core file size +0 +0"));
  kill(worker, SIGINT);
  ExpectWorking();
  EXPECT_THAT(ChildrenOf(), ElementsAre(worker));
}

TEST_F(WorkerPoolTest, WorkersEndWithAKilledParent) {
  const std::array<const char*, 3> arguments = {kProgram, kDoomedArgument, nullptr};
  pid_t parent = 0;
  ASSERT_EQ(posix_spawn(&parent, kProgram, nullptr, nullptr,
                        const_cast<char* const*>(arguments.data()), environ),
            0);
  EXPECT_TRUE(Eventually([&] { return ChildrenOf(parent).size() == 2; }));
  std::this_thread::sleep_for(1s);
  const std::vector<pid_t> workers = ChildrenOf(parent);
  EXPECT_TRUE(HasSpilled());
  kill(parent, SIGKILL);
  waitpid(parent, nullptr, 0);
  for (const pid_t worker : workers) {
    EXPECT_TRUE(Eventually([&] { return StatusOf(worker).first == 'Z'; }));
  }
}

TEST_F(WorkerPoolTest, ABadProgramOrLimitIsReported) {
  const auto ask = [&](const char* program, const WorkerLimits& limits) {
    return OrRefusal([&] {
      return Show(*MakeWorkerPool(program, limits)->Run(Select("SELECT 1"), {}, {}, {}));
    });
  };
  EXPECT_THAT(ask("/no/such/program", {}), HasSubstr("Could not start a process"));
  EXPECT_THAT(ask(kProgram, {.workers = 0}), HasSubstr("query_workers is 0"));
}

}  // namespace
}  // namespace varve::engine

int main(int argc, char** argv) {
  const std::string_view argument = argc == 2 ? argv[1] : "";
  if (argument == varve::engine::kWorkerArgument) return varve::engine::ServeStatements();
  if (argument == varve::engine::kDoomedArgument) return varve::engine::RunUntilKilled();
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
