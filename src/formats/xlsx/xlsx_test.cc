#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "formats/test_source.h"
#include "formats/xlsx/test_package.h"
#include "formats/xlsx/xlsx_source.h"

namespace varve::formats {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string Read(const Parts& parts, const ReadOptions& options = {}, const Columns& known = {}) {
  return OrRefusal([&] {
    const auto open = [&] { return PackageOf(parts); };
    return Join(RecordsOf(*OpenXlsx("f", open, {options, known})), " | ");
  });
}

// Each line is a row, and each of its cells between commas is a number, a text or nothing.
std::string Rows(std::string_view grid) {
  std::string xml;
  for (const std::string& line : Split(grid, '\n')) {
    xml += "<row>";
    for (const std::string& cell : Split(line, ',')) {
      const bool is_text = !cell.empty() && !ParseInt(cell);
      xml += is_text ? R"(<c t="inlineStr"><is><t>)" + cell + "</t></is></c>"
                     : "<c><v>" + cell + "</v></c>";
    }
    xml += "</row>";
  }
  return xml;
}

Parts Sheet(std::string_view grid) { return WorkbookParts(Rows(grid), "", ""); }

Parts OneCell(const std::string& cell, std::string_view format = "General") {
  return WorkbookParts(
      Rows("a") + "<row>" + cell + "</row>",
      R"(<si><t> x </t></si><si><r><t>ri</t></r><r><t> </t></r><r><t>ch</t></r><rPh><t>no</t></rPh></si>)",
      fmt::format(R"(<numFmt numFmtId="164" formatCode='{}'/>)", format));
}

TEST(XlsxTest, ReadsEachKindOfCell) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"(<c t="s"><v>0</v></c>)", "' x '"},
      {R"(<c t="s"><v>1</v></c>)", "'ri ch'"},
      {R"(<x:c t="inlineStr"><x:is><x:t>&lt;<![CDATA[</row>]]></x:t></x:is></x:c>)", "'<</row>'"},
      {R"(<c t="str"><f>A1</f><v>a_x000D_b_x005F_x000D__xD83D__xDE00_</v></c>)", "'a\rb_x000D_😀'"},
      {R"(<c t="b"><v>1</v></c>)", "true"},
      {R"(<c t="e"><v>#N/A</v></c>)", "#N/A"},
      {R"(<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>)", "0.3"},
      {R"(<c><v>1.1000000000000001E-2</v></c>)", "0.011"},
      {R"(<c><v>9007199254740993</v></c>)", "9007199254740993"},
      {R"(<c><v>-1.23456789012345E+17</v></c>)", "-123456789012345000"},
      {R"(<c><v>1E+300</v></c>)", "1e+300"},
      {R"(<c s="1"><v>45360</v></c>)", "@2024-03-09"},
      {R"(<c s="1"><v>45360.5</v></c>)", "@2024-03-09T12:00:00"},
      {R"(<c s="1"><v>59</v></c>)", "@1900-02-28"},
      {R"(<c s="1"><v>60</v></c>)", "'1900-02-29'"},
      {R"(<c s="2"><v>45360.333333333299</v></c>)", "@2024-03-09T08:00:00"},
      {R"(<c s="3"><v>0.75</v></c>)", "@18:00:00"},
      {R"(<c s="4"><v>1.5</v></c>)", "'36:00:00'"},
      {R"(<c s="1" t="d"><v>2024-03-09T00:00:00</v></c>)", "@2024-03-09"},
  };
  for (const auto& [cell, shown] : cases) {
    EXPECT_EQ(Read(OneCell(cell), {.header = true}), "a=" + shown) << cell;
  }
}

TEST(XlsxTest, AFormatSaysWhatANumberIs) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"([$-407]dd\.mm\.yyyy;@)", "@1901-02-20"},
      {"mmm", "@1901-02-20"},
      {"YYYY-MM-DD HH:MM:SS.000", "@1901-02-20T00:00:00"},
      {R"(0.0 "days")", "417"},
      {R"([Red]#,##0.00\ [$USD])", "417"},
      {"General", "417"},
      {"00000", "'00417'"},
  };
  for (const auto& [format, shown] : cases) {
    EXPECT_EQ(Read(OneCell(R"(<c s="5"><v>417</v></c>)", format), {.header = true}), "a=" + shown)
        << format;
  }
}

