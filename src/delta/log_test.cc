#include <algorithm>
#include <deque>
#include <random>

#include "delta/action_json.h"
#include "delta/log_files.h"
#include "delta/seal.h"
#include "delta/test_table.h"

namespace varve::delta {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

enum class Fault { kThrow, kDropRequest, kDropAnswer, kMeetOwnRetry };

// Fails its next puts and reads as it is told to, and counts listings.
struct FaultyStorage : storage::FolderStorage {
  using FolderStorage::FolderStorage;

  storage::PutOutcome PutIfAbsent(std::string_view key, std::string_view bytes) override {
    if (faults.empty()) return FolderStorage::PutIfAbsent(key, bytes);
    const Fault fault = faults.front();
    faults.pop_front();
    if (fault == Fault::kThrow) throw SystemFailure("write", EIO);
    if (fault == Fault::kDropRequest) return storage::PutOutcome::kUnknown;
    FolderStorage::PutIfAbsent(key, bytes);
    return fault == Fault::kDropAnswer ? storage::PutOutcome::kUnknown
                                       : storage::PutOutcome::kExists;
  }

  std::optional<std::string> Read(std::string_view key) override {
    if (failing_reads-- > 0) throw SystemFailure("read", EIO);
    return FolderStorage::Read(key);
  }

  std::vector<storage::Object> List(std::string_view folder) override {
    ++listings;
    return FolderStorage::List(folder);
  }

  std::deque<Fault> faults;
  int failing_reads = 0;
  int listings = 0;
};

DataFile FileAt(std::string path) { return {.path = std::move(path), .size = 1}; }

std::vector<std::string> PathsOf(std::span<const DataFile> files) {
  std::vector<std::string> paths;
  for (const DataFile& file : files) paths.push_back(file.path);
  return paths;
}

Commit Stamped(Commit commit, std::string_view id, int64_t timestamp = 1000) {
  commit.info = Json::Object({{"timestamp", timestamp}, {"txnId", id}});
  return commit;
}

Commit Creation() {
  const Columns columns = {{.name = "id", .type = Type::kInt64, .required = true}};
  return {.protocol = Protocol{},
          .metadata = Metadata{.id = "table",
                               .schema = SchemaString(columns),
                               .configuration = KeepHistoryProperties()}};
}

struct LogTest : TableTest<FaultyStorage> {
  void Land(Commit commit) {
    const LogVersion version = snapshot.version.Next();
    commit = Stamped(std::move(commit), fmt::format("id-{}", version), 1000 + version.value);
    ASSERT_EQ(WriteCommit(table, version, commit), CommitOutcome::kLanded);
    Apply(commit, snapshot);
  }

  // Commits up to `last`, each but the first adding a file, with a checkpoint at every fifth.
  void LandUpTo(int64_t last) {
    Land(Creation());
    for (int64_t version = 1; version <= last; ++version) {
      Land({.added = {FileAt(fmt::format("f{}", version))}, .transactions = {{"app", version}}});
      if (version % 5 == 0) WriteCheckpoint(table, snapshot);
    }
  }

  void ExpectWholeTable() {
    const Snapshot read = *ReadSnapshot(table);
    EXPECT_EQ(read.version, snapshot.version);
    EXPECT_EQ(read.protocol, snapshot.protocol);
    EXPECT_EQ(read.metadata, snapshot.metadata);
    EXPECT_EQ(read.transactions, snapshot.transactions);
    EXPECT_EQ(PathsOf(read.files), PathsOf(snapshot.files));
    EXPECT_THAT(PathsOf(read.tombstones),
                testing::UnorderedElementsAreArray(PathsOf(snapshot.tombstones)));
  }

  std::string Opening() {
    return RefusalOf([&] { ReadSnapshot(table); });
  }

