#include "catalog/catalog.h"

#include <gtest/gtest.h>

#include "base/file.h"
#include "catalog/commits.h"
#include "catalog/dependencies.h"
#include "catalog/names.h"
#include "catalog/proposals.h"

namespace varve::catalog {
namespace {

class CatalogTest : public testing::Test {
 public:
  Entry Begin(const std::string& id, std::string_view name) {
    const Entry entry{.id = id, .name = DatasetName::Parse(name)};
    AddEntry(catalog, entry);
    return entry;
  }

  Entry Live(const std::string& name) {
    EXPECT_TRUE(Activate(catalog, Begin(name, name)));
    return RequireLive(catalog, name);
  }

  ScratchFolder scratch;
  std::filesystem::path file = scratch.path() / "workspace/catalog.db";
  Catalog catalog{SqliteFile(file)};
};

TEST_F(CatalogTest, IsMadeByTheFirstWrite) {
  EXPECT_TRUE(ListEntries(catalog, State::kLive).empty());
  EXPECT_FALSE(std::filesystem::exists(file.parent_path()));
  Live("orders");
  Catalog reopened(SqliteFile(file));
  EXPECT_EQ(RequireLive(reopened, "orders").id, "orders");
}

TEST_F(CatalogTest, GivesANameToTheFirstToActivate) {
  const Entry slow = Begin("1", "orders");
  const Entry quick = Begin("2", "orders");
  EXPECT_FALSE(FindByName(catalog, "orders"));
  EXPECT_TRUE(Activate(catalog, quick));
  EXPECT_FALSE(Activate(catalog, slow));
  EXPECT_EQ(RequireLive(catalog, "orders").id, "2");
}

TEST_F(CatalogTest, RefusesANewerRelease) {
  Live("orders");
  catalog.Run("INSERT INTO migrations VALUES (1000)");
  try {
    const Catalog reopened(SqliteFile(file));
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_EQ(error.code, "newer_workspace");
  }
}

TEST_F(CatalogTest, RecordsNoNeedUnlessAllAreLive) {
  Live("orders");
  Live("products");
  ASSERT_TRUE(MoveEntry(catalog, Live("customers"), State::kTrashed, Instant{1}));
  const std::vector<Need> needs = {{"products", "sku"}, {"customers", "id"}};
  EXPECT_THROW(AddNeeds(catalog, "orders", needs), Error);
  EXPECT_TRUE(DependentsOf(catalog, "products").empty());
  AddNeeds(catalog, "orders", std::span(needs).first(1));
  EXPECT_EQ(DependentsOf(catalog, "products").at(0).columns, std::vector<std::string>{"sku"});
}

TEST_F(CatalogTest, CachesACommitOnceAndFindsIt) {
  Live("orders");
  const std::vector<Mark> marks = {{"key", "k"}};
  CacheCommit(catalog, "orders", {{0}, Version{1}, {100}, "first"}, marks);
  CacheCommit(catalog, "orders", {{0}, Version{1}, {100}, "again"}, marks);
  CacheCommit(catalog, "orders", {{1}, std::nullopt, {200}, "second"}, {});
  EXPECT_EQ(NewestCommit(catalog, "orders")->record, "second");
  EXPECT_EQ(NewestMarked(catalog, "orders", marks[0])->record, "first");
  EXPECT_EQ(CommitAt(catalog, "orders", {199})->record, "first");
  EXPECT_FALSE(CommitAt(catalog, "orders", {99}));
  EXPECT_EQ(VersionCommits(catalog, "orders", {1}, {9}).size(), 1);
}

TEST_F(CatalogTest, LetsOneProposalWait) {
  Live("orders");
  StoredProposal first{.subject_id = "orders"};
  StoredProposal second = first;
  EXPECT_TRUE(AddProposal(catalog, first));
  EXPECT_FALSE(AddProposal(catalog, second));
  first.state = ProposalState::kRejected;
  EXPECT_TRUE(DecideProposal(catalog, first));
  EXPECT_FALSE(DecideProposal(catalog, first));
  EXPECT_TRUE(AddProposal(catalog, second));
  EXPECT_EQ(second.number, 2);
}

}  // namespace
}  // namespace varve::catalog