TEST(XlsxTest, DatesMayCountFrom1904) {
  Parts parts = OneCell(R"(<c s="1"><v>43898</v></c>)");
  parts["xl/workbook.xml"].insert(std::size("<workbook"), R"(<workbookPr date1904="1"/>)");
  EXPECT_EQ(Read(parts), "a=@2024-03-09");
}

TEST(XlsxTest, FindsTheTableInTheSheet) {
  const std::string records = "id=1 name='x' n=5 | id=2 name='y' n=6";
  EXPECT_EQ(Read(Sheet("Report\n\n,id,name,n\n,1,x,5\n\n,2,y,6")), records);
  EXPECT_EQ(Read(Sheet("a,b,c\nid,name,n\n1,x,5\n2,y,6\nTotal,,11"), {.skip = 1, .skip_footer = 1}),
            records);
  EXPECT_THAT(Read(Sheet("id,name,n\n1,x,5\n2,y,6\nTotal,,11")),
              StartsWith(records + " | !line 4"));
  EXPECT_EQ(Read(Sheet("id,name\n1,x\n2,y,note")), "id=1 name='x' | id=2 name='y' ='note'");
}

TEST(XlsxTest, ALongSheetLosesNoRowAndNoStrayValue) {
  std::string grid = "id,name";
  for (int row = 0; row < 100'000; ++row) grid += fmt::format("\n{},x", row);
  const Parts parts = Sheet(grid + "\n7,x,stray\n8,x");
  const std::vector<std::string> records =
      RecordsOf(*OpenXlsx("f", [&] { return PackageOf(parts); }, {{}, {}}));
  ASSERT_EQ(records.size(), 100'002);
  EXPECT_EQ(records[99'999], "id=99999 name='x'");
  EXPECT_THAT(records[100'000], HasSubstr("C100002, outside the table"));
}

TEST(XlsxTest, ChoosesASheet) {
  Parts parts = Sheet("");
  EXPECT_THAT(Read(parts), StartsWith("empty_file"));
  parts["xl/second.xml"] = Sheet("b\n2")["xl/first.xml"];
  EXPECT_EQ(Read(parts), "b=2");
  parts["xl/first.xml"] = Sheet("a\n1")["xl/first.xml"];
  EXPECT_EQ(Read(parts), "a=1");
  EXPECT_EQ(Read(parts, {}, {{.name = "b"}}), "b=2");
  EXPECT_EQ(Read(parts, {.sheet = "second"}), "b=2");
  EXPECT_EQ(Read(parts, {.sheet = "2"}), "b=2");
  EXPECT_THAT(Read(parts, {.sheet = "3"}), StartsWith("unknown_sheet"));
  EXPECT_THAT(OpenXlsx("f", [&] { return PackageOf(parts); }, {{}, {}})->notes(),
              testing::Contains(HasSubstr("such as Second")));
}

TEST(XlsxTest, RefusesWhatHasNoSureValue) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"<c><f>1+1</f><v/></c>", "A2 of f has a formula that was never calculated"},
      {R"(<c t="s"><v>2</v></c>)", "a text that is missing"},
      {R"(<c r="B2"><v>1</v></c><c r="A2"><v>1</v></c>)", "A2 is out of place"},
      {R"(<c r="ZZZZZZZZZZZZZZZZ2"><v>1</v></c>)", "is out of place"},
      {R"(<c t="str"><v>_xD800_</v></c>)", "not Unicode"},
      {"<c><v>1</c></v>", "malformed"},
      {"<c><!--", "cut short"},
  };
  for (const auto& [cell, message] : cases) EXPECT_THAT(Read(OneCell(cell)), HasSubstr(message));
}

}  // namespace
}  // namespace varve::formats
