#include "datasets/adopt.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <numeric>

#include "base/text.h"
#include "datasets/begin.h"
#include "datasets/history/changes.h"
#include "datasets/rows/reshape.h"
#include "datasets/write/stage.h"
#include "datasets/write/transaction.h"
#include "delta/data_file.h"
#include "delta/log.h"
#include "delta/schema.h"
#include "formats/flatten.h"
#include "storage/folder_storage.h"

namespace varve::datasets {
namespace {

Structure StructureOf(const delta::Metadata& metadata) {
  Structure structure{.columns = formats::FlatColumns(*delta::LogicalSchema(metadata))};
  UniqueNames names;
  names.Claim(kExtraColumn);
  for (Column& column : structure.columns) {
    const std::string header = column.name;
    const std::string name = ColumnNameFor(header);
    column = {.name = names.Claim(name.empty() ? "column_" : name), .type = column.type};
    if (column.name != header) column.header = column.alias = header;
  }
  return Validated(std::move(structure));
}

formats::BlockStream FlatRows(delta::BatchStream batches, const Columns& columns) {
  return [batches = std::move(batches), &columns,
          line = int64_t{1}] mutable -> Task<formats::Block> {
    const Batch batch = batches();
    if (!batch) return nullptr;
    return [batch, &columns, first_line = std::exchange(line, line + batch->num_rows())] {
      formats::Block block{.lines = std::vector<int64_t>(batch->num_rows())};
      std::iota(block.lines.begin(), block.lines.end(), first_line);
      block.batch = Assemble(columns, formats::Flatten(*batch), batch->num_rows(), block.faults);
      return block;
    };
  };
}

class Adopter {
 public:
  Adopter(Transaction& transaction, delta::Table source, std::string source_name)
      : transaction_(transaction),
        source_(std::move(source)),
        source_name_(std::move(source_name)) {}

  // Gives the commits that were passed over.
  std::vector<std::string> CopyHistory(LogVersion newest) {
    std::vector<std::string> lost;
    delta::Snapshot snapshot = *delta::ReadSnapshot(source_, delta::OldestVersion(source_));
    delta::Commit commit = delta::ReadCommit(source_, snapshot.version).value_or(delta::Commit{});
    bool rows_changed = !snapshot.files.empty();
    while (true) {
      const bool is_newest = snapshot.version == newest;
      const bool matters = rows_changed || !ReadAlike(snapshot.metadata);
      if (matters && (is_newest || HasAllFiles(snapshot))) {
        Copy(snapshot, commit, std::exchange(rows_changed, false));
      } else if (matters) {
        lost.push_back(std::to_string(snapshot.version.value));
      }
      if (is_newest) return lost;
      commit = NextCommit(snapshot);
      rows_changed |= ChangesRows(commit);
    }
  }

 private:
  Workspace& workspace() const { return transaction_.session().workspace; }

  // Where the log has only a checkpoint for the next version, that stands for the commit.
  delta::Commit NextCommit(delta::Snapshot& snapshot) const {
    if (std::optional<delta::Commit> commit = delta::ReadCommit(source_, snapshot.version.Next())) {
      delta::Apply(*commit, snapshot);
      return std::move(*commit);
    }
    delta::Commit whole{.removed = snapshot.files};
    snapshot = *delta::ReadSnapshot(source_, snapshot.version.Next());
    whole.added = snapshot.files;
    return whole;
  }

  bool ReadAlike(const delta::Metadata& metadata) const {
    return metadata.schema == copied_under_.schema &&
           metadata.partition_columns == copied_under_.partition_columns;
  }

  bool HasAllFiles(const delta::Snapshot& snapshot) const {
    return std::ranges::all_of(snapshot.files, [&](const delta::DataFile& file) {
      return (ReadAlike(snapshot.metadata) && copies_.contains(file.Identity())) ||
             source_.storage->Exists(delta::StorageKey(source_, file));
    });
  }

  RowFiles CopyFile(const delta::Snapshot& snapshot, const delta::DataFile& file,
                    const Layout& layout) {
    const Columns& columns = layout.structure.columns;
    Rejections rejections(columns, {file.path});
    Staged staged = Stage(FlatRows(delta::ReadForeignDataFile(source_, snapshot, file), columns),
                          {layout.structure, columns, transaction_.drafts(), rejections});
    if (rejections.rows() == 0) return std::move(staged.files);
    throw rejections.Refuse(
        "bad_rows",
        fmt::format("{} was not adopted: {} in {} would lose something.", source_name_,
                    Counted(rejections.rows(), "row"), file.path),
        "Correct those values in the original, and load its newest rows instead.");
  }

  void Copy(const delta::Snapshot& snapshot, const delta::Commit& commit, bool makes_version) {
    const Dataset& dataset = transaction_.dataset();
    Layout layout = dataset.layout;
    if (!ReadAlike(snapshot.metadata)) {
      layout = Restructured(layout, StructureOf(snapshot.metadata));
      copied_under_ = snapshot.metadata;
      copies_.clear();
    }
    RowFiles files;
    for (const delta::DataFile& file : snapshot.files) {
      const auto [copy, is_new] = copies_.try_emplace(file.Identity());
      if (is_new) copy->second = CopyFile(snapshot, file, layout);
      files.insert(files.end(), copy->second.begin(), copy->second.end());
    }
    CommitRecord record = transaction_.NextRecord(Action::kAdopt);
    record.author = ForeignAuthor(commit);
    record.committed_at = std::max(ForeignTime(source_, snapshot.version, commit),
                                   Instant{dataset.record.committed_at.micros + 1});
    if (makes_version) {
      AddForeignVersion(workspace(), dataset, layout, files, record).files = {
          {.name = fmt::format("{} at commit {}", source_name_, snapshot.version)}};
    }
    Invariant(transaction_.Commit(std::move(record), layout, files),
              "nobody else writes to a new table");
  }

  Transaction& transaction_;
  delta::Table source_;
  std::string source_name_;
  delta::Metadata copied_under_;
  std::map<std::string, RowFiles> copies_;  // By the original's identity.
};

}  // namespace

Adopted Adopt(const Session& session, const AdoptRequest& request) {
  storage::FolderStorage folder(request.table);
  const delta::Table source{&folder, ""};
  const auto newest =
      std::filesystem::is_directory(request.table) ? delta::ReadSnapshot(source) : std::nullopt;
  if (!newest) {
    throw Refusal("not_a_table",
                  fmt::format("{} is not a Delta table: it has no log.", request.table),
                  "Name the folder that holds _delta_log. For other files, use `varve load`.");
  }
  return UntilLanded(session.workspace, [&]() -> std::optional<Adopted> {
    Transaction transaction(session, BeginUnlessTaken(session, request.name, request.collection));
    transaction.DeferActivation();
    const std::vector<std::string> lost =
        Adopter(transaction, source, request.table).CopyHistory(newest->version);
    if (!transaction.Activate()) return std::nullopt;
    const Dataset& dataset = transaction.dataset();
    Adopted adopted{dataset.name(), ReadingOf(dataset.standing(), session.workspace.clock()),
                    dataset.standing().rows};
    if (!lost.empty()) {
      adopted.notes.push_back(fmt::format(
          "The original no longer has the files of these commits, so they are not in history: {}.",
          ListSome(lost)));
    }
    for (const Column& column : dataset.structure().columns) {
      if (column.header.empty()) continue;
      adopted.notes.push_back(fmt::format("\"{}\" is called {}.", column.header, column.name));
    }
    return adopted;
  });
}

}  // namespace varve::datasets