  std::string hint_key = table.folder + "/_delta_log/_last_checkpoint";
  Snapshot snapshot;
};

TEST_F(LogTest, AnEmptyFolderHoldsNoTable) {
  EXPECT_FALSE(ReadSnapshot(table));
  EXPECT_FALSE(ReadCommit(table, {0}));
  EXPECT_THAT(FindLogDamage(table), Optional(HasSubstr("has no log")));
}

TEST_F(LogTest, ACommitReadsBackWithItsInfoFirstAndItsRemovalsDated) {
  LandUpTo(1);
  const DataFile added{.path = "a%20b",
                       .size = 7,
                       .modified_ms = 5,
                       .partition_values = {{"x", "1"}, {"y", std::nullopt}},
                       .stats = R"({"numRecords":3})",
                       .tags = {{"k", "v"}},
                       .deletion_vector = DeletionVector{"u", "abc", 1, 34, 2}};
  Land({.added = {added}, .removed = {FileAt("f1")}, .changes_data = false});
  EXPECT_THAT(*storage.Read(CommitKey(table, {2})), testing::StartsWith(R"({"commitInfo":)"));
  const Commit commit = *ReadCommit(table, {2});
  EXPECT_FALSE(commit.changes_data);
  EXPECT_EQ(commit.removed.at(0).modified_ms, 1002);
  EXPECT_EQ(snapshot.tombstones.at(0).modified_ms, 1002);

  WriteCheckpoint(table, snapshot);
  const Snapshot reopened = *ReadSnapshot(table);
  EXPECT_EQ(reopened.tombstones.at(0).modified_ms, 1002);
  for (const DataFile& read : {commit.added.at(0), reopened.files.at(0)}) {
    EXPECT_EQ(CommitText(Stamped({.added = {read}}, "x")),
              CommitText(Stamped({.added = {added}}, "x")));
  }
}

TEST_F(LogTest, RandomCommitsAgreeWithAListAtEveryVersion) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  Land(Creation());
  std::vector<std::vector<std::string>> history = {{}};
  for (int version = 1; version <= 60; ++version) {
    std::vector<std::string> live = history.back();
    Commit commit;
    for (int number = 0; number < 20; ++number) {
      if (random() % 4 != 0) continue;
      const std::string path = fmt::format("f{}", number);
      const bool was_live = std::erase(live, path) > 0;
      if (!was_live) live.push_back(path);
      (was_live ? commit.removed : commit.added).push_back(FileAt(path));
    }
    Land(commit);
    ASSERT_EQ(PathsOf(snapshot.files), live);
    if (version % 13 == 0) WriteCheckpoint(table, snapshot);
    history.push_back(live);
  }
  for (int64_t version = 0; version <= 60; ++version) {
    EXPECT_EQ(PathsOf(ReadSnapshot(table, LogVersion{version})->files), history[version]);
  }
  EXPECT_EQ(snapshot.files.size() + snapshot.tombstones.size(), 20);
  ExpectWholeTable();
  EXPECT_EQ(FindLogDamage(table), std::nullopt);
  EXPECT_THAT(RefusalOf([&] { ReadSnapshot(table, LogVersion{61}); }),
              IsRefusal("unknown_version", "61"));
}

TEST(ReplayTest, AFileIsItsDecodedPathAndItsDeletionVector) {
  DataFile thinned = FileAt("a%2Bb");
  thinned.deletion_vector = DeletionVector{"u", "abc", 1, 34, 2};
  Snapshot snapshot{.files = {FileAt("a%2Bb"), FileAt("c")}};
  Apply({.added = {thinned, FileAt("c")}, .removed = {FileAt("a+b")}}, snapshot);
  EXPECT_THAT(PathsOf(snapshot.files), ElementsAre("c", "a%2Bb"));
  EXPECT_TRUE(snapshot.files[1].deletion_vector);
}

