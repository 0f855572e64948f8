#include <arrow/array/array_primitive.h>
#include <arrow/array/concatenate.h>
#include <arrow/type.h>
#include <parquet/file_reader.h>

#include <random>

#include "base/text.h"
#include "delta/batch_size.h"
#include "delta/data_file_copy.h"
#include "delta/encoding.h"
#include "delta/statistics.h"
#include "delta/test_table.h"
#include "delta/value.h"

namespace varve::delta {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

struct DataFileTest : TableTest<> {
  DataFile WriteOne(const Column& column, std::string_view json) {
    return Write({column}, {ArrayOf(ArrowType(column.type), json)});
  }

  Array ReadOne(const DataFile& file, const Column& column) {
    std::vector<Array> arrays;
    for (const Batch& batch : Drain(ReadDataFile(table, file, {&column, 1}))) {
      arrays.push_back(batch->column(0));
    }
    return Check(arrow::Concatenate(arrays));
  }

  std::shared_ptr<parquet::FileMetaData> Footer(const DataFile& file) {
    return parquet::ReadMetaData(storage.Open(StorageKey(table, file)));
  }
};

struct Case {
  std::string type;
  std::string values;
  std::string min = "null";
  std::string max = "null";
};

std::vector<Case> Cases() {
  const std::string nines(38, '9');
  const std::string a63(63, 'a');
  const auto quoted = [](const std::string& text) { return '"' + text + '"'; };
  const auto list = [&](const std::string& text) { return '[' + quoted(text) + ']'; };
  return {
      {"int16", "[170, null, -32768]", "-32768", "170"},
      {"int32", "[2147483647, -2147483648]", "-2147483648", "2147483647"},
      {"int64", "[9007199254740993, -9223372036854775808]", "-9223372036854775808",
       "9007199254740993"},
      {"int64", "[null, null]"},
      {"float32", "[0.1]", "0.10000000149011612", "0.10000000149011612"},
      {"float64", "[1e300, -2]", "-2.0", "1e+300"},
      {"float64", "[0.0]", "-0.0", "0.0"},
      {"float64", "[-0.0]", "-0.0", "0.0"},
      {"float64", "[1, NaN, 2]"},
      {"float64", "[1, Inf]"},
      {"float32", "[-Inf, 1]"},
      {"decimal(5,2)", R"(["-0.05", null, "-123.45"])", "-123.45", "-0.05"},
      {"decimal(18,10)", R"(["0.0000000001", "99999999.9999999999"])", "0.0000000001",
       "99999999.9999999999"},
      {"decimal(38,0)", fmt::format(R"(["{0}", "-{0}"])", nines), '-' + nines, nines},
      {"bool", "[true, null, false]"},
      {"date", "[-719162, 2932896]", quoted("0001-01-01"), quoted("9999-12-31")},
      {"date", "[0, 2932897]"},
      {"time", "[86399999999, 0]", "0", "86399999999"},
      {"timestamp", "[807126]", quoted("1970-01-01T00:00:00.807Z"),
       quoted("1970-01-01T00:00:00.808Z")},
      {"timestamp", "[-1]", quoted("1969-12-31T23:59:59.999Z"), quoted("1970-01-01T00:00:00.000Z")},
      {"timestamp", "[0, 9223372036854775807]"},
      {"text", R"(["é", "", null, "z"])", quoted(""), quoted("é")},
      {"text", list(a63 + "bc"), quoted(a63 + "b"), quoted(a63 + "b\x7F")},
      {"text", list(a63 + "é"), quoted(a63), quoted(a63 + "\U0010FFFF")},
      {"text", list(a63 + "\U0010FFFF")},
      {"text", list(std::string(5000, 'a'))},
      {"binary", R"(["\u0000a", null])"},
      {"json", R"(["{}", "[1]"])"},
      {"list<time>", "[[1, null], [], null]"},
      {"list<list<float64>>", "[[[NaN], null], [[]]]"},
  };
}

TEST_F(DataFileTest, EveryTypeReadsBackWithinSafeBounds) {
  for (const Case& test : Cases()) {
    SCOPED_TRACE(test.type + " " + test.values);
    const Column column{.name = "a.b", .type = Type::Parse(test.type)};
    const Array values = ArrayOf(ArrowType(column.type), test.values);
    const DataFile file = Write({column}, {values});
    EXPECT_TRUE(ReadOne(file, column)->Equals(values, arrow::EqualOptions().nans_equal(true)));
    EXPECT_TRUE(LogicalSchema(Metadata{.schema = SchemaString({&column, 1})})
                    ->Equals(*ArrowSchema({&column, 1})));

    const Json stats = Json::Parse(file.stats, "stats");
    EXPECT_EQ(stats["minValues"]["a.b"].Dump(), test.min);
    EXPECT_EQ(stats["maxValues"]["a.b"].Dump(), test.max);
    EXPECT_EQ(stats["nullCount"]["a.b"].AsInt(), values->null_count());
    EXPECT_EQ(CountRows(table, file), values->length());
    EXPECT_EQ(IsAllNull(file, column), values->null_count() == values->length());
    for (int64_t row = 0; row < values->length(); ++row) {
      EXPECT_TRUE(MayHold(file, column, *values, row)) << row;
    }
    EXPECT_EQ(FindDamage(table, file), std::nullopt);
  }
}

TEST_F(DataFileTest, TheFooterIsPlainAndNeverHidesAValue) {
  const auto has_bounds = [&](const Type& type, const std::string& json) {
    return Footer(WriteOne({.name = "c", .type = type}, json))
        ->RowGroup(0)
        ->ColumnChunk(0)
        ->is_stats_set();
  };
  EXPECT_TRUE(has_bounds(Type::kFloat64, "[1, 2]"));
  EXPECT_FALSE(has_bounds(Type::kFloat64, "[1, NaN]"));
  EXPECT_FALSE(has_bounds(Type::List(Type::kFloat64), "[[1, NaN]]"));
  EXPECT_FALSE(has_bounds(Type::kText, fmt::format(R"(["a", "{:z<5000}"])", "")));

  const auto footer = Footer(WriteOne({.name = "c", .type = Type::kTime}, "[1]"));
  EXPECT_TRUE(footer->schema()->Column(0)->logical_type()->is_none());
  EXPECT_EQ(footer->key_value_metadata(), nullptr);
}

TEST_F(DataFileTest, TheFirstColumnsAndTheKeyAreSummarized) {
  Columns columns;
  for (int at = 0; at < 40; ++at) columns.push_back({fmt::format("c{}", at), Type::kInt64});
  const std::vector batches = {MakeBatch(columns, {40, ArrayOf(arrow::int64(), "[1]")}, 1)};
  const DataFile file = WriteDataFile(table, "f", columns, batches, std::array<size_t, 1>{38}, {});
  const Array two = ArrayOf(arrow::int64(), "[2]");
  EXPECT_FALSE(MayHold(file, columns[31], *two, 0));
  EXPECT_TRUE(MayHold(file, columns[32], *two, 0));
  EXPECT_FALSE(MayHold(file, columns[38], *two, 0));
}

TEST_F(DataFileTest, ManySlicedBatchesKeepTheirOrderInEveryEncoding) {
  std::mt19937_64 random(3);  // NOLINT(bugprone-random-generator-seed)
  const Column column{"n", Type::kInt64};
  const std::vector<std::pair<Encoding, std::function<uint64_t(uint64_t)>>> kinds = {
      {Encoding::kDifferences, [](uint64_t row) { return row * 6; }},
      {Encoding::kDictionary, [&](uint64_t) { return (random() % 9) << 40U; }},
      {Encoding::kCompressed, [&](uint64_t) { return random() << 44U; }},
      {Encoding::kPlain, [&](uint64_t) { return random(); }},
  };
  for (const auto& [encoding, make] : kinds) {
    std::vector<uint64_t> numbers(300'000);
    for (size_t row = 0; row < numbers.size(); ++row) numbers[row] = make(row);
    const Array all = std::make_shared<arrow::Int64Array>(300'000, arrow::Buffer::Wrap(numbers));
    const Batch whole = MakeBatch({&column, 1}, {all}, all->length());
    const std::vector batches = {whole->Slice(0, 0), whole->Slice(0, 7), whole->Slice(7)};
    EXPECT_THAT(ChooseEncodings({&column, 1}, batches), ElementsAre(encoding));
    const DataFile file = WriteDataFile(table, "f", {&column, 1}, batches, {}, {});
    EXPECT_TRUE(ReadOne(file, column)->Equals(all));
    EXPECT_EQ(Footer(file)->num_row_groups(), 2);
  }
}

TEST_F(DataFileTest, CodesStayUncompressedOnlyWhereTheFileBearsIt) {
  std::mt19937_64 random(3);  // NOLINT(bugprone-random-generator-seed)
  std::vector<std::string> codes(20'000);
  std::vector<uint64_t> noise(codes.size());
  for (std::string& code : codes)
    code = fmt::format("note {:016x}{:04x}", random(), random() % 65536);
  std::ranges::generate(noise, std::ref(random));
  Columns columns = {{"code", Type::kText}};
  std::vector<Array> arrays = {TextArray(codes)};
  const auto choose = [&] {
    return ChooseEncodings(columns, std::vector{MakeBatch(columns, arrays, 20'000)}).front();
  };
  EXPECT_EQ(choose(), Encoding::kCompressed);
  columns.resize(20, {"n", Type::kInt64});
  arrays.resize(20, std::make_shared<arrow::Int64Array>(20'000, arrow::Buffer::Wrap(noise)));
  EXPECT_EQ(choose(), Encoding::kPlain);
}

TEST_F(DataFileTest, ACopyWithoutSomeRowsIsAsIfWrittenAfresh) {
  for (const Case& test : Cases()) {
    SCOPED_TRACE(test.type + " " + test.values);
    const Columns columns = {{.name = "a.b", .type = Type::Parse(test.type)}};
    const Array values = ArrayOf(ArrowType(columns[0].type), test.values);
    const auto batch_of = [&](const Array& array) {
      return MakeBatch(columns, {array}, array->length());
    };
    // Three row groups. The first loses its first row, and the second loses all.
    const Batch rows = batch_of(values);
    const Batch blanks = batch_of(NullArray(columns[0].type, 120'000));
    const DataFile file =
        WriteDataFile(table, "f", columns, std::vector{rows, blanks, blanks, rows}, {}, {});
    ASSERT_EQ(Footer(file)->num_row_groups(), 3);
    std::vector<uint32_t> unwanted(120'001);
    std::iota(unwanted.begin() + 1, unwanted.end(), rows->num_rows() + 120'000);

    const auto copy = CopyDataFileWithout(table, "copy", columns, table, file, unwanted, {}, {});
    const DataFile afresh =
        WriteDataFile(table, "afresh", columns, std::vector{rows->Slice(1), blanks, rows}, {}, {});
    ASSERT_TRUE(copy);
    EXPECT_EQ(copy->stats, afresh.stats);
    EXPECT_TRUE(ReadOne(*copy, columns[0])
                    ->Equals(ReadOne(afresh, columns[0]), arrow::EqualOptions().nans_equal(true)));
    EXPECT_EQ(FindDamage(table, *copy), std::nullopt);
  }
}

TEST_F(DataFileTest, ACopyForgetsTheBoundsOfWhatWentAndPassesOnNoDamage) {
  const Columns columns = {{"n", Type::kInt64}};
  std::vector<int64_t> numbers(300'000);
  std::iota(numbers.begin(), numbers.end(), 0);
  const DataFile file =
      Write(columns, {std::make_shared<arrow::Int64Array>(300'000, arrow::Buffer::Wrap(numbers))});
  const auto copy = [&](const std::vector<uint32_t>& unwanted) {
    return CopyDataFileWithout(table, "copy", columns, table, file, unwanted, {}, {});
  };
  EXPECT_THAT(copy({0}).value().stats, HasSubstr(R"("minValues":{"n":1})"));
  EXPECT_FALSE(copy({0, 299'999}));

  std::string bytes = storage.Read(StorageKey(table, file)).value();
  bytes[40] ^= 1;
  storage.Put(StorageKey(table, file), bytes);
  EXPECT_THAT(RefusalOf([&] { copy({299'999}); }), IsRefusal("damaged_table", "checksum"));
}

TEST_F(DataFileTest, TextBoundsSpanRowGroupsAndPassOverBlankOnes) {
  const Column column{"t", Type::kText};
  std::vector<Batch> batches;
  for (const Array& array :
       {Repeat(std::string("m"), arrow::utf8(), 120'000), NullArray(column.type, 120'000),
        ArrayOf(arrow::utf8(), R"(["a", "b"])")}) {
    batches.push_back(MakeBatch({&column, 1}, {array}, array->length()));
  }
  const DataFile file = WriteDataFile(table, "f", {&column, 1}, batches, {}, {});
  EXPECT_EQ(Footer(file)->num_row_groups(), 3);
  EXPECT_THAT(file.stats, HasSubstr(R"("minValues":{"t":"a"},"maxValues":{"t":"m"})"));
}

TEST_F(DataFileTest, ALargeRepeatedCellComesInSmallBatches) {
  const Columns columns = {{"text", Type::kText}};
  const DataFile file = Write(columns, {Repeat(std::string(100'000, 'x'), arrow::utf8(), 500)});
  EXPECT_LT(file.size, 100'000);
  int64_t rows = 0;
  for (const Batch& batch : Drain(ReadDataFile(table, file, columns))) {
    rows += batch->num_rows();
    EXPECT_LE(batch->column_data(0)->buffers[2]->size(), kBatchBytes);
  }
  EXPECT_EQ(rows, 500);
}

TEST_F(DataFileTest, ColumnsAreFoundByNameAndMissingOnesAreNull) {
  const Column a{"a", Type::kInt16};
  const Column b{"b", Type::kText};
  const Column added{"c", Type::List(Type::kDate)};
  const DataFile file =
      Write({a, b}, {ArrayOf(arrow::int16(), "[1, 2]"), ArrayOf(arrow::utf8(), R"(["x", "y"])")});
  const Columns wanted = {b, added, {"A", Type::kInt64}};
  EXPECT_TRUE(Drain(ReadDataFile(table, file, wanted))
                  .at(0)
                  ->Equals(*MakeBatch(wanted,
                                      {ArrayOf(arrow::utf8(), R"(["x", "y"])"),
                                       NullArray(added.type, 2), ArrayOf(arrow::int64(), "[1, 2]")},
                                      2)));
  EXPECT_EQ(ReadOne(file, added)->null_count(), 2);
  EXPECT_THAT(RefusalOf([&] { ReadOne(file, {"b", Type::kInt64}); }),
              IsRefusal("damaged_table", "holds \"b\" as string"));
}

TEST_F(DataFileTest, AFileMayHaveNoRows) {
  const Columns columns = {{"a", Type::kText}, {"b", Type::kInt64}};
  const DataFile file = WriteDataFile(table, "f", columns, {}, {}, {});
  EXPECT_EQ(CountRows(table, file), 0);
  EXPECT_TRUE(Drain(ReadDataFile(table, file, columns)).empty());
}

TEST_F(DataFileTest, PathsAreDecodedOnceAndStayInTheFolder) {
  for (const std::string name : {"R&D", "a+b", "a b", "%25", "é:/x"}) {
    const DataFile file = Write({{"a", Type::kBool}}, {ArrayOf(arrow::boolean(), "[true]")}, name);
    EXPECT_EQ(StorageKey(table, file), table.folder + "/" + name);
    EXPECT_EQ(FindDamage(table, file), std::nullopt);
  }
  const Table plain{&storage, "t"};
  const std::string folder = storage.Locate("t");
  for (const std::string& path : {folder + "/a+b", "file:" + folder + "/a%2Bb",
                                  "file://" + folder + "/a+b", std::string("a+b")}) {
    EXPECT_EQ(StorageKey(plain, {.path = path}), "t/a+b");
  }
  for (const std::string& path :
       std::vector<std::string>{"../u/a", "a/%2E%2E/../b", "%2Fu/a", "a%00", folder + "2/a",
                                folder + "/../u/a", "s3://bucket/t/a"}) {
    EXPECT_THAT(RefusalOf([&] { StorageKey(plain, {.path = path}); }),
                IsRefusal("path_outside_table", "outside its own folder"))
        << path;
  }
}

TEST_F(DataFileTest, DamageIsNamed) {
  const Column column{"a", Type::kInt64};
  const DataFile file = WriteOne(column, "[1, 2, 3]");
  const std::string key = StorageKey(table, file);
  DataFile miscounted = file;
  miscounted.stats = R"({"numRecords":4})";
  EXPECT_THAT(FindDamage(table, miscounted), Optional(HasSubstr("3 rows, but the log says 4")));
  std::string bytes = *storage.Read(key);
  const auto chunk = Footer(file)->RowGroup(0)->ColumnChunk(0)->total_compressed_size();
  bytes[chunk + 3] ^= 1;  // The last byte of the only page.
  storage.Put(key, bytes);
  EXPECT_THAT(FindDamage(table, file), Optional(HasSubstr("fails its checksum")));
  EXPECT_THAT(RefusalOf([&] { ReadOne(file, column); }), IsRefusal("damaged_table", "as Parquet"));
  storage.Put(key, "");
  EXPECT_THAT(FindDamage(table, file), Optional(HasSubstr("has 0 bytes")));
  storage.Remove(key);
  EXPECT_THAT(FindDamage(table, file), Optional(HasSubstr("is missing")));
  EXPECT_THAT(RefusalOf([&] { ReadOne(file, column); }), IsRefusal("damaged_table", "is missing"));
}

TEST_F(DataFileTest, FilesShareValuesOnlyWhereAllColumnsOverlap) {
  const Columns columns = {{"n", Type::kInt64}, {"t", Type::kText}};
  const auto file = [&](std::string_view n, std::string_view t) {
    return Write(columns, {ArrayOf(arrow::int64(), n), ArrayOf(arrow::utf8(), t)});
  };
  const std::vector others = {file("[10, 20]", R"(["b", "d"])"), file("[50]", R"(["x"])")};
  const std::vector files = {file("[1, 9]", R"(["b", "d"])"),    file("[1, 10]", R"(["a", "b"])"),
                             file("[15]", R"(["x"])"),           file("[50]", R"(["x"])"),
                             file("[null]", R"(["c"])"),         DataFile{.path = "bare"},
                             DataFile{.stats = "{\"minValues\""}};
  EXPECT_THAT(MayShareValues(files, others, columns),
              ElementsAre(false, true, false, true, false, true, true));
}

TEST(StatisticsTest, AnotherWritersBoundsProveOnlyWhatIsSure) {
  struct Probe {
    std::string type, min, max, value;
    bool may_hold;
  };
  const std::string second = R"("1970-01-01T01:00:00.807+01:00")";
  const std::vector<Probe> probes = {
      {"float64", "1.0", "2.0", "NaN", true},
      {"float64", "1.0", "2.0", "3", false},
      {"float64", "0.0", "0.0", "-0.0", true},
      {"float64", R"("NaN")", R"("NaN")", "3", true},
      {"float32", "0.1", "0.1", "0.1", true},
      {"timestamp", second, second, "807999", true},
      {"timestamp", second, second, "809000", false},
      {"text", R"("ab")", R"("ab")", R"("ab\u00e9")", true},
      {"text", R"("ab")", R"("ab\ufffd")", R"("ab\ud83d\ude00")", true},
      {"text", R"("ab")", R"("ab")", R"("ac")", false},
      {"text", "null", "null", R"("ac")", true},
      {"int64", "1", "9007199254740993", "9007199254740994", false},
      {"int64", "1", "9.007199254740992e15", "9007199254740993", true},
      {"int64", R"({"b":1})", R"({"b":1})", "5", true},
      {"int64", "1", "2", "null", false},
      {"decimal(38,2)", "-1.5", "2E+1", R"("20.01")", false},
      {"decimal(38,2)", "-1.5", "2E+1", R"("-1.50")", true},
      {"decimal(38,0)", "1", "9007199254740992", R"("9007199254740993")", true},
      {"binary", R"("a")", R"("a")", R"("b")", true},
  };
  for (const Probe& probe : probes) {
    const Column column{"a", Type::Parse(probe.type)};
    const DataFile file{.stats = fmt::format(R"({{"numRecords":2,"nullCount":{{"a":0}},)"
                                             R"("minValues":{{"a":{}}},"maxValues":{{"a":{}}}}})",
                                             probe.min, probe.max)};
    const Array values = ArrayOf(ArrowType(column.type), "[" + probe.value + "]");
    EXPECT_EQ(MayHold(file, column, *values, 0), probe.may_hold) << file.stats << probe.value;
  }
  const DataFile nested{.stats = R"({"numRecords":1,"nullCount":{"a":{"b":1}}})"};
  EXPECT_FALSE(IsAllNull(nested, {"a.b", Type::kInt64}));
}

}  // namespace
}  // namespace varve::delta
