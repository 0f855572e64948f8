#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "formats/extra.h"
#include "formats/reading/trial.h"
#include "formats/writer.h"

namespace varve::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A file with a column v of these values, which are separated by spaces.
std::string Values(std::string_view values) {
  std::string text = "k,v\n";
  for (const std::string& value : Split(values, ' ')) text += "x,\"" + value + "\"\n";
  return text;
}

std::string JsonValues(std::string_view values) {
  std::string text;
  for (const std::string& value : Split(values, ' ')) text += R"({"v":)" + value + "}\n";
  return text;
}

// More than is studied at first.
std::string Long(std::string text, std::string_view line, std::string_view last) {
  while (text.size() < 4'500'000) text += line;
  return text += last;
}

std::string Export(const Trial& trial, Format format) {
  Columns columns = trial.columns;
  columns.push_back(ExtraColumn());
  std::string bytes;
  const auto writer = MakeWriter({format}, columns, [&](std::string_view more) { bytes += more; });
  for (const Batch& batch : trial.batches) writer->Write(batch);
  writer->Finish();
  return bytes;
}

using Cases = std::initializer_list<std::pair<std::string_view, std::string_view>>;

TEST(Inference, FromText) {
  for (const auto& [values, type] : Cases{{"1 -2 NA", "int64"},
                                          {"00417 10001", "text"},
                                          {"+4930123456", "text"},
                                          {"192.168.100.200", "text"},
                                          {"1.50 2.25", "decimal(18,2)"},
                                          {"1.50 2", "float64"},
                                          {"1.50 NaN", "float64"},
                                          {"9007199254740993 0.5", "decimal(18,1)"},
                                          {"12345678901234567890", "decimal(38,0)"},
                                          {"1000000000000000000000000000000000000000", "text"},
                                          {"0.30000000000000004", "float64"},
                                          {"6,718 12", "int64"},
                                          {"1,5 2.5", "text"},
                                          {"$5 $6", "text"},
                                          {"5% 6%", "text"},
                                          {"NA US", "text"},
                                          {"NA -", "text"},
                                          {"Nan inf", "text"},
                                          {"NO", "text"},
                                          {"Yes NO", "bool"},
                                          {"12_03_4", "text"},
                                          {"1-2-3", "text"},
                                          {"1E5X", "text"},
                                          {"12-03-04", "text"},
                                          {"1.2.18", "text"},
                                          {"3:16", "text"},
                                          {"3:16 17:30", "time"},
                                          {"2024-03-09 -", "date"},
                                          {"2024-03-09 2024-02-30", "text"},
                                          {"13/01/2024 01/13/2024", "text"},
                                          {"2024-03-09 2024-03-09T06:40Z", "timestamp"},
                                          {"2024-03-09T06:40:00.123456789", "text"}}) {
    const Trial trial = Try(Values(values));
    EXPECT_EQ(trial.columns[1].type.ToString(), type) << values;
    EXPECT_THAT(trial.faults, IsEmpty()) << values;
  }
}

TEST(Inference, FromJson) {
  for (const auto& [values, structure] : Cases{{R"("1" "2")", "v text"},
                                               {R"(1 "1")", "v json"},
                                               {"1 true", "v json"},
                                               {R"("2024-03-09")", "v date"},
                                               {"[1] [2.5,null] []", "v list<float64>"},
                                               {R"([["a"]])", "v list<list<text>>"},
                                               {R"([1,"a"])", "v json"},
                                               {"[]", "v json"},
                                               {R"([{"a":1}])", "v json"},
                                               {"[1] 1", "v json"},
                                               {R"(null {"a":1})", "v.a int64"}}) {
    const Trial trial = Try(JsonValues(values), {.format = Format::kJsonLines});
    EXPECT_EQ(trial.structure(), structure) << values;
    EXPECT_THAT(trial.faults, IsEmpty()) << values;
  }
  EXPECT_EQ(Try(JsonValues(R"(1 "1")")).table(), R"(1 / "1")");
}

TEST(Inference, MarksItsGuesses) {
  const Trial trial = Try("a,b,c,d\n1,,007,2024-07-01 12:00\n",
                          {.zone = "Europe/Berlin", .types = {{"c", Type::kInt16}}});
  EXPECT_EQ(trial.table(), R"(1,null,7,"2024-07-01T10:00:00Z")");
  EXPECT_TRUE(trial.columns[0].guessed && !trial.columns[0].always_blank);
  EXPECT_TRUE(trial.columns[1].always_blank);
  EXPECT_FALSE(trial.columns[2].guessed);
  EXPECT_EQ(RefusalOf([] { Try("a\n1\n", {.types = {{"b", Type::kText}}}); }), "unknown_column");
}

