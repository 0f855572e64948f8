#include "storage/s3/s3_storage.h"

#include <arrow/util/base64.h>
#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "base/text.h"
#include "storage/s3/objects.h"
#include "storage/transfer.h"

namespace varve::storage {
namespace {

// It stays, so that a later check takes one request. No listing shows it.
constexpr std::string_view kProbeKey = "_conditional_put";

// What is larger is written, and copied, in parts.
constexpr size_t kPlainPutBytes = 32 * limits::kMiB;

// They need no escape in an address, so every engine takes them for the same place.
bool IsPlain(const std::string& part) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._=";
  return !part.empty() && part != "." && part != ".." &&
         part.find_first_not_of(kPlain) == std::string::npos;
}

// Empty where MD5 is forbidden.
std::string Md5InBase64(std::string_view bytes) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  EVP_Digest(bytes.data(), bytes.size(), digest.data(), &size, EVP_md5(), nullptr);
  return arrow::util::base64_encode(std::string(digest.begin(), digest.begin() + size));
}

}  // namespace

s3::Address s3::Address::Parse(std::string_view url) {
  url.remove_prefix(std::string_view("s3://").size());
  const size_t slash = url.find('/');
  return {std::string(url.substr(0, slash)),
          std::string(slash == std::string_view::npos ? "" : url.substr(slash + 1))};
}

s3::Address S3Storage::CheckedAddress(std::string_view url) {
  if (url.size() > std::string_view("s3://").size() && url.ends_with('/')) url.remove_suffix(1);
  s3::Address address = s3::Address::Parse(url);
  if (IsPlain(address.bucket) &&
      (address.key.empty() || std::ranges::all_of(Split(address.key, '/'), IsPlain))) {
    return address;
  }
  // It is not shown, since someone may have put keys in it.
  throw Refusal("bad_location", "The bucket's address is not s3://BUCKET/PREFIX.",
                "Use only letters, digits and -._= between its slashes. The keys and the endpoint "
                "go in AWS's variables or files.");
}

S3Storage::S3Storage(s3::Address address)
    : bucket_(std::move(address.bucket)), prefix_(std::move(address.key)) {}

bool S3Storage::Exists(std::string_view key) { return bucket_.Head(KeyOf(key)).has_value(); }

bool S3Storage::AnyExists(std::span<const std::string> keys) {
  if (keys.empty()) return false;
  const std::string first = KeyOf(keys.front());
  const std::string last = KeyOf(keys.back());
  const std::string shared(first.begin(), std::ranges::mismatch(first, last).in1);
  bool found = false;
  ForEachPage({{"prefix", shared}, {"start-after", first.substr(0, first.size() - 1)}},
              [&](std::span<const s3::Listed> page) {
                found = std::ranges::any_of(keys, [&](const std::string& key) {
                  return std::ranges::contains(page, KeyOf(key), &s3::Listed::key);
                });
                return !found && (page.empty() || page.back().key < last);
              });
  return found;
}

std::optional<std::string> S3Storage::Read(std::string_view key) {
  s3::Reply reply = bucket_.Try({.key = KeyOf(key)});
  if (reply.Succeeded()) return std::move(reply.body);
  if (reply.IsAbsent()) return std::nullopt;
  throw bucket_.Failure(reply, KeyOf(key));
}

std::shared_ptr<arrow::io::RandomAccessFile> S3Storage::Open(std::string_view key) {
  return s3::OpenObject(bucket_, KeyOf(key));
}

std::vector<Object> S3Storage::List(std::string_view folder) {
  return ObjectsIn(folder, {{"delimiter", "/"}});
}

std::vector<Object> S3Storage::ListAll(std::string_view folder) { return ObjectsIn(folder, {}); }

void S3Storage::Put(std::string_view key, std::string_view bytes) {
  if (bytes.size() > kPlainPutBytes) return PutStream(key, [&](const Sink& sink) { sink(bytes); });
  CheckConditionHolds();
  bucket_.Send({.method = "PUT", .key = KeyOf(key), .body = std::string(bytes)});
}

PutOutcome S3Storage::PutIfAbsent(std::string_view key, std::string_view bytes) {
  CheckConditionHolds();
  const s3::Reply reply = TryIfAbsent(key, bytes);
  if (reply.Succeeded()) return PutOutcome::kCreated;
  if (reply.is_in_doubt) return PutOutcome::kUnknown;
  if (reply.status == 412) return PutOutcome::kExists;
  throw bucket_.Failure(reply, KeyOf(key));
}

void S3Storage::PutFile(std::string_view key, const std::filesystem::path& file) {
  PutStream(key, [&](const Sink& sink) { ReadThrough(file, sink); });
}

void S3Storage::PutStream(std::string_view key, const std::function<void(const Sink&)>& fill) {
  CheckConditionHolds();
  s3::Upload upload(bucket_, KeyOf(key));
  fill([&](std::string_view bytes) { upload.Write(bytes); });
  upload.Finish();
}

