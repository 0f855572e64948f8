// Files that lie elsewhere, which varve only reads: in a folder, under an S3 prefix or on HDFS.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/clock.h"
#include "connectors/endpoint.h"
#include "formats/input.h"

namespace varve::connectors {

struct StoredFile {
  std::string path;  // Below the endpoint's own, with slashes between its parts and none around.
  bool is_folder = false;
  uint64_t size = 0;
  Instant modified_at;
  std::string stamp;  // Differs once the file has changed.
};

enum class Depth : bool { kOneFolder, kAllBelow };

// Safe from several threads. Failures are Endpoint's two refusals.
class FileStore {
 public:
  virtual ~FileStore() = default;

  // Visits all that `folder` ("" for the top) holds, however many, in no set order. With kAllBelow
  // only files are visited. Links are passed over. A folder further down
  // that may not be listed is visited as a file with no stamp, whose Fetch says why.
  virtual void List(const std::string& folder, Depth depth,
                    const std::function<void(const StoredFile&)>& visit) = 0;

  // Nothing if there is no such file.
  virtual std::optional<StoredFile> Find(const std::string& path) = 0;

  // The file on this machine, named by its path and with its stamp: a scratch copy if need be.
  virtual formats::Input Fetch(const StoredFile& file) = 0;
};

// Refuses with `wrong_kind` an endpoint that holds no files.
std::unique_ptr<FileStore> OpenFileStore(const Endpoint& endpoint);

// Each is in a file of its name.
std::unique_ptr<FileStore> OpenFolderStore(const Endpoint& endpoint);
std::unique_ptr<FileStore> OpenS3Store(const Endpoint& endpoint);
std::unique_ptr<FileStore> OpenHdfsStore(const Endpoint& endpoint);

// Either may be empty.
std::string JoinPath(std::string_view folder, std::string_view name);

// Whether a path matches a pattern, in which * and ? stay within a name and ** crosses folders. A
// pattern with no slash is matched against the file's name.
bool MatchesPattern(std::string_view path, std::string_view pattern);

// Whether it is what programs leave beside data: a hidden file, a marker or a half-written copy.
bool IsLitter(std::string_view path);

}  // namespace varve::connectors
