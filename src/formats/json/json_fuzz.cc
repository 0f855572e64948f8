// Reads any bytes as a JSON file, through compression and encodings, and as one JSON value. The
// last byte chooses the options.
#include <cstdint>

#include "formats/json/json_source.h"
#include "formats/json_text.h"
#include "formats/test_source.h"

namespace varve::formats {
namespace {

void ReadAsFile(std::string_view bytes, uint8_t choices) {
  ReadOptions options;
  Columns known;
  if ((choices & 1U) != 0) options.records = "a.b";
  if ((choices & 2U) != 0) known = {{.name = "a", .type = Type::kJson}, {.name = "b.c"}};
  const Format format = (choices & 4U) != 0 ? Format::kJsonLines : Format::kJson;
  const std::string outcome = OrRefusal(
      [&] { return Join(RecordsOf(*OpenJson(InputOf("fuzz", bytes), {options, known}, format))); });
  Invariant(IsUtf8(outcome), "cells and messages are UTF-8");
}

void ReadAsValue(std::string_view bytes) {
  const std::optional<std::string> canonical = CanonicalJson(bytes);
  Invariant(!canonical || CanonicalJson(*canonical) == canonical, "canonical JSON stays as it is");
  std::vector<std::pair<CellKind, std::string>> items;
  Invariant(SplitJsonArray(bytes, items) == (canonical && canonical->starts_with('[')),
            "exactly the arrays can be split");
}

}  // namespace
}  // namespace varve::formats

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size - 1);
  varve::formats::ReadAsFile(bytes, data[size - 1]);
  varve::formats::ReadAsValue(bytes);
  return 0;
}
