// A process's hold on a workspace's folder. Commands and servers share it. What moves or replaces
// the workspace has it alone, so that no write can be under way. It ends with its process.
#pragma once

#include <filesystem>
#include <mutex>
#include <string>

#include "base/fields.h"
#include "custody/places.h"

namespace varve::custody {

class Hold {
 public:
  explicit Hold(Places places) : places_(std::move(places)) {}
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold();

  // Neither does anything while there is no such folder. Both wait briefly and then refuse with
  // `in_use`, and refuse with `unfinished_backup` a folder that holds only part of a backup.

  // Also refuses as CheckNotMoved does. Safe to repeat, and from several threads.
  void Share();
  void TakeAlone();

 private:
  bool OpenFolder();
  void Lock(int mode);

  const Places places_;
  std::mutex mutex_;
  int descriptor_ = -1;
  bool is_shared_ = false;
};

// What a folder keeps of `varve migrate`, in migration.json.
struct Migration {
  std::string id;  // Empty if none has begun.
  bool moved_storage = false;
  bool moved_catalog = false;

  static Migration Of(const std::filesystem::path& folder);
  void SaveIn(const std::filesystem::path& folder) const;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.moved_storage, {"moved_storage"});
    field(self.moved_catalog, {"moved_catalog"});
  }
};

// Refuses with `moved` places that a migration has left behind.
void CheckNotMoved(const Places& places);

}  // namespace varve::custody
