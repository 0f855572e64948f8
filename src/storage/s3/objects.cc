#include "storage/s3/objects.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <mutex>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "storage/s3/protocol.h"

namespace varve::storage::s3 {
namespace {

constexpr int64_t kTailBytes = 256 * limits::kKiB;
constexpr int64_t kBlockBytes = 2 * limits::kMiB;
constexpr size_t kBlocksKept = 32;

// An upload has at most 10,000 parts, so they grow: these come to almost 8 TiB.
constexpr size_t kFirstPartBytes = 8 * limits::kMiB;
constexpr size_t kPartsPerDoubling = 1'000;
constexpr uint64_t kCopiedPartBytes = 1'024 * limits::kMiB;

constexpr const char* kMarkHeader = "x-amz-meta-varve-upload";

// Readers take an I/O error that has no detail for damage in the file.
struct StoreFailed : arrow::StatusDetail {
  const char* type_id() const override { return "varve::storage::s3"; }
  std::string ToString() const override { return "the store failed"; }
};

class ObjectFile final : public arrow::io::RandomAccessFile {
 public:
  ObjectFile(Bucket bucket, std::string key, int64_t size, Reply end)
      : bucket_(std::move(bucket)),
        key_(std::move(key)),
        entity_tag_(net::HeaderValue(end.headers, "ETag")),
        size_(size),
        tail_{size - std::ssize(end.body), std::move(end.body)} {}

  arrow::Result<int64_t> ReadAt(int64_t position, int64_t bytes, void* out) override {
    if (position < 0 || bytes < 0) return arrow::Status::Invalid("A read lies outside the file");
    bytes = Available(position, bytes);
    try {
      const std::lock_guard lock(mutex_);
      std::span rest(static_cast<char*>(out), bytes);
      while (!rest.empty())
        rest = rest.subspan(FillSome(position + bytes - std::ssize(rest), rest));
    } catch (const Error& error) {
      return arrow::Status(arrow::StatusCode::IOError, error.message,
                           std::make_shared<StoreFailed>());
    }
    return bytes;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t position, int64_t bytes) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(Available(position, bytes)));
    ARROW_RETURN_NOT_OK(ReadAt(position, buffer->size(), buffer->mutable_data()));
    return buffer;
  }

