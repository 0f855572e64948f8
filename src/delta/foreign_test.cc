// Files and tables as other engines write them.
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/writer.h>
#include <zlib.h>

#include <cstdlib>

#include "base/text.h"
#include "delta/json_rows.h"
#include "delta/paths.h"
#include "delta/test_table.h"

namespace varve::delta {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

// Rows 3, 4, 7, 11, 18 and 29.
constexpr std::string_view kInlineVector =
    "^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L";

std::string FieldText(std::string_view name, std::string_view type,
                      std::string_view metadata = "") {
  return fmt::format(R"({{"name":"{}","type":{},"nullable":true,"metadata":{{{}}}}})", name, type,
                     metadata);
}

std::string StructText(const std::vector<std::string>& fields) {
  return fmt::format(R"({{"type":"struct","fields":[{}]}})", Join(fields, ","));
}

struct ForeignTest : TableTest<> {
  DataFile Store(const std::shared_ptr<arrow::Field>& field, std::string_view json,
                 bool int96 = false) {
    parquet::ArrowWriterProperties::Builder properties;
    if (int96) {
      properties.enable_deprecated_int96_timestamps();
    } else {
      properties.store_schema();
    }
    const auto rows =
        arrow::Table::Make(arrow::schema({field}, footer_notes), {ArrayOf(field->type(), json)});
    const auto output = Check(arrow::io::BufferOutputStream::Create());
    Check(parquet::arrow::WriteTable(*rows, arrow::default_memory_pool(), output, 7,
                                     parquet::default_writer_properties(), properties.build()));
    const std::string bytes = Check(output->Finish())->ToString();
    storage.Put(KeyOf(table, "f"), bytes);
    return {.path = "f", .size = std::ssize(bytes)};
  }

  DataFile StoreThirtyRows() {
    std::string json = "[0";
    for (int row = 1; row < 30; ++row) json += fmt::format(",{}", row);
    snapshot.metadata.schema = StructText({FieldText("c", R"("long")")});
    return Store(arrow::field("c", arrow::int64()), json + "]");
  }

  // The last column, as JSON.
  std::string Read(const DataFile& file) {
    Json values = Json::Array();
    for (const Batch& batch : Drain(ReadForeignDataFile(table, snapshot, file))) {
      Check(batch->ValidateFull());
      for (int64_t row = 0; row < batch->num_rows(); ++row) {
        values.Append(ValueJson(*batch->columns().back(), row));
      }
    }
    return values.Dump();
  }

  std::string Reading(const DataFile& file) {
    return RefusalOf([&] { Read(file); });
  }

