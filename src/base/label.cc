#include "base/label.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace varve {
namespace {

void CheckText(std::string_view what, std::string_view text, size_t most_bytes) {
  if (text.size() > most_bytes) {
    throw Refusal("bad_text",
                  fmt::format("{} takes at most {}.", what,
                              Counted(static_cast<int64_t>(most_bytes), "byte")),
                  "Shorten it.");
  }
  if (!IsUtf8(text) || text.contains('\0')) {
    throw Refusal("bad_text", fmt::format("{} holds bytes that are not text.", what),
                  "Give it in UTF-8.");
  }
}

}  // namespace

void CheckLabel(std::string_view what, std::string_view text) {
  CheckText(what, text, limits::kLabelBytes);
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
  if (Trim(text).empty() || std::ranges::any_of(text, is_control)) {
    throw Refusal("bad_text", fmt::format("{} is blank, or holds a control character.", what),
                  "Give one line of text.");
  }
}

void CheckDescription(std::string_view what, std::string_view text) {
  CheckText(what, text, limits::kDescriptionBytes);
}

}  // namespace varve
