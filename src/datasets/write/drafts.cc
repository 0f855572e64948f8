#include "datasets/write/drafts.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "delta/batch_size.h"
#include "delta/data_file_copy.h"
#include "delta/deletion_vector.h"
#include "storage/folder_storage.h"

namespace varve::datasets {
namespace {

std::vector<size_t> MatchedBy(const Columns& columns, const Structure& structure) {
  std::vector<std::string> names = structure.key;
  for (const RowCheck& check : structure.checks) {
    if (check.kind != CheckKind::kUnique) continue;
    names.insert(names.end(), check.columns.begin(), check.columns.end());
  }
  return PositionsOf(columns, names);
}

}  // namespace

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

std::string Drafts::NewName() {
  const std::lock_guard lock(mutex_);
  return *names_.insert(fmt::format("part-{}.parquet", NewUuid(workspace_.random))).first;
}

RowFile Drafts::Write(const Columns& columns, const Structure& structure,
                      std::span<const Batch> batches) {
  RowFile written{table_, delta::WriteDataFile(table_, NewName(), columns, batches,
                                               MatchedBy(columns, structure), workspace_.clock())};
  for (const Batch& batch : batches) written.rows += batch->num_rows();
  return written;
}

RowFile Drafts::WriteWithout(const Columns& columns, const Structure& structure,
                             const RowFile& source, std::span<const uint32_t> unwanted) {
  const std::string name = NewName();
  const std::vector<size_t> matched_by = MatchedBy(columns, structure);
  std::optional<delta::DataFile> file = delta::CopyDataFileWithout(
      table_, name, columns, source.table, source.file, unwanted, matched_by, workspace_.clock());
  if (!file) {
    std::vector<Batch> kept;
    ScanFile({&source, 1}, 0, columns, [&](const Batch& batch, Place first) {
      std::ranges::move(delta::RowsBut(batch, first.row, unwanted), std::back_inserter(kept));
    });
    file = delta::WriteDataFile(table_, name, columns, kept, matched_by, workspace_.clock());
  }
  return {table_, *std::move(file), source.rows - std::ssize(unwanted)};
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
