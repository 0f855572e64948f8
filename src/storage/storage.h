// Where tables are kept. A key is a relative path with "/" between its parts.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"

namespace arrow::io {
class RandomAccessFile;
}

namespace varve::storage {

struct Object {
  std::string name;  // Within the folder that was listed.
  uint64_t size = 0;
  Instant modified;
};

using Sink = std::function<void(std::string_view)>;

enum class PutOutcome {
  kCreated,
  kExists,
  kUnknown,  // It may have been created. Read it back.
};

// Every call is safe from several threads and processes. A failure is thrown as a machine failure.
class Storage {
 public:
  virtual ~Storage() = default;

  virtual bool Exists(std::string_view key) = 0;

  // The keys ascend. A bucket is asked once, and lists what lies between them.
  virtual bool AnyExists(std::span<const std::string> keys) = 0;

  // Nothing, and null, if there is no such object.
  virtual std::optional<std::string> Read(std::string_view key) = 0;
  virtual std::shared_ptr<arrow::io::RandomAccessFile> Open(std::string_view key) = 0;

  // The objects directly in `folder`, sorted by name. None if there is no such folder.
  virtual std::vector<Object> List(std::string_view folder) = 0;

  // The same at any depth, each named by its path from `folder`.
  virtual std::vector<Object> ListAll(std::string_view folder) = 0;

  // Both are atomic, and durable once they return. Of those who race to put one key if absent,
  // exactly one creates it. If PutIfAbsent throws, it has created nothing.
  virtual void Put(std::string_view key, std::string_view bytes) = 0;
  virtual PutOutcome PutIfAbsent(std::string_view key, std::string_view bytes) = 0;

  // As Put, for a file of this machine, which is never held whole.
  virtual void PutFile(std::string_view key, const std::filesystem::path& file) = 0;

  // As Put, for what `fill` gives its sink. If `fill` throws, nothing is stored.
  virtual void PutStream(std::string_view key, const std::function<void(const Sink&)>& fill) = 0;

  // Dates an object now, so that it is not taken for an old stray. False if there is none.
  virtual bool Touch(std::string_view key) = 0;

  // Removing what is not there succeeds.
  virtual void Remove(std::string_view key) = 0;
  virtual void RemoveFolder(std::string_view folder) = 0;

  // The absolute path or URI at which another program finds `key`.
  virtual std::string Locate(std::string_view key) const = 0;

  // Whether that is a path on this machine.
  virtual bool IsFolder() const = 0;
};

}  // namespace varve::storage
