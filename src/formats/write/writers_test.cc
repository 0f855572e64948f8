#include <arrow/array/array_base.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "formats/reader.h"
#include "formats/test_source.h"
#include "formats/writer.h"

namespace varve::formats {
namespace {

using testing::StartsWith;

constexpr std::array kFormats = {Format::kCsv,       Format::kTsv,     Format::kJson,
                                 Format::kJsonLines, Format::kParquet, Format::kArrow,
                                 Format::kXlsx};

Array ArrayOf(const Type& type, std::string_view json) {
  return Check(arrow::json::ArrayFromJSONString(ArrowType(type), json));
}

std::string Written(const WriteOptions& options, const Columns& columns,
                    const std::vector<Array>& arrays) {
  std::string bytes;
  const auto writer = MakeWriter(options, columns, [&](std::string_view more) { bytes += more; });
  const Batch batch = MakeBatch(columns, arrays, arrays.front()->length());
  writer->Write(batch->Slice(0, batch->num_rows() / 2));
  writer->Write(batch->Slice(batch->num_rows() / 2));
  writer->Finish();
  return bytes;
}

// Each value as its JSON, with "null" for a null alone.
void AppendValues(const arrow::Array& values, const Type& type, std::vector<std::string>& out) {
  for (int64_t row = 0; row < values.length(); ++row) {
    out.emplace_back(values.IsNull(row) ? "" : "=");
    AppendCellJson(values, row, type, out.back());
  }
}

// The values of the last column, and then any faults.
std::vector<std::string> Loaded(Format format, const std::string& bytes, const Columns& columns) {
  Reader reader({InputOf("f." + std::string(Spelling(format)), bytes)}, {}, columns, {});
  reader.StudyEverything();
  EXPECT_EQ(NamesOf(reader.findings().unknown), std::vector<std::string>());
  std::vector<std::string> values;
  BlockStream blocks = reader.Read(columns);
  while (Task<Block> task = blocks()) {
    const Block block = task();
    AppendValues(*block.batch->columns().back(), columns.back().type, values);
    for (const Fault& fault : block.faults) values.push_back(fault.value + " " + fault.detail);
  }
  return values;
}

std::vector<std::pair<Column, std::string>> HardValues() {
  const auto of = [](const char* type) { return Column{.name = "a.b", .type = Type::Parse(type)}; };
  Column berlin = of("timestamp");
  berlin.zone = "Europe/Berlin";
  return {
      {of("text"), R"(["", " x ", "NA", "null", "007", "=1+1", "a,b;c|d\te", "\"", "'q'", "\\",
                       "\\\"", "l1\r\nl2\rl3\n", "_x000D_", "<&>", "\u0001", "😀", null])"},
      {of("int16"), "[-32768, null, 32767]"},
      {of("int32"), "[-2147483648, null, 2147483647]"},
      {of("int64"), "[-9223372036854775808, 9007199254740993, 1000000000000000000, null, 0]"},
      {of("float32"), "[0.1, 3.4028234e38, 1e-45, null, NaN, -Inf]"},
      {of("float64"), "[0.30000000000000004, 1.234, 2, -0.0, 5e-324, 1e308, 1e17, null, NaN, Inf]"},
      {of("decimal(38,3)"),
       R"(["1.234", "-0.001", null, "99999999999999999999999999999999999.999"])"},
      {of("bool"), "[true, null, false]"},
      {of("date"), "[0, -25567, -25509, -719162, 2932896, 2932897, -800000, null]"},
      {of("time"), "[0, 1000, 86399999999, 45296000000, null]"},
      {of("timestamp"), "[0, -1, 1709971200123000, 253402300799999000, 9089380393200000000, null]"},
      {berlin, "[1729989000000000, 1709971200000000, null]"},
      {of("binary"), R"(["\u0000\u00ff", "", "1234", null])"},
      {of("json"), R"(["{\"a\":{\"b\":1.10}}", "[]", "{}", "\"x\"", "\"1\"", "1", "true", null])"},
      {of("list<text>"), R"([["a,b", "", null], [], null])"},
      {of("list<list<int64>>"), "[[[9007199254740993], null, []], null]"},
      {of("list<timestamp>"), "[[1, null]]"},
      {of("list<json>"), R"([["{\"a\":1}", "\"x\"", "2", null]])"},
  };
}

