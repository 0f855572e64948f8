#include "lake/copies.h"

#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/util/byte_size.h>
#include <fmt/format.h>

#include "access/rights.h"
#include "base/binding.h"
#include "base/checksum.h"
#include "base/limits.h"
#include "base/text.h"
#include "datasets/upkeep/trash.h"
#include "delta/data_file.h"
#include "formats/convert.h"
#include "jobs/job.h"
#include "lake/origin.h"
#include "storage/folder_storage.h"

namespace varve::lake {
namespace {

namespace fs = std::filesystem;

// A copy is of at most this much of a set, so that a new file is not the cause of reading all.
constexpr int64_t kBytesPerCopy = 64 * limits::kMiB;
constexpr size_t kFilesPerCopy = 1'000;
constexpr int64_t kBytesPerPart = 64 * limits::kMiB;

constexpr uint64_t kBudgetBytes = 10'240 * limits::kMiB;
constexpr uint64_t kMostBytes = 10 * kBudgetBytes;
constexpr std::chrono::hours kKeptUnused{24};
constexpr std::chrono::hours kMayBeInUse{1};

Array PartitionArray(const Resource& file, const Column& column, int64_t rows) {
  const std::vector<Partition> partitions = PartitionsOf(file.folder);
  const auto partition = std::ranges::find(partitions, column.name, &Partition::column);
  if (partition == partitions.end()) throw SourceChanged(file.path + " has other fields");
  if (!partition->value) return NullArray(column.type, rows);
  const formats::Converted value =
      formats::Convert(TextArray({&*partition->value, 1}), Type::kText, column);
  if (!value.faults.empty()) {
    throw Refusal("bad_rows",
                  fmt::format("In the path {}, \"{}\" {}.", file.path, *partition->value,
                              value.faults.front().detail),
                  "Report that field as another type.");
  }
  return Check(arrow::MakeArrayFromScalar(*Check(value.values->GetScalar(0)), rows));
}

// A listing may have removed some, and the scan that would settle the set not have ended.
void CheckNoMemberHasGone(catalog::Catalog& catalog, const Resource& set) {
  const auto rows = catalog.Run(
      "SELECT 1 FROM resources WHERE source_id = $1 AND path = $2 AND members = (SELECT count(*) "
      "FROM resources WHERE source_id = $1 AND set_path = $2 AND is_member = 1)",
      {set.source_id, set.path});
  if (rows.empty()) throw SourceChanged("Members of " + set.path + " have gone");
}

// A refusal may quote a value, or the source's address.
Error AsAskerMaySee(Lens& lens, const Selection& selection, const std::string& source_id,
                    Error error) {
  if (error.blame == Blame::kMachine || error.code == "cancelled") return error;
  if (selection.restriction) {
    return Refusal(error.code, std::string(kFailureUnderPolicy),
                   "Someone who is under no policy can see why.");
  }
  const auto source = catalog::FindById(lens.catalog(), source_id);
  const bool has_address = error.code == "source_unreachable" || error.code == "source_refused" ||
                           error.code == "path_not_allowed";
  if (!has_address ||
      (source && HeldOn(lens.session().principal, *source).Has(access::Permission::kMaintain)))
    return error;
  return Refusal(error.code, "Its source cannot be read now.",
                 "Whoever maintains the source can see why.");
}

// Makes and finds the copies of one source.
class Copier {
 public:
  Copier(Lens& lens, const std::string& source_id, const Columns& columns)
      : lens_(lens),
        session_(lens.session()),
        origin_(session_, lens.SourceOf(source_id)),
        local_(session_.workspace.folder),
        table_{&local_, datasets::CopiesFolder(source_id)} {
    if (origin_.holds_files()) options_ = lens.SourceOf(source_id).options.ForReader();
    for (const Column& column : columns)
      columns_.push_back({.name = column.name, .type = column.type});
  }

  void AddPaths(std::span<Resource> pieces, std::vector<std::string>& paths) {
    if (origin_.holds_files()) origin_.Restamp(pieces);
    while (!pieces.empty()) {
      size_t count = 0;
      for (int64_t bytes = 0;
           count < std::min(pieces.size(), kFilesPerCopy) && bytes < kBytesPerCopy;)
        bytes += pieces[count++].bytes;
      for (const std::string& part : PartsOf(pieces.first(count))) paths.push_back(PathOf(part));
      pieces = pieces.subspan(count);
    }
  }

 private:
  std::string PathOf(const std::string& name) const {
    return table_.storage->Locate(table_.folder + "/" + name);
  }

  std::vector<std::string> PartsOf(std::span<const Resource> pieces) {
    if (!origin_.holds_files()) return Copy(pieces);
    std::string state = ToJson(columns_).Dump() + ToJson(options_).Dump();
    for (const Resource& file : pieces) state += file.path + '\0' + file.stamp + file.schema_id;
    const std::string list = Checksum(state).substr(5) + ".parts";
    if (const auto text = table_.storage->Read(table_.folder + "/" + list)) {
      std::vector<std::string> parts = Split(*text, '\n');
      std::erase(parts, "");
      const auto is_there = [&](const std::string& name) {
        return local_.Touch(table_.folder + "/" + name);
      };
      if (is_there(list) && std::ranges::all_of(parts, is_there)) return parts;
    }
    std::vector<std::string> parts = Copy(pieces);
    table_.storage->Put(table_.folder + "/" + list, Join(parts, "\n"));
    return parts;
  }

