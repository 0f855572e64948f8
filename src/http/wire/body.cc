#include "http/wire/body.h"

#include <fmt/format.h>

#define ZLIB_CONST  // NOLINT: zlib's own switch.
#include <zlib.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/byte_stream.h"

namespace varve::http {
namespace {

Error BadGzip(std::string_view complaint) {
  return Refusal("bad_request", fmt::format("The request's gzip body is {}.", complaint),
                 "Compress it again, or leave out Content-Encoding.");
}

class Gunzip {
 public:
  explicit Gunzip(const ByteSink& sink) : sink_(sink) {
    constexpr int kGzipOnly = MAX_WBITS + 16;
    if (inflateInit2(&stream_, kGzipOnly) != Z_OK) throw std::bad_alloc();
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&stream_); }

  void Take(std::string_view bytes) {
    used_ += bytes.size();
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = bytes.size();
    while (stream_.avail_in > 0 || (stream_.avail_out == 0 && !ended_)) {
      if (ended_) inflateReset(&stream_);  // Files that were joined are one file.
      stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
      stream_.avail_out = buffer_.size();
      const int result = inflate(&stream_, Z_NO_FLUSH);
      ended_ = result == Z_STREAM_END;
      if (!ended_ && result != Z_OK && result != Z_BUF_ERROR) throw BadGzip("damaged");
      const size_t size = buffer_.size() - stream_.avail_out;
      produced_ += size;
      formats::CheckExpansion("The request's body", used_, produced_);
      if (size > 0) sink_({buffer_.data(), size});
    }
  }

  void Finish() const {
    if (!ended_) throw BadGzip("cut short");
  }

 private:
  const ByteSink& sink_;
  z_stream stream_{};
  std::string buffer_ = std::string(256 * limits::kKiB, '\0');
  uint64_t used_ = 0;
  uint64_t produced_ = 0;
  bool ended_ = false;
};

}  // namespace

operations::Body BodyOf(Exchange& exchange) {
  const Request& request = exchange.request();
  if (Lower(request.Header("Content-Type")).starts_with("multipart/")) {
    throw Refusal("unsupported_body", "The request's body is a form.",
                  "Send the file itself as the body, as curl's --data-binary does.");
  }
  const std::string encoding = Lower(request.Header("Content-Encoding"));
  if (encoding.empty() || encoding == "identity") {
    return {request.body_size, [&exchange](const ByteSink& sink) { exchange.ReadBody(sink); }};
  }
  if (encoding != "gzip") {
    throw Refusal("unsupported_body",
                  fmt::format("The Content-Encoding {} is not known.", Shorten(encoding)),
                  "Send the body as it is, or with gzip.");
  }
  return {std::nullopt, [&exchange](const ByteSink& sink) {
            Gunzip gunzip(sink);
            exchange.ReadBody([&](std::string_view bytes) { gunzip.Take(bytes); });
            gunzip.Finish();
          }};
}

std::string WholeBody(Exchange& exchange, size_t most) {
  const auto check = [most](uint64_t size) {
    if (size <= most) return;
    throw Refusal(
        "too_large",
        fmt::format("The request is over {}.", Counted(static_cast<int64_t>(most), "byte")),
        "Send less at once, or upload the rows as a file.");
  };
  check(exchange.request().body_size.value_or(0));
  std::string text;
  BodyOf(exchange).read([&](std::string_view bytes) {
    check(text.size() + bytes.size());
    text += bytes;
  });
  return text;
}

}  // namespace varve::http
