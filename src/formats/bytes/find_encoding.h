// The steps of FindEncoding that others need too.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "formats/input.h"

namespace varve::formats {

// The form of Unicode that a file's start shows, by its mark or by its pattern of zeros.
std::optional<std::string> UnicodeEncoding(std::string_view head);

// Reads the whole of a file that is known not to be UTF-8. Refuses one that partly is, and one
// that no encoding makes sense of.
std::string FindLegacyEncoding(const Input& input);

// "orders.csv is not valid utf-8 on line 7", and what to do.
Error BadEncoding(const Input& input, std::string_view encoding, int64_t line);

// Counts lines in text that comes in pieces, whichever way they end.
class LineCounter {
 public:
  void Pass(std::string_view text);
  int64_t line() const { return 1 + (feeds_ > 0 ? feeds_ : returns_); }

 private:
  int64_t feeds_ = 0;
  int64_t returns_ = 0;
};

}  // namespace varve::formats
