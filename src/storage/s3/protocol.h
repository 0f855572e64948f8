// S3's addresses and documents, for a workspace's own bucket and for those that it only reads.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "net/address.h"

namespace varve::storage::s3 {

// With no slash at its end. With no endpoint, it is at Amazon. Refuses with `bad_location` an
// endpoint that is no web address.
std::string BucketUrl(std::string_view endpoint, std::string_view region, std::string_view bucket);

struct Listed {
  std::string key;
  uint64_t size = 0;
  Instant modified;
  std::string entity_tag;
};

struct Page {
  std::vector<Listed> objects;
  std::vector<std::string> folders;  // Each ends with the delimiter.
  bool is_last = true;
  std::string next_token;
};

// `wanted`, with what asks for a listing that ParsePage reads.
net::Query ListingQuery(net::Query wanted);

// Nothing if it is no listing.
std::optional<Page> ParsePage(std::string_view body);

struct Fault {
  std::string code;
  std::string message;

  // "403 AccessDenied Access Denied"
  std::string Describe(int status) const;
};

// The first error in an answer. It has no code if there is none.
Fault ParseFault(std::string_view body);

// Empty if the answer has none.
std::string ParseUploadId(std::string_view body);

// The entity tag in the answer to a copy.
std::string ParseCopiedTag(std::string_view body);

// The bodies that complete an upload of parts with these tags, and that remove these objects.
std::string CompletionDocument(std::span<const std::string> entity_tags);
std::string RemovalDocument(std::span<const Listed> objects);

}  // namespace varve::storage::s3
