// Copies what a catalog needs of one storage into another, for backups and migrations alike.
//
// Each object is checked as it is copied and appears whole, so one that is there already is not
// copied again, and an interrupted copy loses nothing that it had done.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "datasets/dataset.h"

namespace varve::custody {

// The folders of a storage in which a copier puts, and looks for, objects.
constexpr auto kCopiedFolders = Spelled("tables", "blobs", "staging", "exports");

// What seals the secrets of connections. It is no part of any dataset.
constexpr const char* kSecretKey = "secret.key";

struct Copied {
  int64_t datasets = 0;
  int64_t files = 0;
  int64_t bytes = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.datasets, {"datasets", "How many datasets the copy holds, trashed ones included."});
    field(self.files, {"files", "How many files it lacked, and got."});
    field(self.bytes, {"bytes", "Their size."});
  }
};

class Copier {
 public:
  // What `earlier` has counts as copied, unless `to` has another object of that key.
  Copier(datasets::Workspace& source, storage::Storage& to, storage::Storage* earlier = nullptr);

  // Begins a copy anew: nothing is wanted yet, and the source's catalog knows every commit.
  void Begin();

  // Copies the live and trashed datasets of `moment`, which is the source's catalog or a snapshot
  // of it: each log as far as `moment` knows it, and all that its kept versions need. False if a
  // vacuum, purge or erasure has removed some of that since, so that a newer snapshot is needed.
  // Refuses with `damaged`, and a problem for each dataset that is.
  [[nodiscard]] bool CopyDatasets(catalog::Catalog& moment);

  // For what never changes, and has no checksum. False if there is no such object.
  bool CopyObject(const std::string& key);

  // Those of the keys in `storage` that the copy has not wanted since it began.
  std::vector<std::string> Unwanted(storage::Storage& storage) const;

  const Copied& copied() const { return copied_; }

  // Datasets in whose logs another engine has named files by their absolute paths.
  const std::set<std::string>& tied_in_place() const { return tied_in_place_; }

 private:
  struct Piece;
  struct TableCopy {
    LogVersion last;
    std::vector<std::string> keys;
  };

  void Attempt(datasets::Workspace& then, const catalog::Entry& entry,
               const std::function<void()>& work);
  void CopyDataset(datasets::Workspace& then, const catalog::Entry& entry);
  std::vector<Piece> PiecesOf(datasets::Workspace& then, const datasets::Dataset& dataset);
  void CopyPieces(const std::vector<Piece>& pieces, TableCopy& copy);
  void CopyLog(const delta::Table& table, TableCopy& copy);
  LogVersion NewestShared(const delta::Table& table, LogVersion last);
  std::optional<std::string> ReadCopy(const std::string& key);
  void Put(const std::string& key, std::string_view bytes);
  void Count(const std::string& key, uint64_t size);

  datasets::Workspace& source_;
  storage::Storage& to_;
  storage::Storage* earlier_;
  std::map<std::string, uint64_t> sizes_;    // Of what has been copied, by key.
  std::map<std::string, TableCopy> tables_;  // Those that this has finished, by folder.
  std::set<std::string> wanted_;
  std::set<std::string> tied_in_place_;
  std::map<std::string, Problem> damage_;  // By dataset.
  bool is_overtaken_ = false;
  Copied copied_;
};

}  // namespace varve::custody