TEST_F(LogTest, LargeCheckpointsComeLessOften) {
  EXPECT_FALSE(IsCheckpointDue(table, {9}));
  EXPECT_TRUE(IsCheckpointDue(table, {10}));
  WriteCheckpointHint(table, {10}, 20);
  EXPECT_TRUE(IsCheckpointDue(table, {20}));
  WriteCheckpointHint(table, {10}, 5'000);
  EXPECT_FALSE(IsCheckpointDue(table, {50}));
  EXPECT_TRUE(IsCheckpointDue(table, {60}));
  WriteCheckpointHint(table, {10}, INT64_MAX);
  EXPECT_TRUE(IsCheckpointDue(table, {1'010}));
}

TEST_F(LogTest, ALargeCheckpointKeepsItsOrder) {
  Land(Creation());
  Commit commit;
  for (int number = 3000; number > 0; --number)
    commit.added.push_back(FileAt(std::to_string(number)));
  Land(commit);
  WriteCheckpoint(table, snapshot);
  storage.Remove(CommitKey(table, {1}));
  ExpectWholeTable();
}

TEST_F(LogTest, AGoodHintSparesListing) {
  LandUpTo(12);
  ExpectWholeTable();
  EXPECT_EQ(storage.listings, 0);
}

TEST_F(LogTest, EveryBadHintGivesTheSameTable) {
  LandUpTo(12);
  for (const std::string_view hint :
       {"", "{", "[]", R"({"version":5})", R"({"version":7})", R"({"version":99})",
        R"({"version":-1})", R"({"version":9223372036854775807})", R"({"version":10,"parts":3})",
        R"({"version":10,"parts":99999999999})",
        R"({"version":10,"v2Checkpoint":{"path":"00000000000000000005.checkpoint.parquet"}})"}) {
    SCOPED_TRACE(hint);
    storage.Put(hint_key, hint);
    ExpectWholeTable();
  }
  storage.Remove(hint_key);
  ExpectWholeTable();
}

TEST_F(LogTest, ADamagedCheckpointGivesWayToAnOlderOneAndThenToTheCommits) {
  LandUpTo(12);
  for (const int64_t version : {10, 5}) {
    const std::string key = ClassicCheckpointKey(table, {version});
    std::string bytes = *storage.Read(key);
    bytes[bytes.find("app")] = 'x';
    storage.Put(key, version == 10 ? bytes : bytes.substr(0, 100));
    ExpectWholeTable();
    EXPECT_THAT(FindLogDamage(table), Optional(HasSubstr("10.checkpoint.parquet fails its")));
  }
  storage.Remove(CommitKey(table, {0}));
  EXPECT_THAT(Opening(), IsRefusal("damaged_table", "checkpoint.parquet"));
}

TEST_F(LogTest, ABitFlippedInAnyByteOfACommitOrCheckpointBreaksItsSeal) {
  LandUpTo(5);
  const auto sweep = [&](const std::string& key, Seal (*seal_of)(std::string_view)) {
    const std::string sound = *storage.Read(key);
    ASSERT_EQ(seal_of(sound), Seal::kIntact);
    for (size_t at = 0; at < sound.size(); ++at) {
      std::string flipped = sound;
      flipped[at] = static_cast<char>(static_cast<unsigned char>(sound[at]) ^ (1U << at % 8));
      if (seal_of(flipped) == Seal::kBroken) continue;
      // A footer's length says where the seal is, so only reading shows that it is wrong.
      storage.Put(key, flipped);
      EXPECT_THAT(FindLogDamage(table), Optional(HasSubstr("cannot be read"))) << at;
    }
    storage.Put(key, sound);
  };
  sweep(CommitKey(table, {0}), SealOfCommit);
  sweep(ClassicCheckpointKey(table, {5}), SealOfCheckpoint);
}

TEST_F(LogTest, ACommitThatIsWrittenAgainHasOneSeal) {
  LandUpTo(1);
  const Commit commit = *ReadCommit(table, {1});
  ASSERT_EQ(WriteCommit(table, {2}, commit), CommitOutcome::kLanded);
  EXPECT_EQ(storage.Read(CommitKey(table, {2})), storage.Read(CommitKey(table, {1})));
}

TEST_F(LogTest, ACheckpointThatLostAFileIsFound) {
  LandUpTo(6);
  snapshot.files.pop_back();
  WriteCheckpoint(table, snapshot);
  EXPECT_THAT(FindLogDamage(table), Optional(HasSubstr("about the table's files")));
}

TEST_F(LogTest, AMissingCommitIsNotTheEndOfTheLog) {
  LandUpTo(14);
  storage.Remove(CommitKey(table, {12}));
  storage.Remove(CommitKey(table, {13}));
  EXPECT_THAT(Opening(), IsRefusal("damaged_table", "12.json is missing"));
  EXPECT_THAT(RefusalOf([&] { ReadCommit(table, {12}); }), IsRefusal("damaged_table", "12.json"));
  EXPECT_EQ(ReadSnapshot(table, LogVersion{11})->files.size(), 11);
}

TEST_F(LogTest, AGapBehindTheCheckpointIsFoundOnlyByLookingForDamage) {
  LandUpTo(12);
  storage.Remove(CommitKey(table, {3}));
  ExpectWholeTable();
  EXPECT_THAT(FindLogDamage(table), Optional(HasSubstr("03.json is missing")));
}

TEST_F(LogTest, ACleanedLogStartsAtItsOldestCheckpoint) {
  LandUpTo(12);
  EXPECT_EQ(OldestVersion(table), LogVersion{0});
  for (int64_t version = 0; version <= 5; ++version) storage.Remove(CommitKey(table, {version}));
  EXPECT_EQ(OldestVersion(table), LogVersion{5});
  EXPECT_FALSE(ReadCommit(table, {5}));
  EXPECT_EQ(ReadSnapshot(table, LogVersion{5})->files.size(), 5);
  EXPECT_EQ(LogFileTimes(table).begin()->first, LogVersion{5});
  EXPECT_THAT(FindLogDamage(table), Optional(HasSubstr("00.json is missing")));

  snapshot.metadata.configuration.clear();
  WriteCheckpoint(table, snapshot);
  for (const int64_t version : {5, 10}) storage.Remove(ClassicCheckpointKey(table, {version}));
  EXPECT_EQ(FindLogDamage(table), std::nullopt);
}

TEST_F(LogTest, AnUnreadableCommitIsRefusedByNameAndStrangersAreIgnored) {
  LandUpTo(1);
  storage.Put(table.folder + "/_delta_log/.00000000000000000002.json.draft", "{\"add\":");
  storage.Put(
      table.folder + "/_delta_log/00000000000000000009.checkpoint.0000000001.0000000002.parquet",
      "");
  ExpectWholeTable();
  for (const std::string& text :
       {std::string(), std::string(9, '\0'), std::string(R"({"add":{"path":"a")"),
        std::string("[]"), std::string(R"({"add":{"path":""}})"), std::string(R"({"remove":1})")}) {
    storage.Put(CommitKey(table, {2}), text);
    EXPECT_THAT(Opening(), IsRefusal("damaged_table", "02.json")) << text;
  }
  storage.Put(CommitKey(table, {2}), "{\"future\":{}}\r\n{\"add\":{\"path\":\"x\",\"new\":1}}");
  EXPECT_THAT(PathsOf(ReadSnapshot(table)->files), ElementsAre("f1", "x"));
}

TEST_F(LogTest, AnUnknownReaderFeatureIsRefusedByName) {
  LandUpTo(1);
  const Commit upgrade =
      Stamped({.protocol = Protocol{3, 7, {"deletionVectors", "warp"}, {}}}, "u");
  ASSERT_EQ(WriteCommit(table, {2}, upgrade), CommitOutcome::kLanded);
  EXPECT_THAT(Opening(), IsRefusal("unsupported_feature", "uses warp."));
  EXPECT_THAT(RefusalOf([&] { Apply(upgrade, snapshot); }),
              IsRefusal("unsupported_feature", "warp"));
  EXPECT_EQ(ReadSnapshot(table, LogVersion{1})->files.size(), 1);
}

TEST_F(LogTest, RulesThatCannotBeKeptStopAWriter) {
  Land(Creation());
  const auto refusal = [&](bool removes_rows, const std::function<void(Snapshot&)>& change) {
    Snapshot changed = snapshot;
    change(changed);
    return RefusalOf([&] { CheckWritable(changed, removes_rows); });
  };
  const auto setting = [](const char* key, const char* value) {
    return [=](Snapshot& s) {
      s.protocol.reader_version = 2;
      s.metadata.configuration[key] = value;
    };
  };
  EXPECT_EQ(refusal(false, setting("delta.appendOnly", "true")), "nothing was refused");
  EXPECT_THAT(refusal(true, setting("delta.appendOnly", "true")), HasSubstr("appendOnly"));
  EXPECT_THAT(refusal(false, setting("delta.constraints.c", "id > 0")), HasSubstr("constraints.c"));
  EXPECT_THAT(refusal(false, setting("delta.columnMapping.mode", "name")), HasSubstr("Mapping"));
  EXPECT_THAT(refusal(false, [](Snapshot& s) { s.metadata.partition_columns = {"id"}; }),
              HasSubstr("partitions"));
  EXPECT_THAT(refusal(false, [](Snapshot& s) { s.protocol = {1, 7, {}, {"rowTracking"}}; }),
              HasSubstr("rowTracking"));
  EXPECT_THAT(refusal(false,
                      [](Snapshot& s) {
                        s.metadata.schema = R"({"fields":[{"metadata":{"delta.invariants":"x"}}]})";
                      }),
              HasSubstr("invariants"));
}

TEST_F(LogTest, AnUnclearOutcomeIsSettledByTheTransactionId) {
  using enum Fault;
  using enum CommitOutcome;
  struct Case {
    std::deque<Fault> faults;
    int failing_reads;
    bool has_rival;
    CommitOutcome outcome;
  };
  const std::vector<Case> cases = {
      {{}, 0, true, kLost},
      {{kDropAnswer}, 0, false, kLanded},
      {{kDropAnswer}, 0, true, kLost},
      {{kDropAnswer}, 2, false, kLanded},
      {{kDropRequest, kThrow, kDropRequest}, 0, false, kLanded},
      {{kMeetOwnRetry}, 0, false, kLanded},
      {{kDropAnswer}, 99, false, kUnknown},
      {std::deque(99, kDropRequest), 0, false, kUnknown},
  };
  for (int64_t at = 0; at < std::ssize(cases); ++at) {
    const LogVersion version{at + 1};
    storage.faults = {};
    if (cases[at].has_rival) {
      ASSERT_EQ(WriteCommit(table, version, Stamped({}, "rival")), kLanded);
    }
    storage.faults = cases[at].faults;
    storage.failing_reads = cases[at].failing_reads;
    EXPECT_EQ(WriteCommit(table, version, Stamped({}, "ours")), cases[at].outcome) << at;
    storage.failing_reads = 0;
    if (cases[at].outcome == kUnknown) continue;
    EXPECT_EQ(ReadCommit(table, version)->info["txnId"], cases[at].has_rival ? "rival" : "ours");
  }
  storage.faults = {kThrow};
  EXPECT_THROW(std::ignore = WriteCommit(table, {20}, Stamped({}, "ours")), Error);
  EXPECT_FALSE(ReadCommit(table, {20}));
}

}  // namespace
}  // namespace varve::delta
