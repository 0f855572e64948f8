#include "formats/json/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "formats/bytes/scan.h"
#include "formats/json_text.h"

namespace varve::formats {
namespace {

constexpr size_t kBufferBytes = 128 * limits::kKiB;

constexpr std::array<bool, 256> SetOf(std::string_view characters) {
  std::array<bool, 256> set{};
  for (const char c : characters) set[static_cast<unsigned char>(c)] = true;
  return set;
}

constexpr auto kMattersInString = SetOf("\"\\\r\n");
constexpr auto kMattersOutside = SetOf("\"{}[]\r\n");
constexpr auto kEndsWord = SetOf("\"{}[],: \t\r\n");

size_t FindFirst(std::string_view text, size_t from, const std::array<bool, 256>& set) {
  while (from < text.size() && !set[static_cast<unsigned char>(text[from])]) ++from;
  return from;
}

// Moves towards the next backslash, line end or bracket outside a string, sixteen bytes at a time.
// It may stop short of that.
size_t PassPlainText(std::string_view text, size_t from, [[maybe_unused]] bool& in_string) {
#ifdef __SSE2__
  for (; from + 16 <= text.size(); from += 16) {
    const auto among = [at = &text[from]](auto... wanted) -> unsigned {
      return _mm_movemask_epi8((BytesEqual(at, wanted) | ...));
    };
    unsigned inside = among('"');  // Each bit becomes the parity of the quotes up to it.
    for (const unsigned step : {1U, 2U, 4U, 8U}) inside ^= inside << step;
    if (in_string) inside = ~inside;
    const unsigned stops = (among('{', '}', '[', ']') & ~inside) | among('\\', '\r', '\n');
    const int last = stops == 0 ? 15 : std::countr_zero(stops);
    in_string = (inside >> last & 1U) != 0;
    if (stops != 0) return from + last;
  }
#endif
  return from;
}

}  // namespace

Error BadJson(std::string_view file, int64_t line, std::string_view why) {
  return Refusal("bad_json", fmt::format("{} is not valid JSON on line {}: {}.", file, line, why),
                 "Correct it there. If it is not meant to be JSON, say what it is with --format.");
}

// How far into a string, array or object the scanner is.
struct JsonScanner::Progress {
  int64_t first_line = 0;
  size_t depth = 0;
  bool in_string = false;
  bool escaped = false;
  bool done = false;
};

JsonScanner::JsonScanner(std::string file, std::unique_ptr<ByteStream> text)
    : file_(std::move(file)), text_(std::move(text)), buffer_(kBufferBytes, '\0') {}

bool JsonScanner::Refill() {
  before_buffer_ = buffer_.back();
  rest_ = {buffer_.data(), text_->Read(buffer_)};
  return !rest_.empty();
}

void JsonScanner::CountLineEnd(size_t at) {
  const char* end = &rest_[at];
  const char before = end == buffer_.data() ? before_buffer_ : end[-1];
  if (*end == '\r' || before != '\r') ++line_;
}

int JsonScanner::Peek() {
  // JSON text sequences put the first between records, and DOS put the second at the end.
  constexpr std::string_view kIgnoredAtTop = "\x1e\x1a";
  while (!rest_.empty() || Refill()) {
    const char c = rest_.front();
    if (c == '\n' || c == '\r') {
      CountLineEnd(0);
    } else if (c != ' ' && c != '\t' && !(open_.empty() && kIgnoredAtTop.contains(c))) {
      return static_cast<unsigned char>(c);
    }
    rest_.remove_prefix(1);
  }
  return kEnd;
}

void JsonScanner::Enter() {
  const char closer = Peek() == '{' ? '}' : ']';
  if (open_.size() >= limits::kJsonDepth) throw TooDeep(line_);
  open_.push_back({.closer = closer, .line = line_});
  rest_.remove_prefix(1);
}

bool JsonScanner::NextItem() {
  Container& container = open_.back();
  const int next = Peek();
  if (next == container.closer) {
    rest_.remove_prefix(1);
    open_.pop_back();
    return false;
  }
  if (next != kEnd && std::exchange(container.has_items, true)) {
    if (next != ',') throw BadJson(file_, line_, "a comma or a closing bracket is missing");
    rest_.remove_prefix(1);
  }
  if (Peek() == kEnd) throw Truncated(container.line);
  return true;
}

std::string JsonScanner::ReadKey() {
  if (Peek() != '"') throw BadJson(file_, line_, "a key is missing, or not in double quotes");
  std::string quoted;
  AppendValue(quoted);
  if (Peek() == kEnd) throw Truncated(open_.back().line);
  if (Peek() != ':') throw BadJson(file_, line_, "a colon is missing");
  rest_.remove_prefix(1);
  if (!quoted.contains('\\')) return quoted.substr(1, quoted.size() - 2);
  std::vector<std::pair<CellKind, std::string>> key;
  if (!SplitJsonArray("[" + quoted + "]", key)) throw BadJson(file_, line_, "an escape is wrong");
  return key.front().second;
}

void JsonScanner::PassValue(std::string* copy) {
  const int first = Peek();
  if (first == kEnd) throw Truncated(open_.empty() ? line_ : open_.back().line);
  const bool nested = first == '"' || first == '{' || first == '[';
  if (!nested && kEndsWord[first]) {
    throw BadJson(file_, line_, fmt::format("there is a `{:c}` where a value should be", first));
  }
  Progress progress{.first_line = line_};
  for (size_t total = 0; !progress.done;) {
    if (rest_.empty() && !Refill()) {
      if (nested) throw Truncated(progress.first_line);
      return;
    }
    const size_t size = nested ? PassNested(progress) : FindFirst(rest_, 0, kEndsWord);
    if (!nested) progress.done = size < rest_.size();
    total += size;
    if (copy != nullptr && total > limits::kRecordBytes) {
      throw Refusal("record_too_large",
                    fmt::format("The record on line {} of {} is over {} MiB.", progress.first_line,
                                file_, limits::kRecordBytes / limits::kMiB),
                    "Look for a missing bracket there. If the records are a list within it, name "
                    "that with --records.");
    }
    if (copy != nullptr) copy->append(rest_.substr(0, size));
    rest_.remove_prefix(size);
  }
}

// Gives how much of the buffer belongs to the value.
size_t JsonScanner::PassNested(Progress& progress) {
  const std::string_view text = rest_;
  size_t at = std::exchange(progress.escaped, false) ? 1 : 0;
  for (;; ++at) {
    if (progress.depth > 0) at = PassPlainText(text, at, progress.in_string);
    at = FindFirst(text, at, progress.in_string ? kMattersInString : kMattersOutside);
    if (at == text.size()) return at;
    const char c = text[at];
    if (c == '"') {
      progress.in_string = !progress.in_string;
    } else if (c == '\\') {
      progress.escaped = ++at == text.size();
      if (progress.escaped) return at;
    } else if (c == '{' || c == '[') {
      if (++progress.depth + open_.size() > limits::kJsonDepth) throw TooDeep(progress.first_line);
    } else if (c == '}' || c == ']') {
      --progress.depth;
    } else if (progress.in_string) {
      throw BadJson(file_, line_, "a string is not closed");
    } else {
      CountLineEnd(at);
    }
    progress.done = progress.depth == 0 && !progress.in_string;
    if (progress.done) return at + 1;
  }
}

Error JsonScanner::Truncated(int64_t since) const {
  return Refusal(
      "truncated_file",
      fmt::format("{} ends before the JSON that starts on line {} is closed.", file_, since),
      "If it was cut short, copy it again. Otherwise add the missing bracket or quote.");
}

Error JsonScanner::TooDeep(int64_t line) const {
  return Refusal("nested_too_deeply",
                 fmt::format("The JSON on line {} of {} is nested over {} levels deep.", line,
                             file_, limits::kJsonDepth),
                 "Look for missing closing brackets, or flatten it.");
}

}  // namespace varve::formats
