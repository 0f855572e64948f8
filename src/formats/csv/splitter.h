// Cuts a stream of delimited text into chunks of whole records. This is the serial part of
// reading, so it does as little as it can.
#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "formats/byte_stream.h"
#include "formats/csv/records.h"

namespace varve::formats {

struct Chunk {
  std::string_view text;
  int64_t first_line = 1;
  int64_t line_ends = 0;
  uint64_t file_bytes = 0;  // How much more of the file on disk has been used.
  bool last = false;
  std::shared_ptr<arrow::Buffer> storage;
};

class Splitter {
 public:
  // `file` is for messages.
  Splitter(std::unique_ptr<ByteStream> text, std::string file);

  // Passes over lines, whatever quotes they hold, to the start of this one.
  void SkipTo(int64_t line);

  // About `size` bytes, or less if a table of `width` columns would have too many cells. The last
  // chunk is long enough to hold a footer. Refuses a record past the limit.
  Chunk Next(const Dialect& dialect, size_t size, size_t width = 1);

  bool done() const { return done_; }

 private:
  void Fill(size_t size);
  size_t FindCut(const Dialect& dialect, size_t size, size_t spare);

  std::unique_ptr<ByteStream> stream_;
  std::string file_;
  std::shared_ptr<arrow::Buffer> buffer_;
  std::string_view rest_;
  int64_t line_ = 1;
  uint64_t reported_ = 0;
  bool stream_ended_ = false;
  bool done_ = false;
};

}  // namespace varve::formats
