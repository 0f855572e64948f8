// Steps through JSON text of any size, finding where values end without parsing them.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "formats/byte_stream.h"

namespace varve::formats {

// "orders.json is not valid JSON on line 7: `why`."
Error BadJson(std::string_view file, int64_t line, std::string_view why);

// Refuses only what it cannot step over: a string or bracket that is never closed, and a value
// past the limits. The rest is for the parser to check.
class JsonScanner {
 public:
  static constexpr int kEnd = -1;

  JsonScanner(std::string file, std::unique_ptr<ByteStream> text);

  // The next character that is not a space, or kEnd.
  int Peek();

  // Enters the array or object that comes next.
  void Enter();

  // Within it: moves to the next item and gives true, or leaves it and gives false.
  bool NextItem();

  // At an object's item: its key, without escapes. Moves on to the value.
  std::string ReadKey();

  void SkipValue() { PassValue(nullptr); }
  void AppendValue(std::string& out) { PassValue(&out); }

  const std::string& file() const { return file_; }
  int64_t line() const { return line_; }
  size_t depth() const { return open_.size(); }
  bool in_object() const { return open_.back().closer == '}'; }
  uint64_t file_position() const { return text_->file_position(); }

 private:
  struct Container {
    char closer;
    int64_t line;
    bool has_items = false;
  };
  struct Progress;

  bool Refill();
  void PassValue(std::string* copy);
  size_t PassNested(Progress& progress);
  void CountLineEnd(size_t at);
  Error Truncated(int64_t since) const;
  Error TooDeep(int64_t line) const;

  std::string file_;
  std::unique_ptr<ByteStream> text_;
  std::string buffer_;
  std::string_view rest_;  // Of the buffer.
  char before_buffer_ = '\0';
  int64_t line_ = 1;
  std::vector<Container> open_;
};

}  // namespace varve::formats
