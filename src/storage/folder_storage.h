// Storage in a folder on this machine. The folder is made by the first write.
#pragma once

#include <filesystem>

#include "storage/storage.h"

namespace varve::storage {

class FolderStorage : public Storage {
 public:
  explicit FolderStorage(const std::filesystem::path& root);

  bool Exists(std::string_view key) override;
  bool AnyExists(std::span<const std::string> keys) override;
  std::optional<std::string> Read(std::string_view key) override;
  std::shared_ptr<arrow::io::RandomAccessFile> Open(std::string_view key) override;
  std::vector<Object> List(std::string_view folder) override;
  std::vector<Object> ListAll(std::string_view folder) override;
  void Put(std::string_view key, std::string_view bytes) override;
  PutOutcome PutIfAbsent(std::string_view key, std::string_view bytes) override;
  void PutFile(std::string_view key, const std::filesystem::path& file) override;
  void PutStream(std::string_view key, const std::function<void(const Sink&)>& fill) override;
  bool Touch(std::string_view key) override;
  void Remove(std::string_view key) override;
  void RemoveFolder(std::string_view folder) override;
  std::string Locate(std::string_view key) const override;
  bool IsFolder() const override { return true; }

 private:
  std::filesystem::path root_;
};

}  // namespace varve::storage
