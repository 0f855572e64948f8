// Storage under a prefix of an S3 bucket, which is found and entered as storage/s3/aws.h says.
#pragma once

#include <atomic>

#include "storage/s3/bucket.h"
#include "storage/s3/protocol.h"
#include "storage/storage.h"

namespace varve::storage {

namespace s3 {

// s3://BUCKET/KEY
struct Address {
  std::string bucket;
  std::string key;

  static Address Parse(std::string_view url);
};

}  // namespace s3

// Before it first stores anything, it fails with `storage_unsafe` if the store lets a conditional
// put overwrite an object. Two writers would then both be told that their commit had landed.
class S3Storage final : public Storage {
 public:
  // Refuses with `bad_location` what is not s3://BUCKET or s3://BUCKET/PREFIX, in plain characters.
  explicit S3Storage(std::string_view url) : S3Storage(CheckedAddress(url)) {}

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
  bool IsFolder() const override { return false; }

 private:
  explicit S3Storage(s3::Address address);
  static s3::Address CheckedAddress(std::string_view url);

  std::string KeyOf(std::string_view key) const;
  std::string PrefixOf(std::string_view folder) const;
  s3::Reply TryIfAbsent(std::string_view key, std::string_view bytes) const;
  void CheckConditionHolds();

  // `visit` gets each page's objects in order, and says whether to go on.
  void ForEachPage(net::Query query,
                   const std::function<bool(std::span<const s3::Listed>)>& visit) const;
  std::vector<Object> ObjectsIn(std::string_view folder, net::Query query) const;

  const s3::Bucket bucket_;
  const std::string prefix_;  // With no slash at either end.
  std::atomic<bool> condition_holds_ = false;
};

}  // namespace varve::storage
