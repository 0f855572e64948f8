// Every kind of write, with each of its storage and catalog calls failing in turn.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cerrno>
#include <map>

#include "base/checksum.h"
#include "base/file.h"
#include "base/text.h"
#include "operations/test_workspace.h"

namespace varve::operations {
namespace {

namespace fs = std::filesystem;

struct WriteCase {
  std::string name;
  std::string command;
  std::string request;  // "@" stands for the folder of input files.

  // If so, a failure other than `outcome_unknown` promises that nothing has changed.
  bool fails_cleanly = true;
};

enum class Failure {
  kOnce,       // The call fails, and later ones work.
  kReplyLost,  // The call is made, and then it and all later ones fail.
  kDiskFull,   // It and every later write fail, and reads work.
};

// Each file's checksum, by its path in the folder.
using Contents = std::map<fs::path, std::string>;

Contents ContentsOf(const fs::path& folder) {
  Contents contents;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    contents[entry.path().lexically_relative(folder)] =
        entry.is_directory() ? "" : ChecksumOfFile(entry.path());
  }
  return contents;
}

class FaultsTest : public testing::TestWithParam<WriteCase> {
 public:
  void SetUp() override {
    Input("orders.csv", "id,amount,shop\n1,10,a\n2,20,b\n");
    Input("extra.csv", "id,amount,shop,note\n3,30,a,late\n");
    Input("update.csv", "id,amount,shop\n2,21,b\n4,40,b\n");
    Input("wider.csv", "id,amount,shop,note\n5,1.5,a,new\n");
    Input("shops.csv", "shop\na\nb\n");
    TestWorkspace workspace(start);
    const auto run = [&](std::string_view command, std::string_view request) {
      return workspace.Run(command, InFolder(request));
    };
    run("load", R"({"name":"orders","files":["@/orders.csv"],"key":["id"]})");
    run("load", R"({"name":"orders","files":["@/extra.csv"]})");
    run("edit", R"({"sql":"UPDATE orders SET amount = 11 WHERE id = 1"})");
    run("load", R"({"name":"thin","files":["@/orders.csv"],"key":["id"]})");
    run("alter", R"({"name":"thin","deletion_vectors":true})");
    run("load", R"({"name":"shops","files":["@/shops.csv"],"key":["shop"]})");
    run("alter", R"({"name":"shops","add":["city=text"],"wait":true})");
    run("load", R"({"name":"old","files":["@/shops.csv"]})");
    run("trash", R"({"name":"old"})");
    fs::copy(run("show", R"({"name":"orders"})")["location"].text(), scratch.path() / "table",
             fs::copy_options::recursive);
  }

  void Input(const std::string& name, std::string_view text) const {
    File::Create(scratch.path() / name).Write(text);
  }

  std::string InFolder(std::string_view request) const {
    return Join(Split(request, '@'), scratch.path().string());
  }

  // All that a person can see of the workspace, apart from ids and times. It must verify.
  std::string Observe(const fs::path& folder) const {
    TestWorkspace workspace(folder);
    EXPECT_EQ(workspace.Attempt("verify", "{}"), "");
    const Json trashed = workspace.Run("list", R"({"trash":true})");
    const Json waiting = workspace.Run("proposals", "{}");
    const Json live = workspace.Run("list", "{}");
    std::string seen = fmt::format("{} trashed, {} waiting\n", trashed["datasets"].items().size(),
                                   waiting["proposals"].items().size());
    for (const Json& dataset : live["datasets"].items()) {
      const std::string name = R"({"name":)" + dataset["name"].Dump();
      const Json shown = workspace.Run("show", name + "}");
      const Json history = workspace.Run("history", name + "}");
      for (const char* field : {"name", "version", "structure_version", "structure", "files"}) {
        seen += shown[field].Dump();
      }
      for (const Json& version : history["versions"].items()) {
        seen += version["names"].Dump() + version["expired"].Dump();
      }
      if (shown["structure"].is_null()) continue;
      workspace.Run("export", InFolder(name + R"(,"file":"@/seen.csv"})"));
      seen += File::Open(scratch.path() / "seen.csv").ReadAll();
    }
    return seen;
  }

  // Most failures leave the very bytes that an earlier one did, and looking is the slow part.
  std::string ObserveCopy() {
    const auto [place, is_new] = observed.try_emplace(ContentsOf(copy));
    if (is_new) place->second = Observe(copy);
    return place->second;
  }

