#include "custody/copier.h"

#include <fmt/format.h>

#include "base/checksum.h"
#include "base/limits.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "datasets/history/log_walk.h"
#include "datasets/history/versions.h"
#include "datasets/objects/blobs.h"
#include "delta/data_file.h"
#include "delta/deletion_vector.h"
#include "delta/log_damage.h"
#include "delta/paths.h"
#include "delta/refusals.h"
#include "delta/statistics_json.h"
#include "storage/transfer.h"

namespace varve::custody {
namespace {

using catalog::Entry;
using datasets::Workspace;
using storage::Storage;

std::vector<Entry> DatasetsOf(catalog::Catalog& catalog) {
  std::vector<Entry> entries = ListEntries(catalog, catalog::State::kLive);
  std::ranges::move(ListEntries(catalog, catalog::State::kTrashed), std::back_inserter(entries));
  std::erase_if(entries, [](const Entry& entry) { return entry.kind != catalog::Kind::kDataset; });
  return entries;
}

// Whether files that the dataset needed `then` have since been removed on purpose.
bool IsOvertaken(Workspace& now, Workspace& then, const Entry& entry) {
  const std::optional<Entry> current = FindById(now.catalog, entry.id);
  return !current || current->state == catalog::State::kPurging ||
         current->generation != entry.generation ||
         ExpiredVersions(now, entry) != ExpiredVersions(then, entry);
}

void ForEachObject(Storage& storage, const std::function<void(std::string key, uint64_t)>& visit) {
  for (const std::string_view folder : kCopiedFolders) {
    for (const storage::Object& object : storage.ListAll(folder)) {
      visit(fmt::format("{}/{}", folder, object.name), object.size);
    }
  }
}

// Each gives the size.

uint64_t CopyUnchecked(Storage& from, Storage& to, const std::string& key) {
  const auto file = from.Open(key);
  if (!file) throw delta::Damaged(from.Locate(key), "is missing");
  uint64_t size = 0;
  to.PutStream(key, [&](const storage::Sink& sink) {
    storage::ReadThrough(*file, [&](std::string_view bytes) {
      sink(bytes);
      size += bytes.size();
    });
  });
  return size;
}

uint64_t CopyDataFile(const delta::Table& table, const delta::DataFile& file, Storage& to) {
  const std::string key = delta::StorageKey(table, file);
  if (delta::ChecksumOf(file).empty()) {
    // Another engine's file may be of any size, and only decoding it shows that it is sound.
    if (auto damage = delta::FindDamage(table, file)) throw Refusal("damaged_table", *damage, "");
    return CopyUnchecked(*table.storage, to, key);
  }
  const std::optional<std::string> bytes = table.storage->Read(key);
  if (!bytes || Checksum(*bytes) != delta::ChecksumOf(file)) {
    throw delta::Damaged(table.storage->Locate(key), bytes ? "fails its checksum" : "is missing");
  }
  to.Put(key, *bytes);
  return bytes->size();
}

// Whether the file is found only while its table stays where it is.
bool IsTiedInPlace(const delta::DataFile& file) {
  return delta::IsAbsolute(file.path) ||
         (file.deletion_vector && file.deletion_vector->storage_type == "p");
}

}  // namespace

// An object that a dataset needs.
struct Copier::Piece {
  std::string key;
  std::optional<uint64_t> size;  // If the log says.
  std::function<uint64_t()> copy;
};

Copier::Copier(Workspace& source, Storage& to, Storage* earlier)
    : source_(source), to_(to), earlier_(earlier) {
  const auto note = [&](std::string key, uint64_t size) { sizes_[std::move(key)] = size; };
  if (earlier != nullptr) ForEachObject(*earlier, note);
  ForEachObject(to, note);
}

void Copier::Begin() {
  wanted_.clear();
  damage_.clear();
  for (const Entry& entry : DatasetsOf(source_.catalog)) {
    Attempt(source_, entry, [&] { CatchUp(source_, entry); });
  }
  is_overtaken_ = false;
}

bool Copier::CopyDatasets(catalog::Catalog& moment) {
  Workspace then{.storage = source_.storage, .catalog = moment, .folder = source_.folder};
  const std::vector<Entry> entries = DatasetsOf(moment);
  copied_.datasets = std::ssize(entries);
  for (const Entry& entry : entries) Attempt(then, entry, [&] { CopyDataset(then, entry); });
  if (damage_.empty()) return !is_overtaken_;

  std::vector<std::string> names;
  std::vector<Problem> problems;
  for (const auto& [name, problem] : damage_) {
    names.push_back(name);
    if (problems.size() < limits::kProblemsShown) problems.push_back(problem);
  }
  Error error = Refusal(
      "damaged", fmt::format("Damage was found in {}, so no copy was made.", ListSome(names)),
      "`varve verify` names the files and versions. Put those files back, give up those versions "
      "with `varve vacuum`, or purge the dataset. An earlier backup is as it was.");
  error.problems = std::move(problems);
  throw std::move(error);
}

bool Copier::CopyObject(const std::string& key) {
  try {
    if (!sizes_.contains(key)) Count(key, CopyUnchecked(source_.storage, to_, key));
  } catch (const Error&) {
    if (source_.storage.Exists(key)) throw;
    return false;
  }
  wanted_.insert(key);
  return true;
}

std::vector<std::string> Copier::Unwanted(Storage& storage) const {
  std::vector<std::string> keys;
  ForEachObject(storage, [&](std::string key, uint64_t) {
    if (!wanted_.contains(key)) keys.push_back(std::move(key));
  });
  return keys;
}

// A file that vanishes as it is read may be any kind of failure, so the catalog is asked first.
void Copier::Attempt(Workspace& then, const Entry& entry, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    if (IsOvertaken(source_, then, entry)) {
      is_overtaken_ = true;
      return;
    }
    if (error.blame == Blame::kMachine || error.code == "newer_workspace") throw;
    damage_[entry.name.ToString()] = {
        .file = TableOf(then, entry).folder, .rule = "file", .detail = error.message};
  }
}

