// A file's bytes from start to end, as the layers of compression and encoding come off.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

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

// Undoes gzip or zstd, known by content. Refuses a file that is truncated or expands too far.
std::unique_ptr<ByteStream> OpenBytes(const Input& input);

// The name of the text's encoding: `stated` if given, else found from its mark or its content.
std::string FindEncoding(const Input& input, const std::optional<std::string>& stated);

// OpenBytes as valid UTF-8, without a byte-order mark.
std::unique_ptr<ByteStream> OpenText(const Input& input, const std::string& encoding);

}  // namespace varve::formats
