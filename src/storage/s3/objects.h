// Reading and writing an object that is too large for one request.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "storage/s3/bucket.h"

namespace arrow::io {
class RandomAccessFile;
}

namespace varve::storage::s3 {

// Null if there is no such object. Its end is fetched at once, since a Parquet file's footer lies
// there. Small reads are served from blocks, of which it keeps the latest.
std::shared_ptr<arrow::io::RandomAccessFile> OpenObject(const Bucket& bucket, std::string key);

// An object that appears whole with Finish. Otherwise the store is told to drop its parts.
class Upload {
 public:
  Upload(const Bucket& bucket, std::string key) : bucket_(bucket), key_(std::move(key)) {}
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;
  ~Upload();

  // It holds one part at most. What fits in that is sent as a plain put.
  void Write(std::string_view bytes);

  // In place of Write: it is made of the object that lies there now, within the store.
  void CopyItself(uint64_t size);

  void Finish();

 private:
  Reply SendPart(Request request);
  void SendBuffer();

  const Bucket& bucket_;
  const std::string key_;
  std::string id_;    // Empty before the first part, and after Finish.
  std::string mark_;  // In the object's metadata, by which it is known for this upload's.
  std::string buffer_;
  std::vector<std::string> entity_tags_;
};

}  // namespace varve::storage::s3
