#include "formats/csv/splitter.h"

#include <arrow/buffer.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/bytes/scan.h"

namespace varve::formats {
namespace {

constexpr size_t kFooterBytes = 32 * limits::kKiB;

// A line of one byte takes a whole row, so this is what bounds a block's memory.
constexpr size_t kMostCells = 4 * limits::kMiB;

// DOS ended its text files with this.
constexpr char kEndOfFileMark = '\x1A';

Error RecordTooLarge(std::string_view file, int64_t line, bool spans_lines) {
  Error error = Refusal(
      "record_too_large",
      fmt::format("{} has a record of more than {} MiB at line {}.", file,
                  limits::kRecordBytes / limits::kMiB, Grouped(line)),
      spans_lines
          ? "A quote on that line is probably never closed. Close it, or use --no-multiline."
          : "Check that the file is delimited text, with a record on each line.");
  return spans_lines ? std::move(error).CuredBy({"--no-multiline"}) : error;
}

}  // namespace

Splitter::Splitter(std::unique_ptr<ByteStream> text, std::string file)
    : stream_(std::move(text)), file_(std::move(file)) {}

// Arrow's pool hands back memory that earlier chunks have warmed.
void Splitter::Fill(size_t size) {
  if (stream_ended_ || rest_.size() >= size) return;
  std::shared_ptr<arrow::Buffer> larger = Check(arrow::AllocateBuffer(static_cast<int64_t>(size)));
  const std::span<char> room(larger->mutable_data_as<char>(), size);
  std::ranges::copy(rest_, room.begin());
  rest_ = {room.data(), rest_.size() + stream_->Read(room.subspan(rest_.size()))};
  buffer_ = std::move(larger);
  stream_ended_ = rest_.size() < size;
  if (stream_ended_ && rest_.ends_with(kEndOfFileMark)) rest_.remove_suffix(1);
}

// Leaves `spare` bytes after the cut, unless it is at the end.
size_t Splitter::FindCut(const Dialect& dialect, size_t size, size_t spare) {
  if (rest_.size() <= size + spare) Fill(size + 2 * kFooterBytes);
  while (true) {
    const std::optional<size_t> cut = FindRecordsPast(rest_, size, dialect);
    if (cut.value_or(rest_.size()) > size + limits::kRecordBytes) {
      std::string unescaped;
      RecordReader reader(rest_, line_, dialect, unescaped);
      Record record;
      while (reader.Next(record) && record.text.size() < limits::kRecordBytes - 2) {
      }
      throw RecordTooLarge(file_, record.line, record.last_line > record.line);
    }
    if (cut && *cut + spare <= rest_.size()) return *cut;
    if (stream_ended_) return rest_.size();
    Fill(std::min(2 * rest_.size() + kFooterBytes, size + limits::kRecordBytes + 2 * kFooterBytes));
  }
}

void Splitter::SkipTo(int64_t line) {
  for (; line_ < line && !(stream_ended_ && rest_.empty()); ++line_) {
    rest_.remove_prefix(FindCut({.multiline = false}, 0, 1));
  }
}

Chunk Splitter::Next(const Dialect& dialect, size_t size, size_t width) {
  const size_t most_lines = kMostCells / width;
  const size_t spare = std::min(kFooterBytes, most_lines);
  Chunk chunk{.first_line = line_};
  for (;; size /= 4) {
    const size_t cut = FindCut(dialect, size, spare);
    chunk.text = rest_.substr(0, cut);
    chunk.line_ends = CountLineEnds(chunk.text);
    if (std::cmp_less_equal(chunk.line_ends, most_lines) || size < most_lines) break;
  }
  rest_.remove_prefix(chunk.text.size());
  line_ += chunk.line_ends;
  chunk.last = done_ = stream_ended_ && rest_.empty();
  chunk.file_bytes = stream_->file_position() - reported_;
  reported_ += chunk.file_bytes;
  chunk.storage = buffer_;
  return chunk;
}

}  // namespace varve::formats