  Snapshot snapshot;
  std::shared_ptr<arrow::KeyValueMetadata> footer_notes;
};

TEST_F(ForeignTest, OtherStorageAndNarrowerTypesAreReadExactlyOrRefused) {
  struct Case {
    std::shared_ptr<arrow::DataType> stored;
    std::string values, type, expected;
  };
  const std::vector<Case> cases = {
      {arrow::large_utf8(), R"(["a"])", "text", R"(["a"])"},
      {arrow::utf8_view(), R"(["a", null])", "text", R"(["a", null])"},
      {arrow::dictionary(arrow::int32(), arrow::utf8()), R"(["a"])", "text", R"(["a"])"},
      {arrow::large_list(arrow::large_utf8()), R"([["a"], null])", "list<text>",
       R"([["a"], null])"},
      {arrow::uint8(), "[170]", "int16", "[170]"},
      {arrow::date64(), "[86400000]", "date", "[1]"},
      {arrow::null(), "[null]", "int64", "[null]"},
      {arrow::int32(), "[7]", "float64", "[7]"},
      {arrow::int64(), "[7]", "decimal(5,2)", R"(["7.00"])"},
      {arrow::decimal128(5, 1), R"(["-1.5"])", "decimal(18,2)", R"(["-1.50"])"},
      {arrow::timestamp(arrow::TimeUnit::MILLI), "[-1]", "timestamp", "[-1000]"},
      {arrow::timestamp(arrow::TimeUnit::NANO, "UTC"), "[1]", "timestamp", ""},
      {arrow::int64(), "[9007199254740993]", "float64", ""},
      {arrow::int64(), "[70000]", "int16", ""},
      {arrow::int64(), "[-1]", "time", ""},
      {arrow::float64(), "[1]", "int64", ""},
      {arrow::decimal128(5, 3), R"(["1.005"])", "decimal(18,2)", ""},
  };
  for (const Case& test : cases) {
    SCOPED_TRACE(test.stored->ToString() + " as " + test.type);
    const DataFile file = Store(arrow::field("c", test.stored), test.values);
    const Columns columns = {{"c", Type::Parse(test.type)}};
    const auto read = [&] { return Drain(ReadDataFile(table, file, columns)).at(0)->column(0); };
    if (test.expected.empty()) {
      EXPECT_THAT(RefusalOf(read), IsRefusal("damaged_table", "\"c\""));
    } else {
      EXPECT_TRUE(read()->Equals(ArrayOf(ArrowType(columns[0].type), test.expected)));
    }
  }
}

TEST_F(ForeignTest, Int96ReachesPastTheYearsOfNanoseconds) {
  snapshot.metadata.schema = StructText({FieldText("c", R"("timestamp")")});
  EXPECT_EQ(
      Read(Store(arrow::field("c", ArrowType(Type::kTimestamp)), "[253402300799999999]", true)),
      R"(["9999-12-31T23:59:59.999999Z"])");
}

TEST_F(ForeignTest, ADateInSparksOldCalendarIsRefusedOnlyWhereTheCalendarsDiffer) {
  snapshot.metadata.schema = StructText({FieldText("c", R"("date")")});
  footer_notes = arrow::key_value_metadata({"org.apache.spark.legacyDateTime"}, {""});
  const auto field = arrow::field("c", arrow::date32());
  EXPECT_EQ(Read(Store(field, "[-141427, null]")), R"(["1582-10-15",null])");
  EXPECT_THAT(Reading(Store(field, "[-141428]")),
              IsRefusal("unsupported_feature", "legacy calendar"));
}

TEST_F(ForeignTest, NestedFieldsAreMappedByNameOrById) {
  const auto mapped = [](std::string_view name, int id) {
    return fmt::format(R"("delta.columnMapping.physicalName":"{}","delta.columnMapping.id":{})",
                       name, id);
  };
  const auto field = [](const char* name, std::shared_ptr<arrow::DataType> type, const char* id) {
    return arrow::field(name, std::move(type),
                        arrow::key_value_metadata({"PARQUET:field_id"}, {id}));
  };
  const std::string inner = StructText(
      {FieldText("x", R"("long")", mapped("p", 2)), FieldText("new", R"("long")", mapped("r", 9))});
  snapshot.protocol.reader_version = 2;
  snapshot.metadata.schema = StructText(
      {FieldText("c",
                 R"({"type":"map","keyType":"string","valueType":{"type":"array","elementType":)" +
                     inner + "}}",
                 mapped("m", 1))});
  const auto pair =
      arrow::struct_({field("p", arrow::int32(), "3"), field("q", arrow::int32(), "2")});
  const DataFile file = Store(field("m", arrow::map(arrow::utf8(), arrow::list(pair)), "1"),
                              R"([[["k", [[5, 6]]]]])");
  snapshot.metadata.configuration["delta.columnMapping.mode"] = "name";
  EXPECT_EQ(Read(file), R"([{"k":[{"x":5}]}])");
  snapshot.metadata.configuration["delta.columnMapping.mode"] = "id";
  EXPECT_EQ(Read(file), R"([{"k":[{"x":6}]}])");
  EXPECT_THAT(Reading(Store(arrow::field("m", arrow::int32()), "[1]")), HasSubstr("no field ids"));
}

TEST_F(ForeignTest, PartitionValuesComeFromTheLog) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"string", "a/b c", R"("a/b c")"},
      {"string", "", "null"},
      {"byte", "-128", "-128"},
      {"long", "9007199254740993", "9007199254740993"},
      {"double", "1.5E10", "15000000000.0"},
      {"boolean", "true", "true"},
      {"decimal(5,2)", "-1.5", "-1.50"},
      {"decimal(12,10)", "0E-10", "0.0000000000"},
      {"date", "1969-12-31", R"("1969-12-31")"},
      {"timestamp", "2024-03-09T08:00:00.000001Z", R"("2024-03-09T08:00:00.000001Z")"},
      {"timestamp_ntz", "2024-03-09 08:00:00", R"("2024-03-09T08:00:00Z")"},
      {"byte", "128", ""},
      {"decimal(5,2)", "1.005", ""},
      {"decimal(5,2)", "1e2000000000", ""},
      {"date", "2024-02-30", ""},
  };
  DataFile file = Store(arrow::field("p", arrow::float64()), "[9]");
  snapshot.metadata.partition_columns = {"p"};
  for (const auto& [type, text, expected] : cases) {
    snapshot.metadata.schema = StructText({FieldText("p", '"' + type + '"')});
    file.partition_values["p"] = text;
    if (expected.empty()) {
      EXPECT_THAT(Reading(file), IsRefusal("damaged_table", text));
    } else {
      EXPECT_EQ(Read(file), "[" + expected + "]");
    }
  }
}