  // Makes the write on a fresh copy of the start. Nothing if it made fewer than `nth` calls.
  std::optional<std::string> WriteFailingAt(int nth, Failure failure) {
    fs::remove_all(copy);
    fs::copy(start, copy, fs::copy_options::recursive);
    TestWorkspace workspace(copy);
    std::atomic<int> calls = 0;
    workspace.interceptor = [&](Step kind, const std::function<void()>& call) {
      const bool counts = failure == Failure::kOnce || kind != Step::kRead;
      const int number = counts ? ++calls : calls.load();
      const bool is_nth = counts && number == nth;
      const bool fails = failure == Failure::kOnce       ? is_nth
                         : failure == Failure::kDiskFull ? counts && number >= nth
                                                         : number >= nth;
      if (!fails || (is_nth && failure == Failure::kReplyLost)) call();
      if (fails) throw SystemFailure("go on", failure == Failure::kDiskFull ? ENOSPC : EIO);
    };
    const std::string code = workspace.Attempt(GetParam().command, InFolder(GetParam().request));
    return calls < nth ? std::nullopt : std::optional(code);
  }

  ScratchFolder scratch;
  fs::path start = scratch.path() / "start";
  fs::path copy = scratch.path() / "copy";
  std::map<Contents, std::string> observed;
};

TEST_P(FaultsTest, LeavesTheOldStateOrTheNew) {
  const std::string before = Observe(start);
  ASSERT_EQ(WriteFailingAt(INT32_MAX, Failure::kOnce), std::nullopt);
  const std::string after = Observe(copy);
  ASSERT_NE(before, after);
  for (const Failure failure : {Failure::kOnce, Failure::kReplyLost, Failure::kDiskFull}) {
    for (int nth = 1; const auto code = WriteFailingAt(nth, failure); ++nth) {
      SCOPED_TRACE(fmt::format("failure {} at call {} gave \"{}\"", std::to_underlying(failure),
                               nth, *code));
      const std::string seen = ObserveCopy();
      if (code->empty()) {
        ASSERT_EQ(seen, after);
        continue;
      }
      ASSERT_TRUE(code == "io_failed" || code == "disk_full" || code == "outcome_unknown");
      if (GetParam().fails_cleanly && code != "outcome_unknown") {
        ASSERT_EQ(seen, before);
      } else {
        ASSERT_TRUE(seen == before || seen == after) << seen;
      }
    }
  }
}

std::vector<WriteCase> WriteCases() {
  return {
      {"first_load", "load", R"({"name":"fresh","files":["@/orders.csv"],"key":["id"]})"},
      {"upsert", "load", R"({"name":"orders","files":["@/update.csv"],"mode":"upsert"})"},
      {"upsert_by_vector", "load", R"({"name":"thin","files":["@/update.csv"],"mode":"upsert"})"},
      {"replace", "load", R"({"name":"orders","files":["@/update.csv"],"mode":"replace"})"},
      {"widening", "load", R"({"name":"orders","files":["@/wider.csv"],"add_columns":true})"},
      {"edit", "edit", R"({"sql":"DELETE FROM orders WHERE id = 2"})"},
      {"restore", "restore", R"({"name":"orders","version":"1"})"},
      {"fill", "fill", R"({"name":"orders","rows":3,"seed":1})"},
      {"adopt", "adopt", R"({"name":"fresh","table":"@/table"})"},
      {"create", "create", R"({"name":"fresh"})"},
      {"create_waiting", "create", R"({"name":"fresh","wait":true})", false},
      {"alter", "alter", R"({"name":"orders","type":{"amount":"text"}})"},
      {"relate", "alter", R"({"name":"orders","relationship":["shop=shops"]})"},
      {"approve", "approve", R"({"name":"shops"})"},
      {"reject", "reject", R"({"name":"shops","reason":"no"})", false},
      {"name", "name", R"({"name":"orders","version_name":"close"})"},
      {"optimize", "optimize", R"({"name":"orders"})"},
      {"vacuum", "vacuum", R"({"name":"orders","keep":1})", false},
      {"trash", "trash", R"({"name":"orders"})", false},
      {"untrash", "untrash", R"({"name":"old"})", false},
      {"purge", "purge", R"({"name":"old","yes":true})", false},
  };
}

INSTANTIATE_TEST_SUITE_P(Writes, FaultsTest, testing::ValuesIn(WriteCases()),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace varve::operations
