// Reads any bytes as the XML of a workbook. Form feeds divide them into a sheet's rows, the shared
// texts, a number format, and then whole parts that replace the usual ones.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "formats/test_source.h"
#include "formats/xlsx/test_package.h"
#include "formats/xlsx/xlsx_source.h"

namespace varve::formats {
namespace {

void ReadAsWorkbook(std::string_view bytes) {
  std::vector<std::string> pieces = Split(bytes, '\f');
  pieces.resize(std::max<size_t>(pieces.size(), 3));
  Parts parts = WorkbookParts(
      pieces[0], pieces[1], fmt::format(R"(<numFmt numFmtId="164" formatCode="{}"/>)", pieces[2]));
  auto part = parts.begin();
  for (size_t i = 3; i < pieces.size() && part != parts.end(); ++i, ++part) {
    if (!pieces[i].empty()) part->second = pieces[i];
  }
  const ReadOptions options;
  const Columns known;
  const std::string outcome = OrRefusal([&] {
    return Join(RecordsOf(*OpenXlsx("fuzz", [&] { return PackageOf(parts); }, {options, known})));
  });
  Invariant(IsUtf8(outcome), "cells and messages are UTF-8");
}

}  // namespace
}  // namespace varve::formats

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  varve::formats::ReadAsWorkbook({reinterpret_cast<const char*>(data), size});
  return 0;
}
