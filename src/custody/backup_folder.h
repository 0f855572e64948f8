// A folder that takes backups, and how it goes from one whole backup to the next in one step.
//
//   backup.begun      there from the first attempt on
//   backup.lock       held by the backup that runs
//   backup.incoming/  what the next backup adds; no part of the workspace
//   backup.arrived/   the same once it is whole; whoever opens the folder moves it into place
//   backup.json       when the backup that is in place was taken
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace varve::custody {

class BackupFolder {
 public:
  explicit BackupFolder(std::filesystem::path path) : path_(std::move(path)) {}

  static constexpr const char* kReportName = "backup.json";

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path lock() const { return path_ / "backup.lock"; }
  std::filesystem::path incoming() const { return path_ / "backup.incoming"; }

  // Makes it, for its owner alone, if need be. Refuses with `not_empty` one that holds other
  // things.
  void Prepare() const;

  // Refuses with `unfinished_backup` one into which no backup has ever been finished.
  void RefuseIfUnfinished() const;

  // The commit point: what is incoming will be put in place, and these keys removed. This and
  // FinishArrival need the folder held alone.
  void Arrive(std::span<const std::string> obsolete) const;

  bool HasArrival() const;
  void FinishArrival() const;  // Safe to interrupt and to repeat.

 private:
  std::filesystem::path begun() const { return path_ / "backup.begun"; }
  std::filesystem::path arrived() const { return path_ / "backup.arrived"; }

  std::filesystem::path path_;
};

}  // namespace varve::custody
