// OpenBytes: a file as it is, or as it was before gzip or zstd.
#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/byte_stream.h"

namespace varve::formats {
namespace {

constexpr size_t kStepBytes = 128 * limits::kKiB;

class PlainBytes : public ByteStream {
 public:
  explicit PlainBytes(File file) : file_(std::move(file)) {}

  size_t Read(std::span<char> buffer) override {
    const size_t size = file_.ReadAt(position_, buffer);
    position_ += size;
    return size;
  }

  uint64_t file_position() const override { return position_; }

 private:
  File file_;
  uint64_t position_ = 0;
};

// A series of frames, which gzip calls members.
class FramedBytes : public ByteStream {
 public:
  FramedBytes(const Input& input, File file) : name_(input.name), file_(std::move(file)) {}
  FramedBytes(const FramedBytes&) = delete;
  FramedBytes& operator=(const FramedBytes&) = delete;

  size_t Read(std::span<char> buffer) final {
    size_t filled = 0;
    while (filled < buffer.size()) {
      if (unused_.empty()) unused_ = {packed_.data(), file_.ReadAt(used_, packed_)};
      if (unused_.empty() && between_frames_) break;
      const size_t room = std::min(buffer.size() - filled, kStepBytes);
      // Tape and some transfer tools pad a file with zeros.
      const size_t padding =
          between_frames_ ? std::min(unused_.find_first_not_of('\0'), unused_.size()) : 0;
      const Step step = padding > 0 ? Step{.used = padding, .frame_ended = true}
                                    : Expand(unused_, buffer.subspan(filled, room));
      if (step.used == 0 && step.produced == 0 && !step.frame_ended) throw Truncated();
      unused_.remove_prefix(step.used);
      used_ += step.used;
      filled += step.produced;
      produced_ += step.produced;
      between_frames_ = step.frame_ended;
      CheckExpansion(name_, used_, produced_);
    }
    return filled;
  }

  uint64_t file_position() const final { return used_; }

 protected:
  struct Step {
    size_t used = 0;
    size_t produced = 0;
    bool frame_ended = false;
  };

  virtual Step Expand(std::string_view packed, std::span<char> out) = 0;

  Error Damaged(std::string_view why) const {
    return Refusal("damaged_file", fmt::format("{} cannot be decompressed: {}.", name_, why),
                   "Get a fresh copy, or decompress it yourself.");
  }

 private:
  Error Truncated() const {
    return Refusal("truncated_file",
                   fmt::format("{} is truncated: its compressed data stops short.", name_),
                   "Copy or download it again.");
  }

  std::string name_;
  File file_;
  std::string packed_ = std::string(kStepBytes, '\0');
  std::string_view unused_;
  uint64_t used_ = 0;
  uint64_t produced_ = 0;
  bool between_frames_ = false;
};

class GzipBytes : public FramedBytes {
 public:
  GzipBytes(const Input& input, File file) : FramedBytes(input, std::move(file)) {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }
  ~GzipBytes() override { inflateEnd(&stream_); }

 private:
  Step Expand(std::string_view packed, std::span<char> out) override {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream_.avail_in = packed.size();
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = out.size();
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      throw Damaged(stream_.msg != nullptr ? stream_.msg : "it is not valid gzip");
    }
    const Step step{.used = packed.size() - stream_.avail_in,
                    .produced = out.size() - stream_.avail_out,
                    .frame_ended = status == Z_STREAM_END};
    if (step.frame_ended) inflateReset(&stream_);
    return step;
  }

  z_stream stream_{};
};

// zstd's own limit holds its window, and so its memory, to 128 MiB.
class ZstdBytes : public FramedBytes {
 public:
  ZstdBytes(const Input& input, File file) : FramedBytes(input, std::move(file)) {
    if (!stream_) throw std::bad_alloc();
  }

 private:
  Step Expand(std::string_view packed, std::span<char> out) override {
    ZSTD_inBuffer from{.src = packed.data(), .size = packed.size()};
    ZSTD_outBuffer to{.dst = out.data(), .size = out.size()};
    const size_t status = ZSTD_decompressStream(stream_.get(), &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_isError(status) != 0) throw Damaged(Lower(ZSTD_getErrorName(status)));
    return {.used = from.pos, .produced = to.pos, .frame_ended = status == 0};
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

enum class Compression { kNone, kGzip, kZstd };

Compression CompressionOf(const File& file) {
  std::string magic(4, '\0');
  file.ReadAt(0, magic);
  if (magic.starts_with("\x1f\x8b")) return Compression::kGzip;
  // The second is a frame to be skipped, with which parallel zstd starts.
  if (magic == "\x28\xb5\x2f\xfd" || magic == "\x50\x2a\x4d\x18") return Compression::kZstd;
  return Compression::kNone;
}

}  // namespace

std::string ReadSome(ByteStream& stream, size_t most) {
  std::string bytes;
  while (bytes.size() < most) {
    const size_t start = bytes.size();
    const size_t step = std::min(std::max(start, 16 * limits::kKiB), most - start);
    bytes.resize(start + step);
    bytes.resize(start + stream.Read(std::span(bytes).subspan(start)));
    if (bytes.size() < start + step) break;
  }
  return bytes;
}

std::unique_ptr<ByteStream> OpenBytes(const Input& input) {
  File file = File::Open(input.path);
  switch (CompressionOf(file)) {
    case Compression::kGzip:
      return std::make_unique<GzipBytes>(input, std::move(file));
    case Compression::kZstd:
      return std::make_unique<ZstdBytes>(input, std::move(file));
    case Compression::kNone:
      break;
  }
  return std::make_unique<PlainBytes>(std::move(file));
}

Input Decompressed(const Input& input) {
  if (CompressionOf(File::Open(input.path)) == Compression::kNone) return input;
  const std::unique_ptr<ByteStream> bytes = OpenBytes(input);
  return Spool(input.name, [&](std::span<char> buffer) { return bytes->Read(buffer); });
}

void CheckExpansion(std::string_view file, uint64_t used, uint64_t produced) {
  if (produced <= limits::kExpansionAllowance || produced / limits::kExpansionRatio <= used) return;
  throw Refusal("expands_too_far",
                fmt::format("{} expands to over {} times its size.", file, limits::kExpansionRatio),
                "If you trust it, load it without compression.");
}

}  // namespace varve::formats
