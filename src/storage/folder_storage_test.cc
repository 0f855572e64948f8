#include "storage/folder_storage.h"

#include <gtest/gtest.h>

#include <atomic>

#include "base/file.h"
#include "base/pipeline.h"

namespace varve::storage {
namespace {

TEST(FolderStorage, MakesNothingByReading) {
  const ScratchFolder scratch;
  FolderStorage storage(scratch.path() / "new");
  EXPECT_EQ(storage.Read("a/b"), std::nullopt);
  EXPECT_EQ(storage.Open("a/b"), nullptr);
  EXPECT_TRUE(storage.List("a").empty());
  storage.Remove("a/b");
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

TEST(FolderStorage, LetsExactlyOneRacerCreateAKey) {
  const ScratchFolder scratch;
  FolderStorage storage(scratch.path());
  std::atomic<int> winners = 0;
  std::atomic<size_t> winner = 0;
  ForEachInParallel(16, [&](size_t racer) {
    if (storage.PutIfAbsent("log/0", std::to_string(racer)) != PutOutcome::kCreated) return;
    ++winners;
    winner = racer;
  });
  EXPECT_EQ(winners, 1);
  EXPECT_EQ(storage.Read("log/0"), std::to_string(winner));
  EXPECT_EQ(storage.List("log").size(), 1);  // No loser left its draft.
}

TEST(FolderStorage, ListsOnlyObjectsDirectlyInAFolder) {
  const ScratchFolder scratch;
  FolderStorage storage(scratch.path());
  for (const char* key : {"t/b", "t/a", "t/deeper/c"}) storage.Put(key, "12345");
  const std::vector<Object> objects = storage.List("t");
  ASSERT_EQ(objects.size(), 2);
  EXPECT_EQ(objects[0].name, "a");
  EXPECT_EQ(objects[1].size, 5);
}

}  // namespace
}  // namespace varve::storage
