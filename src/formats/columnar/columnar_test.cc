#include <arrow/array/array_dict.h>
#include <arrow/array/array_run_end.h>
#include <arrow/array/util.h>
#include <arrow/extension/json.h>
#include <arrow/extension/uuid.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/writer.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <parquet/arrow/writer.h>

#include <cstdlib>
#include <random>
#include <set>

#include "formats/flatten.h"
#include "formats/test_source.h"

namespace varve::formats {
namespace {

using arrow::field;
using arrow::TimeUnit;
using testing::HasSubstr;
using Foreign = std::shared_ptr<arrow::DataType>;

Array ArrayOf(const Foreign& type, std::string_view json) {
  return Check(arrow::json::ArrayFromJSONString(type, json));
}

Batch BatchOf(const Array& values) {
  return arrow::RecordBatch::Make(arrow::schema({field("v", values->type())}), values->length(),
                                  {values});
}

// Each flat column as "name type: values", with faults after a "!".
std::string Flat(const Array& values, const std::vector<std::string>& whole = {}) {
  const Batch batch = BatchOf(values);
  const Columns columns = FlatColumns(*batch->schema(), whole);
  std::vector<std::string> shown;
  for (const Converted& flat : Flatten(*batch, whole)) {
    const Column& column = columns.at(shown.size());
    EXPECT_TRUE(flat.values->type()->Equals(ArrowType(column.type)));
    EXPECT_TRUE(flat.values->ValidateFull().ok());
    std::string text = column.name + " " + column.type.ToString() + ":";
    for (int64_t row = 0; row < flat.values->length(); ++row) {
      text += " " + (flat.values->IsNull(row) ? "null" : CellText(*flat.values, row, column.type));
    }
    for (const Fault& fault : flat.faults) text += " !" + fault.value;
    shown.push_back(text);
  }
  return Join(shown, "; ");
}

std::string Parquet(const Array& values, int64_t group_rows, bool int96 = false) {
  const auto out = Check(arrow::io::BufferOutputStream::Create());
  parquet::ArrowWriterProperties::Builder options;
  if (int96) options.enable_deprecated_int96_timestamps();
  Check(parquet::arrow::WriteTable(*Check(arrow::Table::FromRecordBatches({BatchOf(values)})),
                                   arrow::default_memory_pool(), out, group_rows,
                                   parquet::default_writer_properties(), options.build()));
  return Check(out->Finish())->ToString();
}

std::string Ipc(const Array& values, bool as_stream) {
  const auto out = Check(arrow::io::BufferOutputStream::Create());
  const Batch batch = BatchOf(values);
  const auto writer = Check(as_stream ? arrow::ipc::MakeStreamWriter(out, batch->schema())
                                      : arrow::ipc::MakeFileWriter(out, batch->schema()));
  Check(writer->WriteRecordBatch(*batch));
  Check(writer->Close());
  return Check(out->Finish())->ToString();
}

TEST(FlattenTest, EveryTypeKeepsItsValues) {
  const Foreign point = arrow::struct_({field("y", arrow::float64()), field("x", arrow::uint64())});
  const std::vector<std::tuple<Foreign, std::string, std::string>> cases = {
      {arrow::null(), "[null]", "text: null"},
      {arrow::int8(), "[-128, null]", "int16: -128 null"},
      {arrow::uint32(), "[4294967295]", "int64: 4294967295"},
      {arrow::uint64(), "[18446744073709551615]", "decimal(20,0): 18446744073709551615"},
      {arrow::float16(), "[1.5]", "float32: 1.5"},
      {arrow::decimal32(5, 2), R"(["-1.50"])", "decimal(5,2): -1.50"},
      {arrow::decimal256(10, 2), R"(["-1.50"])", "decimal(10,2): -1.50"},
      {arrow::decimal256(50, 10), R"(["-0.0000000001"])", "text: -0.0000000001"},
      {arrow::large_utf8(), R"(["é", ""])", "text: é "},
      {arrow::utf8_view(), R"(["longer than twelve"])", "text: longer than twelve"},
      {arrow::fixed_size_binary(2), R"(["ab"])", "binary: YWI="},
      {arrow::date64(), "[-86400000]", "date: 1969-12-31"},
      {arrow::time32(TimeUnit::SECOND), "[3661, 86400]", "time: 01:01:01 null !86400"},
      {arrow::time64(TimeUnit::NANO), "[1000, 1]",
       "time: 00:00:00.000001 null !00:00:00.000000001"},
      {arrow::timestamp(TimeUnit::SECOND, "Asia/Tokyo"), "[-1, 9223372036854775807]",
       "timestamp: 1969-12-31T23:59:59Z null !9223372036854775807"},
      {arrow::timestamp(TimeUnit::NANO), "[-1]", "timestamp: null !1969-12-31T23:59:59.999999999"},
      {arrow::duration(TimeUnit::MILLI), "[-1500]", "decimal(19,3): -1.500"},
      {arrow::month_day_nano_interval(), "[[1, 2, 3]]", "text: P1M2DT0.000000003S"},
      {arrow::dictionary(arrow::int8(), arrow::utf8()), R"(["a", null, "a"])", "text: a null a"},
      {arrow::fixed_size_list(arrow::uint8(), 2), "[[1, null], null]",
       "list<int16>: [1,null] null"},
      {arrow::large_list(arrow::list_view(arrow::utf8())), R"([[["a"], []]])",
       R"(list<list<text>>: [["a"],[]])"},
      {arrow::list(point), R"([[{"y": 2, "x": 1}]])", R"(list<json>: [{"x":1,"y":2.0}])"},
      {arrow::map(arrow::int32(), arrow::date32()), "[[[2, 0], [1, null]]]",
       R"(json: {"1":null,"2":"1970-01-01"})"},
      {arrow::dense_union({field("n", arrow::int32()), field("s", arrow::utf8())}),
       R"([[0, 1], [1, "a"]])", R"(json: 1 "a")"},
  };
  for (const auto& [type, json, shown] : cases) EXPECT_EQ(Flat(ArrayOf(type, json)), "v " + shown);
}

TEST(FlattenTest, LooksThroughWrappings) {
  const auto as = [](const Foreign& type, const Array& storage) {
    return arrow::ExtensionType::WrapArray(type, storage);
  };
  EXPECT_EQ(Flat(as(arrow::extension::json(), ArrayOf(arrow::utf8(), R"(["[1, 2]", "["])"))),
            "v json: [1,2] null ![");
  EXPECT_EQ(Flat(as(arrow::extension::uuid(),
                    ArrayOf(arrow::fixed_size_binary(16), R"(["0123456789abcdef"])"))),
            "v text: 30313233-3435-3637-3839-616263646566");
  const Array runs = Check(arrow::RunEndEncodedArray::Make(3, ArrayOf(arrow::int32(), "[2, 3]"),
                                                           ArrayOf(arrow::int64(), "[7, 8]")));
  EXPECT_EQ(Flat(runs->Slice(1)), "v int64: 7 8");
  EXPECT_EQ(Flat(Check(ArrayOf(arrow::binary(), "[\"a\xff\"]")->View(arrow::utf8()))),
            "v text: null !a\uFFFD");
}

TEST(FlattenTest, AStructSpreadsUnlessItStaysWhole) {
  const Foreign type = arrow::struct_(
      {field("a", arrow::int32()), field("b", arrow::struct_({field("c", arrow::utf8())}))});
  const Array values = ArrayOf(type, R"([[0, ["z"]], [1, ["x"]], null, [3, null]])")->Slice(1);
  EXPECT_EQ(Flat(values), "v.a int32: 1 null 3; v.b.c text: x null null");
  EXPECT_EQ(Flat(values, {"v.b"}), R"(v.a int32: 1 null 3; v.b json: {"c":"x"} null null)");
}

TEST(ColumnarSourceTest, GivesEveryRowInSmallBlocks) {
  const Array values = Check(arrow::MakeArrayFromScalar(
      *Check(ArrayOf(arrow::utf8(), "[\"" + std::string(200, 'x') + "\"]")->GetScalar(0)),
      100'000));
  for (const std::string& bytes :
       {Parquet(values, 70'000), Ipc(values, /*as_stream=*/true), Ipc(values, false)}) {
    const std::unique_ptr<Source> source = OpenSource(InputOf("f", bytes), {{}, {}});
    int64_t rows = 0;
    RawStream stream = source->Open();
    while (Task<RawBlock> task = stream()) {
      const RawBlock block = task();
      EXPECT_EQ(block.lines.front(), rows + 1);
      EXPECT_LT(block.lines.size(), 30'000);
      rows += block.fields.front().typed->length();
    }
    EXPECT_EQ(rows, 100'000);
  }
}

TEST(ColumnarSourceTest, Int96IsNeverRounded) {
  const Foreign nanos = arrow::timestamp(TimeUnit::NANO, "UTC");
  const Input flat = InputOf("f", Parquet(ArrayOf(nanos, "[1000, null, 1001]"), 2, true));
  EXPECT_EQ(Outcome(flat),
            "v=1970-01-01T00:00:00.000001Z |  | v=!1970-01-01T00:00:00.000001001Z has nanoseconds; "
            "the column keeps microseconds");
  EXPECT_EQ(Outcome(flat, {.types = {{"v", Type::kText}}}),
            "v=1970-01-01T00:00:00.000001Z |  | v=1970-01-01T00:00:00.000001001Z");
  const Array far = ArrayOf(arrow::list(arrow::timestamp(TimeUnit::SECOND, "UTC")),
                            R"([[null, "9999-12-31"], null, [], ["2000-01-01"]])");
  EXPECT_EQ(Outcome(InputOf("f", Parquet(far, 10, true))),
            R"(v=[null,"9999-12-31T00:00:00Z"] |  | v=[] | v=["2000-01-01T00:00:00Z"])");
}

TEST(ColumnarSourceTest, DamageIsNeverTheMachinesFault) {
  const Array values = ArrayOf(arrow::list(arrow::utf8()), R"([["a", null], null, ["bc"]])");
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  for (const std::string& whole : {Parquet(values, 2), Ipc(values, false), Ipc(values, true)}) {
    EXPECT_THAT(Outcome(InputOf("f", whole.substr(0, whole.size() - 20))),
                testing::ContainsRegex("^(damaged|truncated)_file"));
    for (int i = 0; i < 200; ++i) {
      std::string bytes = whole;
      bytes[8 + random() % (bytes.size() - 8)] = static_cast<char>(random());
      EXPECT_NO_THROW(Outcome(InputOf("f", bytes)));
    }
  }
}

TEST(ColumnarSourceTest, RefusesASchemaThatIsNestedTooDeeply) {
  Foreign type = arrow::int32();
  for (int depth = 0; depth < 200; ++depth) type = arrow::struct_({field("a", type)});
  EXPECT_THAT(Outcome(InputOf("f", Parquet(Check(arrow::MakeArrayOfNull(type, 1)), 1))),
              testing::StartsWith("nested_too_deeply"));
}

TEST(TypedCorpusTest, EveryFileGivesItsRowsAndColumns) {
  const char* corpus = std::getenv("VARVE_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "VARVE_CORPUS is not set";
  const std::filesystem::path root = corpus;
  int files = 0;
  for (const std::string& line : Split(File::Open(root / "index.tsv").ReadAll(), '\n')) {
    const std::vector<std::string> entry = Split(line, '\t');
    if (!std::set<std::string>{"json", "parquet", "xlsx"}.contains(Split(line, '/').front())) {
      continue;
    }
    const auto source =
        OpenSource(GatherInputs(std::vector{(root / entry[0]).string()})[0], {{}, {}});
    int64_t rows = 0;
    std::set<std::string> columns;
    RawStream stream = source->Open();
    while (Task<RawBlock> task = stream()) {
      const RawBlock block = task();
      rows += std::ssize(block.lines);
      EXPECT_TRUE(block.faults.empty()) << entry[0];
      for (const RawField& raw : block.fields) {
        columns.insert(Split(raw.header, '.').front());
        EXPECT_TRUE(raw.faults.empty()) << entry[0] << " " << raw.header;
      }
    }
    EXPECT_EQ(rows, ParseInt(entry[2])) << entry[0];
    EXPECT_EQ(std::ssize(columns), ParseInt(entry[3])) << entry[0];
    ++files;
  }
  EXPECT_GT(files, 0);
  EXPECT_THAT(
      Outcome(GatherInputs(std::vector{root.string() + "/parquet/int96_from_spark.parquet"})[0]),
      HasSubstr("a=+290000-12-30T23:00:00Z"));
}

}  // namespace
}  // namespace varve::formats