TEST(Inference, AGuessGivesWayButNeverToText) {
  const auto after = [](std::string_view first, std::string_view second) {
    const Trial trial = TryAfter(Try(Values(first)), Values(second));
    return trial.faults.empty() ? trial.columns[1].type.ToString() : "fault";
  };
  EXPECT_EQ(after("1", "2.0"), "int64");
  EXPECT_EQ(after("1", "2.5"), "float64");
  EXPECT_EQ(after("1", "12345678901234567890"), "decimal(38,0)");
  EXPECT_EQ(after("1.25", "2.5"), "decimal(18,2)");
  EXPECT_EQ(after("1.25", "0.125"), "float64");
  EXPECT_EQ(after("", "2024-03-09"), "date");
  EXPECT_EQ(after("1", "one"), "fault");
  EXPECT_EQ(after("1", "007"), "fault");
  EXPECT_EQ(TryAfter(Try(JsonValues("[1]")), JsonValues("[1.5]")).structure(), "v list<float64>");
}

TEST(Inference, MergesTypesOverFilesThatEachHaveTheirOwnForms) {
  const Trial trial = TryAll({"n,day\n1,13/01/2024\n", "Day;N\n01/14/2024;2,5\n"});
  EXPECT_EQ(trial.table(), R"(1.0,"2024-01-13" / 2.5,"2024-01-14")");
  const std::string parquet = Export(Try("n\n1\n"), Format::kParquet);
  EXPECT_EQ(TryAll({parquet, "n\n2.5\n"}).table(), "1.0 / 2.5");
  EXPECT_EQ(TryAfter(Try("n\n1.25\n"), parquet).table(), R"("1.00")");
}

TEST(Inference, SeesEveryRow) {
  const std::string line = "1.25,7,,13/01/2024," + std::string(200, 'x') + "\n";
  const auto ending = [&](std::string_view last) { return Try(Long("a,b,c,d,e\n", line, last)); };
  const Trial plain = ending("2.50,NA,,01/02/2024,\"a \"\"b\"\"\"\n");
  EXPECT_FALSE(plain.surprised);
  EXPECT_EQ(plain.rows.back(), R"("2.50",null,null,"2024-02-01","a \"b\"")");
  EXPECT_THAT(plain.notes, HasSubstr(R"(In b, "NA" was read as blank.)"));
  EXPECT_EQ(ending("1.25,6.75,,,\n").columns[1].type, Type::kFloat64);
  EXPECT_EQ(ending("1.5,7,,,\n").columns[0].type, Type::kFloat64);
  EXPECT_EQ(ending("1.25,7,true,,\n").columns[2].type, Type::kBool);
  EXPECT_EQ(ending("1.25,7,,01/13/2024,\n").columns[3].type, Type::kText);
  EXPECT_THAT(ending("x,7,,,\n").rows.front(), testing::StartsWith(R"("1.25",7)"));

  const std::string record = R"({"a":")" + std::string(200, 'x') + "\"}\n";
  EXPECT_EQ(Try(Long("", record, R"({"a":1,"b":2})")).structure(), "a json, b int64");
  const Trial late =
      Try(Long("d,e\n", "01/02/2024," + std::string(200, 'x') + "\n", "01/13/2024,x\n"));
  EXPECT_THAT(late.rows.front(), HasSubstr("2024-01-02"));
}

TEST(Forms, ComeFromTheValuesThenTheFileThenMemory) {
  EXPECT_EQ(Try("a;b\n1.234;0,5\n").table(), "1234,0.5");
  EXPECT_EQ(Try("a,b\n03/04/2025,13/04/2025\n").table(), R"("2025-04-03","2025-04-13")");
  const Trial first = Try("a;b\n1,5;04/13/2025\n");
  const Trial second = TryAfter(first, "a;b\n1.234;03/04/2025\n");
  EXPECT_EQ(second.table(), R"(1234.0,"2025-03-04")");
  EXPECT_THAT(second.notes, HasSubstr("as in earlier files"));
  EXPECT_EQ(second.memory, first.memory);
  EXPECT_EQ(TryAfter(first, "a,b\n1.234,2025-03-04\n").table(), R"(1.234,"2025-03-04")");
  EXPECT_THAT(Try(Values("6,718")).notes, HasSubstr("thousands"));
}

