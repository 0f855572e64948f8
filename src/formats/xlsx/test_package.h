// For tests and the fuzz target: a workbook made of XML in memory, with no archive around it.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "formats/xlsx/package.h"

namespace varve::formats {

using Parts = std::map<std::string, std::string>;

// Two sheets, of which the first has `rows`. Each argument is what its list holds.
inline Parts WorkbookParts(const std::string& rows, const std::string& texts,
                           const std::string& formats) {
  return {
      {"xl/workbook.xml", R"(<workbook><sheets><sheet name="First" r:id="a"/>)"
                          R"(<sheet name="Second" r:id="b"/></sheets></workbook>)"},
      {"xl/_rels/workbook.xml.rels",
       R"(<Relationships><Relationship Id="a" Type="x/worksheet" Target="first.xml"/>)"
       R"(<Relationship Id="b" Type="x/worksheet" Target="/xl/second.xml"/></Relationships>)"},
      {"xl/first.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"},
      {"xl/second.xml", "<worksheet><sheetData/></worksheet>"},
      {"xl/sharedStrings.xml", "<sst>" + texts + "</sst>"},
      {"xl/styles.xml",
       "<styleSheet><numFmts>" + formats +
           R"(</numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="21"/>)"
           R"(<xf numFmtId="46"/><xf numFmtId="164"/></cellXfs></styleSheet>)"}};
}

// `parts` must outlive the package.
inline Package PackageOf(const Parts& parts) {
  class Part : public ByteStream {
   public:
    explicit Part(std::string_view bytes) : rest_(bytes) {}

    size_t Read(std::span<char> buffer) override {
      const size_t size = rest_.copy(buffer.data(), buffer.size());
      rest_.remove_prefix(size);
      return size;
    }

    uint64_t file_position() const override { return 0; }

   private:
    std::string_view rest_;
  };
  return [&parts](const std::string& path) -> std::unique_ptr<ByteStream> {
    const auto found = parts.find(path);
    return found == parts.end() ? nullptr : std::make_unique<Part>(found->second);
  };
}

}  // namespace varve::formats
