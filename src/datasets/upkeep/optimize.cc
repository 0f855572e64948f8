#include "datasets/upkeep/optimize.h"

#include "datasets/rows/reshape.h"
#include "datasets/write/stage.h"
#include "datasets/write/transaction.h"

namespace varve::datasets {
namespace {

// A full file compresses to about a quarter or a half of its size in memory.
constexpr int64_t kSmallFileBytes = kFileBytes / 8;

std::optional<Optimized> Attempt(const Session& session, const std::string& name) {
  Transaction transaction(session, OpenStructured(session.workspace, name));
  const Dataset& dataset = transaction.dataset();
  RowFiles small;
  RowFiles files;
  for (RowFile& file : dataset.Files()) {
    (file.file.size < kSmallFileBytes ? small : files).push_back(std::move(file));
  }
  const auto before = std::ssize(dataset.snapshot.files);
  Optimized optimized{name, dataset.standing().version, before, before};
  if (small.size() < 2) return optimized;

  // The rules are left out: compaction keeps even rows with which another engine broke them.
  const Columns columns = dataset.layout.Stored();
  const RowFiles compacted =
      Copy(ReshapedRows(small, columns, columns, {}), dataset.layout, transaction.drafts());
  if (compacted.size() >= small.size()) return optimized;
  files.insert(files.end(), compacted.begin(), compacted.end());
  optimized.files_after = std::ssize(files);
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
