#include "datasets/rows/groups.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "datasets/rows/fingerprint.h"

namespace varve::datasets {
namespace {

struct Entry {
  uint64_t key;
  uint64_t number;

  uint64_t Hash() const { return key; }
  auto operator<=>(const Entry&) const = default;
};

TEST(Groups, FindsTheSameGroupsInMemoryAndSpilled) {
  for (const size_t budget : {limits::kKiB, 64 * limits::kMiB}) {
    std::mt19937_64 random(7);  // NOLINT(bugprone-random-generator-seed): it must repeat.
    Groups<Entry> groups(budget);
    std::map<uint64_t, std::vector<uint64_t>> expected;
    for (uint64_t number = 0; number < 10'000;) {
      std::vector<Entry> entries(100);
      for (Entry& entry : entries) {
        entry = {random() % 12'000, number++};
        expected[entry.key].push_back(entry.number);
      }
      groups.Add(entries);
    }
    std::erase_if(expected, [](const auto& group) { return group.second.size() < 2; });
    std::map<uint64_t, std::vector<uint64_t>> found;
    groups.ForEachShared([&](std::span<const Entry> group) {
      for (const Entry& entry : group) found[entry.key].push_back(entry.number);
    });
    EXPECT_EQ(found, expected);
  }
}

TEST(RowEncoder, TellsApartRowsWhoseCellsRunTogether) {
  const Columns columns = {{.name = "a"}, {.name = "b"}};
  const std::vector<std::string> a = {"ab", "a", "ab"};
  const std::vector<std::string> b = {"", "b", ""};
  RowEncoder encoder(MakeBatch(columns, {TextArray(a), TextArray(b)}, 3), columns, AllPositions(2),
                     RowEncoder::kContent);
  RowEncoder with_nulls(MakeBatch(columns, {TextArray(a), NullArray(Type::kText, 3)}, 3), columns,
                        AllPositions(2), RowEncoder::kContent);
  EXPECT_EQ(encoder.FingerprintOf(0, 1), encoder.FingerprintOf(2, 1));
  EXPECT_NE(encoder.FingerprintOf(0, 1), encoder.FingerprintOf(1, 1));
  EXPECT_NE(encoder.FingerprintOf(0, 1), with_nulls.FingerprintOf(0, 1));
}

}  // namespace
}  // namespace varve::datasets
