#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <random>

#include "base/limits.h"
#include "formats/bytes/scan.h"
#include "formats/csv/records.h"
#include "formats/reading/trial.h"

namespace varve::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Csv, EveryWayOfSavingGivesTheSameRows) {
  const Trial clean = Try("id,name,amount\n1,Ann Lee,1234.50\n2,,-7.25\n");
  ASSERT_EQ(clean.table(), R"(1,"Ann Lee","1234.50" / 2,null,"-7.25")");
  for (const std::string text : {
           "id,name,amount\r\n1,Ann Lee,1234.50\r2,,-7.25",
           "\uFEFFid,name,amount\n\n1,Ann Lee,1234.50\n  \n2,,-7.25\n,,\n\x1A",
           "id;name;amount\n1;Ann Lee;1.234,50\n2;;-7,25\n",
           "id\tname\tamount\n1\tAnn Lee\t1,234.50\n2\t\t(7.25)\n",
           "id | name    | amount\n1  | Ann Lee | 1234.50\n2  |         | -7.25\n",
           "id, name, amount\n1, \"Ann Lee\", 1234.50\n2, , -7.25\n",
           "\"id\",\"name\",\"amount\"\n\"1\",\"Ann Lee\",\"1234.50\"\n\"2\",\"\",\"-7.25\"\n",
           "'id','name','amount'\n1,'Ann Lee',1234.50\n2,,-7.25\n",
           "sep=;\nid;name;amount\n1;Ann Lee;1234.50\n2;;-7.25\n",
           "id,name,amount,,\n1,Ann Lee,1234.50,,\n2,,-7.25,,\n",
           "id,name,amount,\n1,Ann Lee,1234.50\n2,,-7.25\n",
           "id,name,amount\n1,Ann Lee,1234.50,\n2,,-7.25,\n",
           "id ,name ,amount \n1,Ann Lee,1.23450E+03\n2,,7.25-\n",
           "Sales,,\n,,\nid,name,amount\n1,Ann Lee,1234.50\n2,,-7.25\n",
           "# Saved: today\n# By: me\nid,name,amount\n1,Ann Lee,1234.50\n2,,-7.25\n",
           "Account;12\nid;name;amount\n1;Ann Lee;1234,50\n2;;-7,25\n",
       }) {
    for (const Trial& trial : {Try(text), TryAfter(clean, text)}) {
      EXPECT_EQ(trial.structure(), clean.structure()) << text;
      EXPECT_EQ(trial.table(), clean.table()) << text;
      EXPECT_THAT(trial.faults, IsEmpty()) << text;
    }
  }
}

TEST(Csv, QuotesAndEscapes) {
  EXPECT_EQ(Try("a,b\n\"x,\"\"y\"\"\r\nz\",5\" nail\n").table(), R"("x,\"y\"\r\nz","5\" nail")");
  EXPECT_EQ(Try("a,b\n\"say \\\"hi\\\"\",1\n").table(), R"("say \"hi\"",1)");
  EXPECT_EQ(Try("a,b\n\"C:\\\",1\n").table(), R"("C:\\",1)");
  EXPECT_EQ(Try("a\tb\n\"Hank\" Pym\t1\n").table(), R"("\"Hank\" Pym",1)");
  EXPECT_EQ(Try("a,b\n\"\",\n x ,\"\"\n").table(), R"("",null / " x ","")");
}

TEST(Csv, OneColumn) {
  EXPECT_EQ(Try("name\nann\nb;c\ndee\n").table(), R"("ann" / "b;c" / "dee")");
  EXPECT_EQ(Try("name\nLee, Ann\nPym, Hank\n").rows.size(), 2);
  EXPECT_EQ(Try("amount\n1,5\n2,25\n").table(), "1.5 / 2.25");
  EXPECT_EQ(Try("n\n1\n\n2\n").table(), "1 / 2");
  EXPECT_EQ(TryAfter(Try("n\n1\n"), "n\n\n1\n\n").table(), "null / 1 / null");
}

TEST(Csv, FindsWhetherThereIsAHeader) {
  EXPECT_EQ(Try("1,ann\n2,bob\n").structure(), "column_1 int64, column_2 text");
  EXPECT_EQ(Try("1,5;2,5\n3,5;4,5\n").table(), "1.5,2.5 / 3.5,4.5");
  EXPECT_EQ(Try("land,2019,2020\nPeru,3,4\n").structure(), "land text, _2019 int64, _2020 int64");
  EXPECT_EQ(Try(",n\n0,7\n1,8\n").structure(), "column_1 int64, n int64");
  EXPECT_EQ(Try("a,b\n").structure(), "a text, b text");
  EXPECT_EQ(TryAfter(Try("id,name\n1,ann\n"), "2,bob\n").table(), R"(2,"bob")");
  const Trial words = Try("x,y\n", {.header = false});
  EXPECT_EQ(TryAfter(words, "p,q\nr,s\n").rows.size(), 2);
}

TEST(Csv, ASecondHeaderRowIsRefused) {
  const std::string text = "day,rain,heat\n,mm,C\n1,2,3\n2,4,5\n";
  EXPECT_EQ(RefusalOf([&] { Try(text); }), "second_header --skip-first-row");
  EXPECT_EQ(Try(text, {.skip_first_row = true}).table(), "1,2,3 / 2,4,5");
  EXPECT_EQ(Try(text, {.header = true}).rows.size(), 3);
}

