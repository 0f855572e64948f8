#include "datasets/upkeep/optimize.h"

#include <arrow/type.h>

#include <numeric>
#include <set>

#include "base/pipeline.h"
#include "base/text.h"
#include "datasets/rows/reshape.h"
#include "datasets/write/stage.h"
#include "datasets/write/transaction.h"
#include "delta/data_file.h"
#include "delta/parquet_reader.h"

namespace varve::datasets {
namespace {

// A full file compresses to about a quarter or a half of its size in memory.
constexpr int64_t kSmallFileBytes = kFileBytes / 8;
constexpr int64_t kTinyFileBytes = 64 << 10;

// Writes again, without them, each file that holds deleted rows or a dropped column. Each stays a
// file of its own, so that its statistics rule out as much as they did.
void ShedHidden(RowFiles& files, const Layout& layout, Drafts& drafts) {
  std::erase_if(files,
                [](const RowFile& file) { return file.file.deletion_vector && file.rows == 0; });
  std::vector<size_t> thinned;
  for (size_t at = 0; at < files.size(); ++at) {
    if (files[at].file.deletion_vector || HoldsDroppedColumn(layout, files[at]))
      thinned.push_back(at);
  }
  const Columns columns = layout.Stored();
  ForEachInParallel(thinned.size(), [&](size_t i) {
    std::vector<Batch> live;
    ScanFile(files, thinned[i], columns, [&](const Batch& batch, Place) { live.push_back(batch); });
    files[thinned[i]] = drafts.Write(columns, layout.structure, live);
  });
}

// Gives the same files if they would not become fewer.
RowFiles Joined(const RowFiles& small, const Layout& layout, Drafts& drafts) {
  if (small.size() < 2) return small;
  // The rules are left out: compaction keeps even rows with which another engine broke them.
  const Columns columns = layout.Stored();
  const RowFiles joined = Copy(ReshapedRows(small, columns, columns, {}), layout, drafts);
  return joined.size() < small.size() ? joined : small;
}

// A file that dwarfs all smaller ones waits until they have grown, or a dataset that takes many
// small loads would write the same rows again and again.
RowFiles WorthJoining(const RowFiles& files) {
  std::vector<int64_t> sizes;
  for (const RowFile& file : files) {
    if (file.file.size < kSmallFileBytes) sizes.push_back(file.file.size);
  }
  std::ranges::sort(sizes);
  int64_t total = std::reduce(sizes.begin(), sizes.end());
  while (!sizes.empty() && sizes.back() > kTinyFileBytes && sizes.back() > total - sizes.back()) {
    total -= sizes.back();
    sizes.pop_back();
  }
  RowFiles small;
  std::ranges::copy_if(files, std::back_inserter(small), [&](const RowFile& file) {
    return !sizes.empty() && file.file.size <= sizes.back();
  });
  return small;
}

std::set<std::string> IdentitiesOf(const RowFiles& files) {
  std::set<std::string> identities;
  for (const RowFile& file : files) identities.insert(file.file.Identity());
  return identities;
}

RowFiles Except(RowFiles files, const RowFiles& others) {
  const std::set<std::string> unwanted = IdentitiesOf(others);
  std::erase_if(files,
                [&](const RowFile& file) { return unwanted.contains(file.file.Identity()); });
  return files;
}

std::optional<Optimized> Attempt(const Session& session, const std::string& name) {
  Transaction transaction(session, OpenStructured(session.workspace, name));
  const Dataset& dataset = transaction.dataset();
  const RowFiles before = dataset.Files();
  const RowFiles small = WorthJoining(before);
  RowFiles after = Except(before, small);
  const RowFiles joined = Joined(small, dataset.layout, transaction.drafts());
  after.insert(after.end(), joined.begin(), joined.end());
  ShedHidden(after, dataset.layout, transaction.drafts());
  const RowFiles gone = Except(before, after);
  const RowFiles made = Except(after, before);

  // The work stands as long as other writers have left its files alone.
  for (int lost_races = 1;; ++lost_races) {
    RowFiles files = Except(dataset.Files(), gone);
    if (files.size() + gone.size() != dataset.snapshot.files.size()) return std::nullopt;
    files.insert(files.end(), made.begin(), made.end());
    Optimized optimized{name, dataset.standing().version, std::ssize(dataset.snapshot.files),
                        std::ssize(files)};
    if (gone.empty() ||
        transaction.Commit(transaction.NextRecord(Action::kOptimize), dataset.layout, files)) {
      return optimized;
    }
    BackOff(session.workspace, lost_races);
    if (!transaction.Rebase()) return std::nullopt;
  }
}

}  // namespace

bool HoldsDroppedColumn(const Layout& layout, const RowFile& file) {
  if (layout.dropped.empty()) return false;
  const Columns stored = layout.Stored();
  const delta::ParquetReader reader(file.table, delta::StorageKey(file.table, file.file));
  return std::ranges::any_of(reader.fields(), [&](const auto& field) {
    return Named(stored, field->name()) == nullptr &&
           std::ranges::contains(layout.dropped, Lower(field->name()));
  });
}

size_t CountSmallFiles(const Dataset& dataset) {
  return std::ranges::count_if(dataset.snapshot.files, [](const delta::DataFile& file) {
    return file.size < kSmallFileBytes;
  });
}

Optimized Optimize(const Session& session, const std::string& name) {
  return UntilLanded(session.workspace, [&] { return Attempt(session, name); });
}

}  // namespace varve::datasets