TEST(Forms, WhatReadsTwoWaysIsRefused) {
  EXPECT_EQ(RefusalOf([] { Try(Values("03/04/2025")); }), "ambiguous_date --date-format dmy");
  EXPECT_EQ(RefusalOf([] { Try("a;b\nx;6,718\n"); }), "ambiguous_number --decimal ,");
  EXPECT_EQ(Try(Values("03/04/2025"), {.date_format = "mdy"}).table(), R"("x","2025-03-04")");
  EXPECT_EQ(Try(Values("20250304"), {.date_format = "%Y%m%d"}).table(), R"("x","2025-03-04")");
  EXPECT_EQ(Try("a;b\nx;6,718\n", {.decimal = ","}).table(), R"("x",6.718)");
  EXPECT_THAT(TryAfter(Try("k\nx\n"), Values("03/04/2025")).table(), HasSubstr("03/04/2025"));
}

TEST(Forms, SignsAndMarkers) {
  const ReadOptions whole{.types = {{"v", Type::kInt64}}};
  EXPECT_EQ(Try(Values("$5 -$6 7%"), whole).table(), R"("x",5 / "x",-6 / "x",7)");
  EXPECT_EQ(Try(Values("$5 €6"), whole).faults.size(), 2);
  EXPECT_EQ(Try(Values("5%"), {.types = {{"v", Type::kFloat64}}}).faults.size(), 1);
  const Trial stated = Try(Values("1 -999"), {.nulls = {"-999"}});
  EXPECT_EQ(stated.table(), R"("x",1 / "x",null)");
  EXPECT_EQ(TryAfter(stated, Values("-999")).table(), R"("x",null)");
}

TEST(Headers, BecomeUniqueValidNames) {
  const std::string text =
      "Order Date,order_date,Währung,Order,,a,a,fee $,fee €,%\n1,2,3,4,5,6,7,8,9,10\n";
  const Trial trial = Try(text);
  EXPECT_THAT(NamesOf(trial.columns),
              ElementsAre("order_date_2", "order_date", "wahrung", "order_", "column_5", "a", "a_2",
                          "fee", "fee_2", "column_10"));
  EXPECT_EQ(trial.columns[2].alias, "Währung");
  EXPECT_EQ(TryAfter(trial, text).table(), trial.table());
  EXPECT_EQ(TryAfter(trial, Export(trial, Format::kCsv)).table(), trial.table());
}

TEST(Headers, MatchInAnyOrderCaseAndSpacing) {
  const Trial first = Try("Order Date,fee $,fee €\n1,2,3\n");
  EXPECT_EQ(TryAfter(first, "FEE(€),fee$,orderdate\n3,2,1\n").table(), "1,2,3");
  const Trial other = TryAfter(Try("id,fee $\n1,2\n"), "id,fee €\n1,3\n");
  EXPECT_EQ(other.table(), R"(1,null,{"fee €":"3"})");
  EXPECT_THAT(other.findings.known[1].missing_from, ElementsAre("file1"));

  const std::string text = "a,Old Name\n1,2\n";
  const Trial renamed = Try(text, {.renames = {{"Old Name", "fresh"}}});
  EXPECT_EQ(renamed.structure(), "a int64, fresh int64");
  EXPECT_EQ(TryAfter(renamed, text).table(), "1,2");
}

TEST(Extra, KeepsFieldsWithNoColumnThroughEveryExport) {
  const Trial first = Try("id\n1\n");
  const Trial trial = TryAfter(first, R"([{"id":1,"z":1.10,"a":{"b":"x"},"n":null},{"id":2}])");
  ASSERT_EQ(trial.table(), R"(1,{"a.b":"x","z":1.10} / 2)");
  for (const Format format : {Format::kCsv, Format::kJsonLines, Format::kParquet}) {
    EXPECT_EQ(TryAfter(first, Export(trial, format)).table(), trial.table());
  }
  EXPECT_EQ(TryAfter(first, R"({"id":1,"b":2,"_extra":{"c":3,"a":1}})").table(),
            R"(1,{"a":1,"b":2,"c":3})");
  EXPECT_EQ(TryAfter(first, R"({"id":1,"b":2,"_extra":{"b":3}})").faults.size(), 1);
}

TEST(Extra, FillsAColumnThatIsAddedLater) {
  const Trial trial = TryAfter(Try("id;n\n1;0,5\n"), "id;n;Net Fee;z\n1;1;1.200;a\n2;1;x;\n");
  const Extracted extracted = ExtractFromExtra(
      trial.batches.front()->column(2), {.name = "net_fee", .type = Type::kInt64}, trial.memory);
  EXPECT_EQ(CellText(*extracted.column.values, 0, Type::kInt64), "1200");
  EXPECT_EQ(CellText(*extracted.extra, 0, Type::kJson), R"({"z":"a"})");
  EXPECT_EQ(extracted.column.faults.size(), 1);
  EXPECT_EQ(CellText(*extracted.extra, 1, Type::kJson), R"({"Net Fee":"x"})");
}

}  // namespace
}  // namespace varve::formats
