// Requests to one bucket, with this machine's keys. Safe from several threads.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/error.h"
#include "net/address.h"
#include "net/response.h"

namespace varve::storage::s3 {

struct Request {
  std::string method = "GET";
  std::string key;  // From the bucket's top. Empty for the bucket itself.
  net::Query query;
  net::Headers headers;
  std::optional<std::string> body;
};

struct Reply : net::Response {
  std::string silence;  // With status 0, why no whole answer came.

  // An attempt ended without telling whether the store had acted on it.
  bool is_in_doubt = false;

  bool Succeeded() const { return status / 100 == 2; }

  // It is the object that is missing, and not the bucket, as far as the answer tells.
  bool IsAbsent() const;
};

class Bucket {
 public:
  explicit Bucket(std::string name) : name_(std::move(name)) {}

  // On silence, throttling, a conflict or the store's own failure, it waits longer each time and
  // tries again. Gives the last reply. If it throws, nothing was sent.
  Reply Try(Request request) const;

  // The same, but throws Failure for what is no success.
  Reply Send(Request request) const;

  // `storage_refused` if the store said no, and else `storage_failed`.
  Error Failure(const Reply& reply, std::string_view key) const;

  // Fills `buffer` from `offset` on. With an entity tag, it fails if the object has another.
  void ReadRange(const std::string& key, uint64_t offset, std::span<char> buffer,
                 const std::string& entity_tag = "") const;

  // Nothing if there is no such object.
  std::optional<Reply> Head(const std::string& key) const;
  uint64_t SizeOf(const std::string& key) const;

  // As a copy names its source.
  std::string PathOf(std::string_view key) const;

  std::string Locate(std::string_view key) const;

 private:
  std::string name_;
};

}  // namespace varve::storage::s3