void Copier::CopyDataset(Workspace& then, const Entry& entry) {
  datasets::Dataset dataset{.entry = entry, .table = TableOf(then, entry)};
  if (const auto newest = NewestCommit(then.catalog, entry.id)) {
    dataset.snapshot.version = newest->log_version;
  } else {
    // A new dataset takes its name a moment before its commit is cached.
    dataset.snapshot.version = CatchUp(then, entry).log_version;
    is_overtaken_ |= IsOvertaken(source_, then, entry);
    if (!dataset.HasStructure()) return;
  }
  auto done = tables_.find(dataset.table.folder);
  if (done == tables_.end() || done->second.last != dataset.snapshot.version) {
    TableCopy copy{.last = dataset.snapshot.version};
    CopyPieces(PiecesOf(then, dataset), copy);
    CopyLog(dataset.table, copy);
    done = tables_.insert_or_assign(dataset.table.folder, std::move(copy)).first;
  }
  wanted_.insert(done->second.keys.begin(), done->second.keys.end());
}

std::vector<Copier::Piece> Copier::PiecesOf(Workspace& then, const datasets::Dataset& dataset) {
  const delta::Table& table = dataset.table;
  std::map<std::string, delta::DataFile> files;                  // By key.
  std::map<std::string, std::vector<delta::DataFile>> vectored;  // By the key of their vectors.
  std::set<std::string> hashes;
  for (auto& [identity, logged] :
       LoggedFiles(then, dataset, ExpiredVersions(then, dataset.entry))) {
    if (!logged.first_needed) continue;
    if (IsTiedInPlace(logged.file)) tied_in_place_.insert(dataset.name());
    if (dataset.entry.HoldsFiles()) datasets::CollectHashes(table, logged.file, hashes);
    if (const auto key = delta::VectorKey(table, logged.file))
      vectored[*key].push_back(logged.file);
    files.try_emplace(delta::StorageKey(table, logged.file), logged.file);
  }
  std::vector<Piece> pieces;
  pieces.reserve(files.size() + vectored.size() + hashes.size());
  for (const auto& [key, file] : files) {
    pieces.push_back({key, static_cast<uint64_t>(file.size),
                      [this, &table, file] { return CopyDataFile(table, file, to_); }});
  }
  for (const auto& [key, owners] : vectored) {
    pieces.push_back({key, std::nullopt, [this, &table, key, owners] {
                        for (const delta::DataFile& file : owners) ReadDeletedRows(table, file);
                        return CopyUnchecked(source_.storage, to_, key);
                      }});
  }
  for (const std::string& hash : hashes) {
    pieces.push_back({datasets::BlobKey(dataset.entry, hash), std::nullopt, [this, &dataset, hash] {
                        return datasets::CopyBlob(source_.storage, to_, dataset.entry, hash);
                      }});
  }
  return pieces;
}

