#include "datasets/upkeep/optimize.h"

#include "base/pipeline.h"
#include "datasets/rows/reshape.h"
#include "datasets/write/stage.h"
#include "datasets/write/transaction.h"

namespace varve::datasets {
namespace {

// A full file compresses to about a quarter or a half of its size in memory.
constexpr int64_t kSmallFileBytes = kFileBytes / 8;

// Writes each file that has a deletion vector again without its deleted rows. Each stays a file of
// its own, so that its statistics rule out as much as they did. False if there was none.
bool FoldVectors(RowFiles& files, const Layout& layout, Drafts& drafts) {
  std::erase_if(files,
                [](const RowFile& file) { return file.file.deletion_vector && file.rows == 0; });
  std::vector<size_t> thinned;
  for (size_t at = 0; at < files.size(); ++at) {
    if (files[at].file.deletion_vector) thinned.push_back(at);
  }
  const Columns columns = layout.Stored();
  ForEachInParallel(thinned.size(), [&](size_t i) {
    std::vector<Batch> live;
    ScanFile(files, thinned[i], columns, [&](const Batch& batch, Place) { live.push_back(batch); });
    files[thinned[i]] = drafts.Write(columns, layout.structure, live);
  });
  return !thinned.empty();
}

// Gives the same files if they would not become fewer.
RowFiles Joined(const RowFiles& small, const Layout& layout, Drafts& drafts) {
  if (small.size() < 2) return small;
  // The rules are left out: compaction keeps even rows with which another engine broke them.
  const Columns columns = layout.Stored();
  const RowFiles joined = Copy(ReshapedRows(small, columns, columns, {}), layout, drafts);
  return joined.size() < small.size() ? joined : small;
}

std::optional<Optimized> Attempt(const Session& session, const std::string& name) {
  Transaction transaction(session, OpenStructured(session.workspace, name));
  const Dataset& dataset = transaction.dataset();
  RowFiles small;
  RowFiles files;
  for (RowFile& file : dataset.Files()) {
    (file.file.size < kSmallFileBytes ? small : files).push_back(std::move(file));
  }
  const RowFiles joined = Joined(small, dataset.layout, transaction.drafts());
  files.insert(files.end(), joined.begin(), joined.end());
  const bool folded = FoldVectors(files, dataset.layout, transaction.drafts());
  Optimized optimized{name, dataset.standing().version, std::ssize(dataset.snapshot.files),
                      std::ssize(files)};
  if (!folded && optimized.files_after == optimized.files_before) return optimized;
  const bool landed =
      transaction.Commit(transaction.NextRecord(Action::kOptimize), dataset.layout, files);
  return landed ? std::optional(optimized) : std::nullopt;
}

}  // namespace

size_t CountSmallFiles(const Dataset& dataset) {
  return std::ranges::count_if(dataset.snapshot.files, [](const delta::DataFile& file) {
    return file.size < kSmallFileBytes;
  });
}

Optimized Optimize(const Session& session, const std::string& name) {
  return UntilLanded(session.workspace, [&] { return Attempt(session, name); });
}

}  // namespace varve::datasets