TEST_F(ForeignTest, AnInlineDeletionVectorSpansRowGroups) {
  DataFile file = StoreThirtyRows();
  file.deletion_vector = DeletionVector{"i", std::string(kInlineVector), std::nullopt, 44, 6};
  EXPECT_THAT(ReadDeletedRows(table, file), ElementsAre(3, 4, 7, 11, 18, 29));
  EXPECT_EQ(Read(file), "[0,1,2,5,6,8,9,10,12,13,14,15,16,17,19,20,21,22,23,24,25,26,27,28]");
  EXPECT_EQ(CountRows(table, file), 24);
  file.deletion_vector->cardinality = 5;
  EXPECT_THAT(Reading(file), IsRefusal("damaged_table", "deletes 6 rows"));
  Store(arrow::field("c", arrow::int64()), "[1]");
  EXPECT_THAT(Reading(file), IsRefusal("damaged_table", "a row that its file does not have"));
}

TEST_F(ForeignTest, ADeletionVectorInAFileIsChecked) {
  // The magic number, one 32-bit bitmap, and in it one array that holds 2.
  const std::string vector =
      "\xD1\xD3\x39\x64\1\0\0\0\0\0\0\0\0\0\0\0"s
      "\x3A\x30\0\0\1\0\0\0\0\0\0\0\x10\0\0\0\2\0"s;
  std::string bytes = "\1\0\0\0\x22"s + vector;
  const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(vector.data()), vector.size());
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(crc >> shift);
  const std::string key =
      KeyOf(table, "ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin");
  storage.Put(key, bytes);

  DataFile file = StoreThirtyRows();
  file.deletion_vector =
      DeletionVector{"p", "file:" + PercentEncode(storage.Locate(key)), 1, 34, 1};
  EXPECT_THAT(ReadDeletedRows(table, file), ElementsAre(2));
  file.deletion_vector = DeletionVector{"u", "..^-aqEH.-t@S}K{vb[*k^", 1, 34, 1};
  EXPECT_THAT(Reading(file), IsRefusal("path_outside_table", "../"));
  file.deletion_vector->path_or_inline.replace(0, 2, "ab");
  EXPECT_THAT(ReadDeletedRows(table, file), ElementsAre(2));
  bytes[37] = 3;
  storage.Put(key, bytes);
  EXPECT_THAT(Reading(file), IsRefusal("damaged_table", "fails its checksum"));
  storage.Put(key, bytes.substr(0, 40));
  EXPECT_THAT(FindDamage(table, file), testing::Optional(HasSubstr("is cut short")));
}

TEST(SchemaTest, AnUnknownTypeIsRefusedByNameAndNonsenseAsDamage) {
  const auto refusal = [](const std::string& schema) {
    return RefusalOf([&] { LogicalSchema(Metadata{.schema = schema}); });
  };
  EXPECT_THAT(refusal(StructText({FieldText("v", R"("variant")")})),
              IsRefusal("unsupported_feature", "variant"));
  const std::string date = FieldText("d", R"("date")");
  for (const std::string& schema :
       {""s, "{}"s, StructText({date, date}), StructText({FieldText("d", R"x("decimal(39,0)")x")}),
        StructText({FieldText("d", R"({"type":"array"})")})}) {
    EXPECT_THAT(refusal(schema), IsRefusal("damaged_table", "schema")) << schema;
  }
}

int64_t ReadAllRows(const Table& table, const Snapshot& snapshot) {
  int64_t total = 0;
  for (const DataFile& file : snapshot.files) {
    int64_t rows = 0;
    for (const Batch& batch : Drain(ReadForeignDataFile(table, snapshot, file))) {
      Check(batch->ValidateFull());
      EXPECT_TRUE(batch->schema()->Equals(*LogicalSchema(snapshot.metadata)));
      rows += batch->num_rows();
    }
    EXPECT_EQ(rows, CountRows(table, file));
    total += rows;
  }
  return total;
}

void ExpectReadable(const Table& table, int64_t rows, int64_t columns) {
  const Snapshot newest = *ReadSnapshot(table);
  EXPECT_EQ(ReadAllRows(table, newest), rows);
  EXPECT_EQ(LogicalSchema(newest.metadata)->num_fields(), columns);
  EXPECT_EQ(FindLogDamage(table), std::nullopt);
  for (LogVersion version = OldestVersion(table); version < newest.version; ++version.value) {
    ReadAllRows(table, *ReadSnapshot(table, version));
  }
}

TEST(CorpusTest, EveryVersionOfEveryTableReads) {
  const char* const corpus = std::getenv("VARVE_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "VARVE_CORPUS is not set";
  storage::FolderStorage storage(corpus);
  int tables = 0;
  for (const std::string& line : Split(storage.Read("index.tsv").value(), '\n')) {
    const std::vector<std::string> cells = Split(line, '\t');
    if (cells.size() < 4 || cells[1] != "delta") continue;
    SCOPED_TRACE(cells[0]);
    EXPECT_NO_THROW(ExpectReadable({&storage, cells[0]}, *ParseInt(cells[2]), *ParseInt(cells[3])));
    ++tables;
  }
  EXPECT_GT(tables, 0);
}

}  // namespace
}  // namespace varve::delta