TEST(Csv, LinesThatDoNotFitNameTheirFlag) {
  const std::string text = "a,b,c\n1,2\n\"x\ny\",2,3\n1,2,3,4\na,b,c\n\"p\"q,2,3\n4,5,6\n7,8,9\n";
  EXPECT_THAT(Try(text).faults, ElementsAre("2: has 2 cells; the header has 3 --skip-bad-lines",
                                            "5: has 4 cells; the header has 3 --skip-bad-lines",
                                            "6: repeats the header --skip-bad-lines",
                                            "7: has text after a closing quote --skip-bad-lines"));
  const Trial skipped = Try(text, {.skip_bad_lines = true});
  EXPECT_EQ(skipped.rows.size(), 3);
  EXPECT_THAT(skipped.notes, HasSubstr("skipped 4 lines that did not fit: 2, 5, 6, 7"));
  EXPECT_EQ(Try("a,b\n1\n2,3\n", {.pad_short_lines = true}).table(), "1,null / 2,3");

  const std::string open = "a,b\n1,\"x\n2,y\n";
  EXPECT_THAT(Try(open).faults, ElementsAre(HasSubstr("2: has a quote that is never closed")));
  EXPECT_EQ(Try(open, {.skip_footer = 1, .skip_bad_lines = true}).faults.size(), 1);
  EXPECT_EQ(Try(open, {.multiline = false, .skip_bad_lines = true}).table(), R"(2,"y")");
}

TEST(Csv, AFooterIsNeitherLoadedNorDroppedInSilence) {
  const std::string text = "id,n\n1,5\n2,6\nTotal,11\n\nMade by hand\n";
  EXPECT_THAT(Try(text).faults,
              ElementsAre(HasSubstr("4: looks like totals"), HasSubstr("--skip-footer 2")));
  EXPECT_THAT(Try(text, {.skip_bad_lines = true}).faults, ElementsAre(HasSubstr("footer 2")));
  EXPECT_EQ(Try(text, {.skip_footer = 2}).table(), "1,5 / 2,6");
  EXPECT_THAT(Try("film,n\nHeat,5\nTotal Recall,6\n").faults, IsEmpty());
  const std::string meant = "land,n\nPeru,5\nTotal,5\n";
  EXPECT_THAT(TryAfter(Try(meant, {.skip_footer = 0}), meant).faults, IsEmpty());
}

TEST(Csv, FlagsOverruleGuesses) {
  EXPECT_EQ(Try("\"x\ny\na:b\n~p:q~:2\n", {.delimiter = ":", .quote = "~", .skip = 2}).table(),
            R"("p:q",2)");
  EXPECT_EQ(RefusalOf([] { Try("a\n", {.delimiter = "::"}); }), "usage");
}

TEST(Csv, Limits) {
  EXPECT_EQ(RefusalOf([] { Try("\n \n,,\n"); }), "empty_file");
  EXPECT_EQ(RefusalOf([] { Try(std::string(99, '\2'), {.format = Format::kCsv}); }), "binary_file");
  EXPECT_EQ(RefusalOf([] { Try("a" + std::string(limits::kColumns, ',') + "z\n"); }),
            "too_many_columns");
  EXPECT_EQ(RefusalOf([] { Try("a,b\n1," + std::string(limits::kCellBytes + 1, 'x')); }),
            "cell_too_large");
  EXPECT_EQ(RefusalOf([] { Try("a,b\n1,\"\n" + std::string(limits::kRecordBytes * 9 / 8, 'x')); }),
            "record_too_large");
}

TEST(Csv, TheSplitterCutsWhereTheReaderEndsARecord) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  for (int round = 0; round < 2000; ++round) {
    std::string text(random() % 80, ' ');
    for (char& c : text) c = "aaa,,\"\"\\ \n\r"[random() % 11];
    const Dialect dialect{.escape = round % 2 == 0 ? '"' : '\\',
                          .multiline = round % 5 != 0,
                          .padding = static_cast<Padding>(round % 3)};
    const size_t size = random() % 80;
    std::string unescaped;
    RecordReader reader(text, 1, dialect, unescaped);
    std::optional<size_t> expected;
    for (Record record; !expected && reader.Next(record);) {
      const char* const end = text.data() + text.size();
      const size_t after = AfterLineEnd(record.text.end(), end) - text.data();
      if (record.text.end() == end || after <= size) continue;
      expected = after;
      ASSERT_EQ(CountLineEnds(std::string_view(text).substr(0, after)), record.last_line) << text;
    }
    ASSERT_EQ(FindRecordsPast(text, size, dialect), expected) << size << " in " << text;
  }
}

TEST(Csv, PublicFilesGiveTheirRowsAndColumns) {
  const char* const corpus = std::getenv("VARVE_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "VARVE_CORPUS is not set";
  const std::filesystem::path folder = corpus;
  const std::map<std::string, ReadOptions> flags = {
      {"csv/untidy/Datagov_FY10_EDU_recp_by_State.csv", {.skip_footer = 2}},
      {"csv/untidy/steak-risk-survey.csv", {.skip_first_row = true}}};
  for (const std::string& line : Split(File::Open(folder / "index.tsv").ReadAll(), '\n')) {
    const std::vector<std::string> entry = Split(line, '\t');
    if (entry.size() < 5 || entry[1] != "csv") continue;
    const Trial trial = TryInputs(GatherInputs(std::vector{(folder / entry[0]).string()}),
                                  flags.contains(entry[0]) ? flags.at(entry[0]) : ReadOptions());
    // The index counts an unnamed last column that is empty.
    const int dropped =
        entry[0].contains("FY09") || entry[0].contains("event-notification") ? 1 : 0;
    EXPECT_EQ(std::to_string(trial.rows.size()), entry[2]) << entry[0];
    EXPECT_EQ(std::to_string(trial.columns.size() + dropped), entry[3]) << entry[0];
    EXPECT_THAT(trial.faults, IsEmpty()) << entry[0];
  }
}

}  // namespace
}  // namespace varve::formats
