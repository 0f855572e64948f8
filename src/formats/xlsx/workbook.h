// What a workbook's sheets share: their list, the number formats and the table of texts.
#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "formats/xlsx/numbers.h"
#include "formats/xlsx/package.h"

namespace varve::formats {

struct Sheet {
  std::string name;
  std::string part;
  bool hidden = false;
};

struct Workbook {
  std::vector<Sheet> sheets;  // In the order of their tabs, without charts.
  bool counts_from_1904 = false;
  std::vector<NumberFormat> styles;
  std::string texts;  // The shared ones, end to end.
  std::vector<uint32_t> text_ends;

  std::string_view SharedText(size_t index) const;
};

// Refuses an archive that is no workbook, saying what it is, and one whose shared texts pass
// 512 MiB. `file` is for messages.
Workbook ReadWorkbook(const Package& package, const std::string& file);

// Appends a shared or inline text: all of its runs, without their pronunciation guides.
void AppendRichText(pugi::xml_node element, std::string& out);

// Appends an element's text, undoing the _x000D_ form of what XML cannot hold.
void AppendUnescaped(pugi::xml_node element, std::string& out);

}  // namespace varve::formats