TEST(WriterTest, EveryTypeComesBackFromEveryFormat) {
  for (const auto& [column, json] : HardValues()) {
    const Columns columns = {{.name = "id", .type = Type::kInt64}, column};
    const Array values = ArrayOf(column.type, json);
    std::string ids = "[0";
    for (int64_t row = 1; row < values->length(); ++row) ids += "," + std::to_string(row);
    std::vector<std::string> expected;
    AppendValues(*values, column.type, expected);
    for (const Format format : kFormats) {
      const std::string bytes =
          Written({format}, columns, {ArrayOf(Type::kInt64, ids + "]"), values});
      EXPECT_EQ(OrRefusal([&] { return Join(Loaded(format, bytes, columns)); }), Join(expected))
          << column.type.ToString() << " as " << Spelling(format);
    }
  }
}

TEST(WriterTest, AFileWithNoRowsComesBack) {
  const Columns columns = {{.name = "a"}};
  for (const Format format : kFormats) {
    const std::string bytes = Written({format}, columns, {ArrayOf(Type::kText, "[]")});
    if (format == Format::kJsonLines) {
      EXPECT_EQ(bytes, "");
    } else {
      EXPECT_THAT(Loaded(format, bytes, columns), testing::IsEmpty()) << Spelling(format);
    }
  }
}

TEST(WriterTest, TextFormatsAreAsDocumented) {
  const Columns columns = {{.name = "=a"}, {.name = "n", .type = Type::kInt32}};
  const std::vector<Array> arrays = {ArrayOf(Type::kText, R"(["", null, "@x", " -1"])"),
                                     ArrayOf(Type::kInt32, "[-1, 2, null, 4]")};
  EXPECT_EQ(Written({Format::kCsv}, columns, arrays), "=a,n\n\"\",-1\n,2\n@x,\n\" -1\",4\n");
  EXPECT_EQ(Written({.format = Format::kTsv, .for_spreadsheet = true}, columns, arrays),
            "\xef\xbb\xbf\"'=a\"\tn\n\"\"\t-1\n\t2\n\"'@x\"\t\n\"' -1\"\t4\n");
  EXPECT_THAT(Written({Format::kJson}, columns, arrays),
              StartsWith("[\n{\"=a\":\"\",\"n\":-1},\n{\"=a\":null,\"n\":2},\n"));
}

TEST(WriterTest, AWorkbookHasRealDatesAndNumbersWhereExcelKeepsThem) {
  const Columns columns = {{.name = "day", .type = Type::kDate},
                           {.name = "n", .type = Type::kInt64}};
  const std::string bytes = Written({Format::kXlsx}, columns,
                                    {ArrayOf(Type::kDate, "[19791, -30000]"),
                                     ArrayOf(Type::kInt64, "[999999999999999, 1000000000000001]")});
  EXPECT_EQ(Outcome(InputOf("f", bytes)),
            "day=@2024-03-09 n=999999999999999 | day='1887-11-12' n='1000000000000001'");
}

TEST(WriterTest, AWorkbookRefusesWhatExcelCannotHold) {
  for (const Array& values : {ArrayOf(Type::kText, "[\"" + std::string(32'768, 'x') + "\"]"),
                              NullArray(Type::kText, 1'048'576)}) {
    EXPECT_THAT(OrRefusal([&] { return Written({Format::kXlsx}, {{.name = "a"}}, {values}); }),
                StartsWith("too_large_for_xlsx"));
  }
}

TEST(WriterTest, ASinksFailureReachesTheCaller) {
  const Columns columns = {{.name = "a"}};
  for (const Format format : kFormats) {
    const auto write = [&] {
      const auto writer =
          MakeWriter({format}, columns, [](std::string_view) { throw Refusal("full", "", ""); });
      writer->Write(MakeBatch(columns, {ArrayOf(Type::kText, R"(["x"])")}, 1));
      writer->Finish();
      return "";
    };
    EXPECT_THAT(OrRefusal(write), StartsWith("full")) << Spelling(format);
  }
}

}  // namespace
}  // namespace varve::formats
