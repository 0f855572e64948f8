// Files that were made for a user, which wait in exports/ to be downloaded.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "access/principal.h"
#include "base/clock.h"
#include "base/file.h"
#include "catalog/paging.h"
#include "storage/storage.h"

namespace varve::jobs {

struct Export {
  static constexpr std::string_view kTable = "exports";

  std::string id;
  std::string name;
  int64_t bytes = 0;
  Instant created_at;
  Instant expires_at;
  std::string user_id;
  std::map<std::string, std::string> policies;  // By the id of each dataset in it, as they were.

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.name, {"name"});
    field(self.bytes, {"bytes"});
    field(self.created_at, {"created_at"});
    field(self.expires_at, {"expires_at"});
    field(self.user_id, {"user_id"});
    field(self.policies, {"policies"});
  }
};

// Refuses with `bad_path` what is more than a file's name.
void CheckExportName(const std::string& name);

class Exports {
 public:
  Exports(storage::Storage& storage, catalog::Catalog& catalog)
      : storage_(storage), catalog_(catalog) {}

  // Records one that is about to be written from these datasets, and gives the path to write to.
  std::string Begin(const access::Principal& asker, Export& file,
                    std::span<const std::string> datasets);

  // Lists it if its file was written, and else forgets it.
  bool End(Export& file);

  std::shared_ptr<arrow::io::RandomAccessFile> Open(const Export& file) const;

  // With no user, everyone's.
  catalog::NextCursor List(const std::string& user_id, const catalog::Paging& paging, Instant now,
                           std::vector<Export>& page);

  // Refuses with `not_found` one that is not that user's, if there is a user.
  Export Require(const std::string& user_id, const std::string& id, Instant now);

  // Refuses with `forbidden` unless they may still read all that it was made from, and no less.
  void CheckStillAllowed(const access::Principal& asker, const Export& file);

  void Remove(const Export& file);
  void RemoveThoseOfDataset(const std::string& dataset_id);
  void RemoveExpired(Instant now);

 private:
  storage::Storage& storage_;
  catalog::Catalog& catalog_;
  std::unique_ptr<ScratchFolder> draft_;  // Holds the one that was begun, on its way to a bucket.
};

}  // namespace varve::jobs