  std::vector<std::string> Copy(std::span<const Resource> pieces, bool thoroughly = false) {
    parts_.clear();
    batches_.clear();
    bytes_ = 0;
    try {
      for (const Resource& piece : pieces) Read(piece, thoroughly);
    } catch (const formats::Surprise&) {
      return Copy(pieces, true);
    }
    Flush();
    return parts_;
  }

  void Read(const Resource& piece, bool thoroughly) {
    const Schema& own = lens_.OwnSchemaOf(piece);
    Columns known = own.columns;
    for (Column& column : known) {
      const auto wanted = std::ranges::find(columns_, column.name, &Column::name);
      if (wanted == columns_.end()) throw SourceChanged(piece.path + " has other fields");
      column.type = wanted->type;
      column.guessed = column.always_blank = false;
    }
    formats::Reader reader({origin_.Fetch(piece)}, options_, known, own.habits);
    if (thoroughly) reader.StudyEverything();
    const formats::Findings& findings = reader.findings();
    const auto is_there = [](const formats::KnownColumn& it) { return it.missing_from.empty(); };
    if (!findings.unknown.empty() || !std::ranges::all_of(findings.known, is_there))
      throw SourceChanged(piece.path + " has other fields");
    ReadExactly(reader, known, piece.path, [&](const Batch& batch) {
      if (session_.watch.abandoned && session_.watch.abandoned()) throw jobs::Cancelled();
      std::vector<Array> arrays;
      arrays.reserve(columns_.size());
      for (const Column& column : columns_) {
        Array array = batch->GetColumnByName(column.name);
        arrays.push_back(array ? array : PartitionArray(piece, column, batch->num_rows()));
      }
      if (batch->num_rows() == 0) return true;
      batches_.push_back(MakeBatch(columns_, std::move(arrays), batch->num_rows()));
      bytes_ += arrow::util::TotalBufferSize(*batches_.back());
      if (bytes_ >= kBytesPerPart) Flush();
      return true;
    });
  }

  // A part is named by its content, so a table that is read again and again takes room once.
  void Flush() {
    if (batches_.empty()) return;
    MakeFolders(session_.workspace.folder);
    const uint64_t held = SweepCopies(session_.workspace.folder);
    if (held > std::min<uint64_t>(kMostBytes, fs::space(table_.storage->Locate("")).available)) {
      throw Refusal("too_large", "The copies that queries are reading have used up their room.",
                    "Try again in an hour, or name a smaller part of it through a virtual folder.");
    }
    const datasets::Workspace& workspace = session_.workspace;
    const std::string draft = NewUuid(workspace.random);
    delta::WriteDataFile(table_, draft, columns_, batches_, {}, workspace.clock());
    parts_.push_back(ChecksumOfFile(PathOf(draft)).substr(5) + ".parquet");
    fs::rename(PathOf(draft), PathOf(parts_.back()));
    batches_.clear();
    bytes_ = 0;
  }

  Lens& lens_;
  const Session& session_;
  Origin origin_;
  storage::FolderStorage local_;
  const delta::Table table_;
  formats::ReadOptions options_;
  Columns columns_;
  std::vector<std::string> parts_;
  std::vector<Batch> batches_;
  int64_t bytes_ = 0;
};

}  // namespace

std::vector<std::string> CopiesOf(Lens& lens, const Selection& selection) {
  std::vector<Resource> pieces = selection.pieces;
  if (selection.resource && selection.resource->IsSet()) {
    CheckNoMemberHasGone(lens.catalog(), *selection.resource);
    if (pieces.empty()) pieces = lens.PiecesOf(lens.FolderOf(selection.entry), *selection.resource);
  }
  std::vector<std::string> paths;
  for (auto first = pieces.begin(); first != pieces.end();) {
    const std::string source_id = first->source_id;
    const auto end = std::find_if(
        first, pieces.end(), [&](const Resource& piece) { return piece.source_id != source_id; });
    try {
      Copier(lens, source_id, selection.columns).AddPaths({first, end}, paths);
    } catch (const Error& error) {
      throw AsAskerMaySee(lens, selection, source_id, error);
    }
    first = end;
  }
  return paths;
}

uint64_t SweepCopies(const fs::path& workspace) {
  std::vector<std::tuple<fs::file_time_type, uint64_t, fs::path>> copies;
  uint64_t total = 0;
  std::error_code failed;
  for (fs::recursive_directory_iterator at(workspace / datasets::CopiesFolder(""), failed), end;
       !failed && at != end; at.increment(failed)) {
    std::error_code gone;
    const uint64_t bytes = at->file_size(gone);
    if (gone) continue;
    copies.emplace_back(at->last_write_time(gone), bytes, at->path());
    total += bytes;
  }
  std::ranges::sort(copies);
  for (const auto& [used_at, bytes, path] : copies) {
    const auto unused = fs::file_time_type::clock::now() - used_at;
    if (unused < (total > kBudgetBytes ? kMayBeInUse : kKeptUnused)) break;
    fs::remove(path, failed);
    total -= bytes;
  }
  return total;
}

}  // namespace varve::lake