// An object's date changes only when it is written, so it is copied onto itself.
bool S3Storage::Touch(std::string_view key) {
  const std::string whole = KeyOf(key);
  if (!Exists(key)) return false;
  if (const uint64_t size = bucket_.SizeOf(whole); size > kPlainPutBytes) {
    s3::Upload upload(bucket_, whole);
    upload.CopyItself(size);
    upload.Finish();
    return true;
  }
  const s3::Reply reply = bucket_.Try({.method = "PUT",
                                       .key = whole,
                                       .headers = {{"x-amz-copy-source", bucket_.PathOf(whole)},
                                                   {"x-amz-metadata-directive", "REPLACE"}},
                                       .body = ""});
  if (!reply.Succeeded() && !reply.IsAbsent()) throw bucket_.Failure(reply, whole);
  return reply.Succeeded();
}

void S3Storage::Remove(std::string_view key) {
  const s3::Reply reply = bucket_.Try({.method = "DELETE", .key = KeyOf(key)});
  if (!reply.Succeeded() && !reply.IsAbsent()) throw bucket_.Failure(reply, KeyOf(key));
}

void S3Storage::RemoveFolder(std::string_view folder) {
  Invariant(!folder.empty(), "the whole store is never removed");
  ForEachPage({{"prefix", PrefixOf(folder)}}, [&](std::span<const s3::Listed> page) {
    if (page.empty()) return true;
    const std::string document = s3::RemovalDocument(page);
    bucket_.Send({.method = "POST",
                  .query = {{"delete", ""}},
                  .headers = {{"Content-MD5", Md5InBase64(document)}},
                  .body = document});
    return true;
  });
}

std::string S3Storage::Locate(std::string_view key) const { return bucket_.Locate(KeyOf(key)); }

std::string S3Storage::KeyOf(std::string_view key) const {
  return fmt::format("{}{}{}", prefix_, prefix_.empty() || key.empty() ? "" : "/", key);
}

std::string S3Storage::PrefixOf(std::string_view folder) const {
  const std::string key = KeyOf(folder);
  return key.empty() || key.ends_with('/') ? key : key + "/";
}

s3::Reply S3Storage::TryIfAbsent(std::string_view key, std::string_view bytes) const {
  return bucket_.Try({.method = "PUT",
                      .key = KeyOf(key),
                      .headers = {{"If-None-Match", "*"}},
                      .body = std::string(bytes)});
}

void S3Storage::CheckConditionHolds() {
  if (condition_holds_) return;
  constexpr std::string_view kNote = "varve checks with this that a conditional put is refused.\n";
  s3::Reply reply = TryIfAbsent(kProbeKey, kNote);
  if (reply.Succeeded()) reply = TryIfAbsent(kProbeKey, kNote);
  if (reply.Succeeded() || reply.status == 501) {
    throw MachineFailure(
        "storage_unsafe",
        fmt::format("The store of {} does not honour If-None-Match, so one commit could overwrite "
                    "another. Nothing was written.",
                    Locate("")),
        "Use a store with conditional writes, and see that no proxy drops that header.");
  }
  if (reply.status != 412) throw bucket_.Failure(reply, KeyOf(kProbeKey));
  condition_holds_ = true;
}

void S3Storage::ForEachPage(net::Query query,
                            const std::function<bool(std::span<const s3::Listed>)>& visit) const {
  for (std::string token;;) {
    const s3::Reply reply = bucket_.Send({.query = s3::ListingQuery(query)});
    const std::optional<s3::Page> page = s3::ParsePage(reply.body);
    if (!page || (!page->is_last && (page->next_token.empty() || page->next_token == token))) {
      throw MachineFailure("storage_failed",
                           fmt::format("The store's listing of {} breaks off.", Locate("")),
                           "Check that AWS_ENDPOINT_URL leads to an S3 store.");
    }
    if (!visit(page->objects) || page->is_last) return;
    if (!token.empty()) query.pop_back();
    token = page->next_token;
    query.emplace_back("continuation-token", token);
  }
}

std::vector<Object> S3Storage::ObjectsIn(std::string_view folder, net::Query query) const {
  const std::string prefix = PrefixOf(folder);
  const std::string probe = KeyOf(kProbeKey);
  query.emplace_back("prefix", prefix);
  std::vector<Object> objects;
  ForEachPage(std::move(query), [&](std::span<const s3::Listed> page) {
    for (const s3::Listed& object : page) {
      // Some programs mark a folder with an object.
      if (!object.key.starts_with(prefix) || object.key.ends_with('/') || object.key == probe)
        continue;
      objects.push_back({object.key.substr(prefix.size()), object.size, object.modified});
    }
    return true;
  });
  std::ranges::sort(objects, {}, &Object::name);
  return objects;
}

}  // namespace varve::storage
