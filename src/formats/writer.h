// Writes typed batches as a file. Loading the file into the same columns gives the same rows.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "base/batch.h"
#include "formats/read_options.h"

namespace varve::formats {

// Takes the file's bytes, in order.
using ByteSink = std::function<void(std::string_view)>;

struct WriteOptions {
  Format format = Format::kCsv;

  // For CSV and TSV that a spreadsheet will open: text that it would run as a formula gets an
  // apostrophe in front, and the file starts with a byte-order mark. This is no longer exact.
  bool for_spreadsheet = false;

  // For Arrow: the stream format, which a reader can take as it arrives, and not the file format.
  bool as_stream = false;
};

class Writer {
 public:
  virtual ~Writer() = default;
  virtual void Write(const Batch& batch) = 0;
  virtual void Finish() = 0;
};

// Memory stays bounded however many rows are written.
std::unique_ptr<Writer> MakeWriter(const WriteOptions& options, Columns columns, ByteSink sink);

// By the name's extension, in any case.
std::optional<Format> FormatOfFileName(std::string_view name);

}  // namespace varve::formats
