#include "formats/xlsx/workbook.h"

#include <fmt/format.h>
#include <simdutf.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

#include "base/limits.h"
#include "base/text.h"
#include "formats/xlsx/xml_elements.h"

namespace varve::formats {
namespace {

namespace fs = std::filesystem;

// Any cell may refer to any shared text, so all of them are held in memory.
constexpr size_t kSharedTextBytes = 512 * limits::kMiB;

// Longer formats than this are beyond Excel, and would let a small file pad every cell.
constexpr size_t kFormatCodeBytes = 1024;

struct Relationship {
  std::string kind;  // The last word of its type, which is the same in both kinds of OOXML.
  std::string part;
};

using Relationships = std::map<std::string, Relationship, std::less<>>;

// Calls `use` with the root element of a part that is small enough to hold, if it exists.
void WithRoot(const Package& package, const std::string& file, const std::string& part,
              const char* root, const std::function<void(pugi::xml_node)>& use) {
  std::unique_ptr<ByteStream> bytes = package(part);
  if (!bytes) return;
  XmlElements elements(file, std::move(bytes), root, 0);
  use(elements.Next());
}

Relationships RelationshipsOf(const Package& package, const std::string& file,
                              const fs::path& part) {
  Relationships found;
  const fs::path folder = part.parent_path();
  const fs::path list = folder / "_rels" / (part.filename().string() + ".rels");
  WithRoot(package, file, list, "Relationships", [&](pugi::xml_node root) {
    for (const pugi::xml_node entry : root) {
      const std::string_view type = Attribute(entry, "Type");
      const std::string_view target = Attribute(entry, "Target");
      if (target.size() > limits::kKiB) continue;
      found[std::string(Attribute(entry, "Id"))] = {
          .kind = std::string(type.substr(type.rfind('/') + 1)),
          .part = (folder / target).lexically_normal().relative_path()};
    }
  });
  return found;
}

std::string PartOfKind(const Relationships& relationships, std::string_view kind,
                       std::string usual) {
  for (const auto& [id, relationship] : relationships) {
    if (relationship.kind == kind) return relationship.part;
  }
  return usual;
}

void ReadSheets(pugi::xml_node root, const Relationships& relationships, Workbook& workbook) {
  const std::string_view flag = Attribute(Child(root, "workbookPr"), "date1904");
  workbook.counts_from_1904 = flag == "1" || flag == "true";
  for (const pugi::xml_node sheet : Child(root, "sheets")) {
    const auto target = relationships.find(Attribute(sheet, "id"));
    if (target == relationships.end() || target->second.kind != "worksheet") continue;
    const std::string_view state = Attribute(sheet, "state");
    workbook.sheets.push_back({.name = RepairUtf8(Attribute(sheet, "name")),
                               .part = target->second.part,
                               .hidden = state == "hidden" || state == "veryHidden"});
  }
}

void ReadStyles(pugi::xml_node root, Workbook& workbook) {
  const auto id_of = [](pugi::xml_node node) {
    return ParseInt(Attribute(node, "numFmtId")).value_or(0);
  };
  std::map<int64_t, NumberFormat> custom;
  for (const pugi::xml_node format : Child(root, "numFmts")) {
    const std::string_view code = Attribute(format, "formatCode");
    custom[id_of(format)] = ParseNumberFormat(code.substr(0, kFormatCodeBytes));
  }
  for (const pugi::xml_node style : Child(root, "cellXfs")) {
    const auto own = custom.find(id_of(style));
    workbook.styles.push_back(own != custom.end() ? own->second
                                                  : BuiltInNumberFormat(id_of(style)));
  }
}

void ReadTexts(std::unique_ptr<ByteStream> bytes, const std::string& file, Workbook& workbook) {
  if (!bytes) return;
  XmlElements items(file, std::move(bytes), "si", 1);
  while (const pugi::xml_node item = items.Next()) {
    AppendRichText(item, workbook.texts);
    workbook.text_ends.push_back(workbook.texts.size());
    if (workbook.texts.size() + sizeof(uint32_t) * workbook.text_ends.size() > kSharedTextBytes) {
      throw Refusal("workbook_too_large",
                    fmt::format("{} holds over {} MiB of different texts.", file,
                                kSharedTextBytes / limits::kMiB),
                    "Save the sheet as CSV, and load that.");
    }
  }
}

Error NoWorkbook(const Package& package, const std::string& file) {
  const auto refusal = [&](std::string_view what, const char* hint) {
    return Refusal("unsupported_format",
                   fmt::format("{} is {}, which varve does not read.", file, what), hint);
  };
  constexpr const char* kSaveAgain = "Open it and save its table as .xlsx or CSV.";
  if (package("xl/workbook.bin")) return refusal("a binary workbook (.xlsb)", kSaveAgain);
  if (package("content.xml")) return refusal("an OpenDocument file", kSaveAgain);
  if (package("word/document.xml")) return refusal("a Word document", kSaveAgain);
  return refusal("a zip archive", "Unpack it, and load what it holds.");
}

// The code unit that `text` starts with, if it starts with one such as _x000D_.
std::optional<char16_t> EscapeAt(std::string_view text) {
  if (text.size() < 7 || !text.starts_with("_x") || text[6] != '_') return std::nullopt;
  uint16_t unit = 0;
  if (std::from_chars(&text[2], &text[6], unit, 16).ptr != &text[6]) return std::nullopt;
  return unit;
}

}  // namespace

std::string_view Workbook::SharedText(size_t index) const {
  const size_t begin = index == 0 ? 0 : text_ends[index - 1];
  return std::string_view(texts).substr(begin, text_ends[index] - begin);
}

Workbook ReadWorkbook(const Package& package, const std::string& file) {
  const std::string main =
      PartOfKind(RelationshipsOf(package, file, ""), "officeDocument", "xl/workbook.xml");
  if (main.ends_with(".bin") || main.starts_with("word/") || !package(main)) {
    throw NoWorkbook(package, file);
  }
  const Relationships parts = RelationshipsOf(package, file, main);
  Workbook workbook;
  WithRoot(package, file, main, "workbook",
           [&](pugi::xml_node root) { ReadSheets(root, parts, workbook); });
  if (workbook.sheets.empty()) throw DamagedWorkbook(file, "it has no sheet of cells");
  WithRoot(package, file, PartOfKind(parts, "styles", "xl/styles.xml"), "styleSheet",
           [&](pugi::xml_node root) { ReadStyles(root, workbook); });
  ReadTexts(package(PartOfKind(parts, "sharedStrings", "xl/sharedStrings.xml")), file, workbook);
  return workbook;
}

void AppendRichText(pugi::xml_node element, std::string& out) {
  for (const pugi::xml_node piece : element) {
    const std::string_view name = LocalName(piece.name());
    if (name == "t") AppendUnescaped(piece, out);
    if (name == "r") AppendUnescaped(Child(piece, "t"), out);
  }
}

void AppendUnescaped(pugi::xml_node element, std::string& out) {
  const size_t start = out.size();
  AppendContent(element, out);
  if (out.find("_x", start) == std::string::npos) return;
  const std::string escaped = out.substr(start);
  out.resize(start);
  for (std::string_view rest = escaped; !rest.empty();) {
    // Escapes that follow each other may be the halves of one character.
    std::u16string units;
    for (; EscapeAt(rest); rest.remove_prefix(7)) units += *EscapeAt(rest);
    if (units.empty()) {
      out += rest.front();
      rest.remove_prefix(1);
      continue;
    }
    std::string text(3 * units.size(), '\0');
    text.resize(simdutf::convert_utf16_to_utf8(units.data(), units.size(), text.data()));
    out += text.empty() ? "\xff" : text;  // Half a character must not pass for text.
  }
}

}  // namespace varve::formats
