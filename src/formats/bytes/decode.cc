// OpenText: bytes in any encoding, as valid UTF-8.
#include <simdutf.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/limits.h"
#include "base/text.h"
#include "formats/byte_stream.h"
#include "formats/bytes/find_encoding.h"

namespace varve::formats {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr size_t kStepBytes = 64 * limits::kKiB;

// Moves what fits from the front of `waiting` to `buffer`, and gives its size.
size_t Drain(std::string_view& waiting, std::span<char> buffer) {
  const size_t size = waiting.copy(buffer.data(), buffer.size());
  waiting.remove_prefix(size);
  return size;
}

// Passes over the next `count` bytes, and gives the line that follows them.
int64_t Skip(ByteStream& stream, uint64_t count) {
  LineCounter lines;
  while (count > 0) {
    const std::string piece = ReadSome(stream, std::min<uint64_t>(count, kStepBytes));
    if (piece.empty()) break;
    lines.Pass(piece);
    count -= piece.size();
  }
  return lines.line();
}

icu::LocalUConverterPointer StrictConverter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
  Invariant(U_SUCCESS(status), "an encoding that was found can be decoded");
  return converter;
}

class ConvertedText : public ByteStream {
 public:
  ConvertedText(Input input, std::string encoding)
      : input_(std::move(input)), encoding_(std::move(encoding)) {
    ConvertMore();
    if (waiting_.starts_with(kByteOrderMark)) waiting_.remove_prefix(kByteOrderMark.size());
  }

  size_t Read(std::span<char> buffer) override {
    size_t filled = Drain(waiting_, buffer);
    while (filled < buffer.size() && !ended_) {
      ConvertMore();
      filled += Drain(waiting_, buffer.subspan(filled));
    }
    return filled;
  }

  uint64_t file_position() const override { return bytes_->file_position(); }

 private:
  void ConvertMore() {
    const std::string raw = ReadSome(*bytes_, kStepBytes);
    ended_ = raw.size() < kStepBytes;
    // A byte gives at most two characters, and a few may be left from the last piece.
    text_.resize(8 * raw.size() + 4 * pivot_.size());
    const char* source = raw.c_str();
    char* target = text_.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, text_.data() + text_.size(), &source,
                   raw.c_str() + raw.size(), pivot_.begin(), &pivot_read_, &pivot_written_,
                   pivot_.end(), /*reset=*/false, /*flush=*/ended_, &status);
    waiting_ = {text_.data(), target};
    lines_.Pass(waiting_);
    if (U_SUCCESS(status)) return;
    // What came just before the bad bytes is still in the pivot.
    for (const char16_t c : std::span(pivot_read_, pivot_written_)) {
      if (c == '\n' || c == '\r') lines_.Pass(c == '\n' ? "\n" : "\r");
    }
    throw BadEncoding(input_, encoding_, lines_.line());
  }

  Input input_;
  std::string encoding_;
  std::unique_ptr<ByteStream> bytes_ = OpenBytes(input_);
  icu::LocalUConverterPointer from_ = StrictConverter(encoding_);
  icu::LocalUConverterPointer to_ = StrictConverter("utf-8");
  std::array<char16_t, 1024> pivot_{};
  char16_t* pivot_read_ = pivot_.begin();
  char16_t* pivot_written_ = pivot_.begin();
  std::string text_;
  std::string_view waiting_;
  LineCounter lines_;
  bool ended_ = false;
};

// Reads straight into the caller's buffer, and checks the bytes there.
class Utf8Text : public ByteStream {
 public:
  Utf8Text(Input input, bool may_be_other, std::function<void(const std::string&)> settled)
      : input_(std::move(input)), may_be_other_(may_be_other), settled_(std::move(settled)) {
    if (ReadSome(*bytes_, kByteOrderMark.size()) == kByteOrderMark) {
      checked_ = kByteOrderMark.size();
    } else {
      bytes_ = OpenBytes(input_);
    }
  }

  size_t Read(std::span<char> buffer) override {
    if (converted_) return converted_->Read(buffer);
    const size_t drained = Drain(waiting_, buffer);
    const std::span<char> rest = buffer.subspan(drained);
    const std::string_view text(rest.data(), bytes_->Read(rest));
    if (text.empty()) return drained;
    const bool ascii = may_be_other_ && simdutf::validate_ascii(text.data(), text.size());
    const size_t valid = ascii ? text.size() : ValidPart(text);
    if (valid == text.size()) {
      may_be_other_ = ascii;
      checked_ += text.size() + waiting_.size();
      return drained + text.size();
    }
    if (!may_be_other_) {
      throw BadEncoding(input_, "utf-8", Skip(*OpenBytes(input_), checked_ + valid));
    }
    const std::string encoding = FindLegacyEncoding(input_);
    if (settled_) settled_(encoding);
    converted_ = std::make_unique<ConvertedText>(input_, encoding);
    Skip(*converted_, checked_);
    return converted_->Read(buffer);
  }

  uint64_t file_position() const override {
    return (converted_ ? converted_ : bytes_)->file_position();
  }

 private:
  // How much of `text` is UTF-8. If it ends inside a character, reads the rest of that ahead.
  size_t ValidPart(std::string_view text) {
    const size_t whole = simdutf::trim_partial_utf8(text.data(), text.size());
    const simdutf::result check = simdutf::validate_utf8_with_errors(text.data(), whole);
    if (check.error != simdutf::SUCCESS || whole == text.size()) return check.count;
    const std::string_view start = text.substr(whole);
    const size_t length = std::countl_one(static_cast<unsigned char>(start[0]));
    ahead_ = ReadSome(*bytes_, length - std::min(length, start.size()));
    waiting_ = ahead_;
    return IsUtf8(std::string(start) + ahead_) ? text.size() : whole;
  }

  Input input_;
  bool may_be_other_;
  std::function<void(const std::string&)> settled_;
  std::unique_ptr<ByteStream> bytes_ = OpenBytes(input_);
  std::unique_ptr<ByteStream> converted_;  // Takes over if the text turns out not to be UTF-8.
  uint64_t checked_ = 0;
  std::string ahead_;
  std::string_view waiting_;
};

}  // namespace

std::unique_ptr<ByteStream> OpenText(const Input& input, const std::string& encoding,
                                     std::function<void(const std::string&)> settled) {
  if (encoding != "utf-8" && encoding != kAsciiSoFar) {
    return std::make_unique<ConvertedText>(input, encoding);
  }
  return std::make_unique<Utf8Text>(input, encoding == kAsciiSoFar, std::move(settled));
}

}  // namespace varve::formats