  arrow::Result<int64_t> Read(int64_t bytes, void* out) override {
    return ReadAt(Advance(bytes), bytes, out);
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t bytes) override {
    return ReadAt(Advance(bytes), bytes);
  }
  arrow::Status Seek(int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Result<int64_t> GetSize() override { return size_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  struct Block {
    int64_t start = 0;
    std::string bytes;
  };

  int64_t Available(int64_t position, int64_t bytes) const {
    return std::min(bytes, size_ - std::clamp<int64_t>(position, 0, size_));
  }

  int64_t Advance(int64_t bytes) {
    return std::exchange(position_, position_ + Available(position_, bytes));
  }

  // Gives how many bytes it has filled.
  size_t FillSome(int64_t position, std::span<char> buffer) {
    if (position >= tail_.start) return CopyOut(tail_, position, buffer);
    const int64_t start = position - position % kBlockBytes;
    if (const auto kept = std::ranges::find(blocks_, start, &Block::start); kept != blocks_.end()) {
      blocks_.splice(blocks_.begin(), blocks_, kept);
    } else if (std::ssize(buffer) >= kBlockBytes) {
      bucket_.ReadRange(key_, position, buffer, entity_tag_);
      return buffer.size();
    } else {
      Block block{start, std::string(std::min(kBlockBytes, tail_.start - start), '\0')};
      bucket_.ReadRange(key_, start, block.bytes, entity_tag_);
      if (blocks_.size() == kBlocksKept) blocks_.pop_back();
      blocks_.push_front(std::move(block));
    }
    return CopyOut(blocks_.front(), position, buffer);
  }

  static size_t CopyOut(const Block& block, int64_t position, std::span<char> buffer) {
    return block.bytes.copy(buffer.data(), buffer.size(), position - block.start);
  }

  const Bucket bucket_;
  const std::string key_;
  const std::string entity_tag_;
  const int64_t size_;
  const Block tail_;
  std::mutex mutex_;
  std::list<Block> blocks_;  // The last used first.
  int64_t position_ = 0;
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> OpenObject(const Bucket& bucket, std::string key) {
  Reply end =
      bucket.Try({.key = key, .headers = {{"Range", fmt::format("bytes=-{}", kTailBytes)}}});
  if (end.IsAbsent()) return nullptr;
  if (end.status == 416) end = {};  // It is empty.
  if (!end.Succeeded()) throw bucket.Failure(end, key);
  const std::string_view range = net::HeaderValue(end.headers, "Content-Range");
  const int64_t size =
      std::max(ParseInt(range.substr(range.find('/') + 1)).value_or(0), std::ssize(end.body));
  return std::make_shared<ObjectFile>(bucket, std::move(key), size, std::move(end));
}

Upload::~Upload() {
  if (id_.empty()) return;
  try {
    bucket_.Try({.method = "DELETE", .key = key_, .query = {{"uploadId", id_}}});
  } catch (const std::exception&) {
    return;  // The parts are no object. The bucket's lifecycle rule removes them.
  }
}

void Upload::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const size_t room =
        (kFirstPartBytes << (entity_tags_.size() / kPartsPerDoubling)) - buffer_.size();
    buffer_ += bytes.substr(0, room);
    bytes.remove_prefix(std::min(room, bytes.size()));
    if (!bytes.empty()) SendBuffer();
  }
}

void Upload::CopyItself(uint64_t size) {
  for (uint64_t at = 0; at < size; at += kCopiedPartBytes) {
    const uint64_t last = std::min(at + kCopiedPartBytes, size) - 1;
    const Reply reply =
        SendPart({.headers = {{"x-amz-copy-source", bucket_.PathOf(key_)},
                              {"x-amz-copy-source-range", fmt::format("bytes={}-{}", at, last)}},
                  .body = ""});
    entity_tags_.push_back(ParseCopiedTag(reply.body));
  }
}

void Upload::Finish() {
  if (id_.empty()) {
    bucket_.Send({.method = "PUT", .key = key_, .body = std::move(buffer_)});
    return;
  }
  if (!buffer_.empty()) SendBuffer();
  const Reply reply = bucket_.Try({.method = "POST",
                                   .key = key_,
                                   .query = {{"uploadId", id_}},
                                   .body = CompletionDocument(entity_tags_)});
  if (!reply.Succeeded()) {
    // If an attempt whose answer was lost has completed it, the store knows the upload no longer.
    const std::optional<Reply> stored = bucket_.Head(key_);
    if (!stored || net::HeaderValue(stored->headers, kMarkHeader) != mark_)
      throw bucket_.Failure(reply, key_);
  }
  id_.clear();
}

Reply Upload::SendPart(Request request) {
  if (id_.empty()) {
    mark_ = NewUuid(SystemRandom);
    const Reply begun = bucket_.Send({.method = "POST",
                                      .key = key_,
                                      .query = {{"uploads", ""}},
                                      .headers = {{kMarkHeader, mark_}},
                                      .body = ""});
    id_ = ParseUploadId(begun.body);
    if (id_.empty()) throw bucket_.Failure(begun, key_);
  }
  request.method = "PUT";
  request.key = key_;
  request.query = {{"partNumber", std::to_string(entity_tags_.size() + 1)}, {"uploadId", id_}};
  return bucket_.Send(std::move(request));
}

void Upload::SendBuffer() {
  const Reply reply = SendPart({.body = std::exchange(buffer_, {})});
  entity_tags_.emplace_back(net::HeaderValue(reply.headers, "ETag"));
}

}  // namespace varve::storage::s3
