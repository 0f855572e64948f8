#include "datasets/write/drafts.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "delta/data_file.h"
#include "delta/deletion_vector.h"
#include "storage/folder_storage.h"

namespace varve::datasets {

Drafts::Drafts(Workspace& workspace, delta::Table table)
    : workspace_(workspace), table_(std::move(table)) {}

Drafts::Drafts(Workspace& workspace)
    : workspace_(workspace),
      scratch_(std::make_unique<ScratchFolder>()),
      scratch_storage_(std::make_unique<storage::FolderStorage>(scratch_->path())),
      table_{scratch_storage_.get(), "drafts"} {}

Drafts::~Drafts() {
  for (const std::string& name : names_) {
    try {
      table_.storage->Remove(delta::StorageKey(table_, {.path = name}));
    } catch (const std::exception&) {
      continue;  // A stray file does no harm, and `vacuum` removes it.
    }
  }
}

RowFile Drafts::Write(const Columns& columns, const Structure& structure,
                      std::span<const Batch> batches) {
  std::vector<std::string> matched_by = structure.key;
  for (const RowCheck& check : structure.checks) {
    if (check.kind != CheckKind::kUnique) continue;
    matched_by.insert(matched_by.end(), check.columns.begin(), check.columns.end());
  }
  const std::string name = fmt::format("part-{}.parquet", NewUuid(workspace_.random));
  {
    const std::lock_guard lock(mutex_);
    names_.insert(name);
  }
  RowFile written{
      table_, delta::WriteDataFile(table_, name, columns, batches, PositionsOf(columns, matched_by),
                                   workspace_.clock())};
  for (const Batch& batch : batches) written.rows += batch->num_rows();
  return written;
}

void Drafts::WriteVectors(std::span<delta::DataFile> added) {
  vectors_name_.clear();
  if (std::ranges::none_of(added, delta::HasInlineVector)) return;
  const std::string uuid = NewUuid(workspace_.random);
  vectors_name_ = delta::VectorFileName(uuid);
  names_.insert(vectors_name_);
  delta::StoreVectors(table_, uuid, added);
}

void Drafts::Keep(std::span<const delta::DataFile> files) {
  for (const delta::DataFile& file : files) names_.erase(file.path);
  names_.erase(vectors_name_);
}

}  // namespace varve::datasets
