// A file's bytes from start to end, as the layers of compression and encoding come off.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/input.h"

namespace varve::formats {

class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // Fills `buffer` unless the stream ends first, and gives the number of bytes read.
  virtual size_t Read(std::span<char> buffer) = 0;

  // How many bytes of the file on disk have been used.
  virtual uint64_t file_position() const = 0;
};

// The next `most` bytes, or the rest if that is less.
std::string ReadSome(ByteStream& stream, size_t most);

// Undoes gzip or zstd, known by content. Refuses a file that is truncated or expands too far.
std::unique_ptr<ByteStream> OpenBytes(const Input& input);

// For a format that is not read from start to end: the input itself, or a decompressed copy.
Input Decompressed(const Input& input);

// Refuses with `expands_too_far` once `produced` bytes are too many to have come from `used`.
void CheckExpansion(std::string_view file, uint64_t used, uint64_t produced);

// The encoding of a long file that starts as plain ASCII. OpenText settles it when it meets the
// first other byte, so that UTF-8, the usual answer, costs no extra pass.
constexpr std::string_view kAsciiSoFar = "ascii";

// The name of the text's encoding, in lowercase: `stated` if given, else found from its mark or
// its content. Refuses a file that mixes UTF-8 with another encoding.
std::string FindEncoding(const Input& input, const std::optional<std::string>& stated);

// OpenBytes as valid UTF-8, without a byte-order mark. Refuses with `bad_encoding`, and the line,
// bytes that the encoding does not have. `settled` is told if kAsciiSoFar turns out not to be
// UTF-8.
std::unique_ptr<ByteStream> OpenText(const Input& input, const std::string& encoding,
                                     std::function<void(const std::string&)> settled = {});

}  // namespace varve::formats