void Copier::CopyPieces(const std::vector<Piece>& pieces, TableCopy& copy) {
  std::vector<const Piece*> lacking;
  for (const Piece& piece : pieces) {
    copy.keys.push_back(piece.key);
    const auto there = sizes_.find(piece.key);
    if (there == sizes_.end() || piece.size.value_or(there->second) != there->second) {
      lacking.push_back(&piece);
    }
  }
  std::mutex mutex;
  ForEachInParallel(lacking.size(), [&](size_t i) {
    const uint64_t size = lacking[i]->copy();
    const std::lock_guard lock(mutex);
    Count(lacking[i]->key, size);
  });
}

void Copier::CopyLog(const delta::Table& table, TableCopy& copy) {
  const std::string hint_key = delta::CheckpointHintKey(table);
  const std::optional<std::string> hint = source_.storage.Read(hint_key);
  const std::vector<delta::Checkpoint> checkpoints = delta::ListLog(table).checkpoints;
  const LogVersion shared = NewestShared(table, copy.last);
  const auto lacks = [&](LogVersion version, const std::string& key) {
    copy.keys.push_back(key);
    return version > shared || !sizes_.contains(key);
  };
  for (const delta::Checkpoint& checkpoint : checkpoints) {
    if (checkpoint.version > copy.last) break;
    for (const std::string& key : checkpoint.keys) {
      if (lacks(checkpoint.version, key)) Put(key, delta::ReadSoundCheckpoint(table, key));
    }
  }
  const std::string sidecars = delta::KeyOf(table, "_delta_log/_sidecars");
  for (const storage::Object& sidecar : source_.storage.List(sidecars)) {
    const std::string key = fmt::format("{}/{}", sidecars, sidecar.name);
    if (CopyObject(key)) copy.keys.push_back(key);
  }
  // Last and in order, so that a commit in the copy vouches for all that comes before it.
  for (LogVersion version{0}; version <= copy.last; version = version.Next()) {
    const std::string key = delta::CommitKey(table, version);
    if (lacks(version, key)) Put(key, delta::ReadSoundCommit(table, version));
  }
  const auto hinted = delta::ParseCheckpointHint(table, hint.value_or(""));
  if (!hinted || hinted->version > copy.last ||
      !std::ranges::contains(checkpoints, hinted->version, &delta::Checkpoint::version)) {
    return;
  }
  copy.keys.push_back(hint_key);
  if (ReadCopy(hint_key) != hint) Put(hint_key, *hint);
}

// The newest commit that the copy has just as the source does. It may have later ones of its own,
// since merely reading a derived dataset there can build it.
LogVersion Copier::NewestShared(const delta::Table& table, LogVersion last) {
  for (; last.value >= 0; --last.value) {
    const std::optional<std::string> text = ReadCopy(delta::CommitKey(table, last));
    if (text && *text == delta::ReadSoundCommit(table, last)) break;
  }
  return last;
}

std::optional<std::string> Copier::ReadCopy(const std::string& key) {
  if (!sizes_.contains(key)) return std::nullopt;
  std::optional<std::string> bytes = to_.Read(key);
  return bytes || earlier_ == nullptr ? std::move(bytes) : earlier_->Read(key);
}

void Copier::Put(const std::string& key, std::string_view bytes) {
  to_.Put(key, bytes);
  Count(key, bytes.size());
}

void Copier::Count(const std::string& key, uint64_t size) {
  sizes_[key] = size;
  ++copied_.files;
  copied_.bytes += static_cast<int64_t>(size);
}

}  // namespace varve::custody
