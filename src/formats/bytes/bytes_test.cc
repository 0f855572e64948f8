// From paths to files, and from their bytes to text and a format.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unicode/ucnv.h>
#include <zlib.h>
#include <zstd.h>

#include <thread>

#include "base/limits.h"
#include "formats/byte_stream.h"
#include "formats/test_source.h"

namespace varve::formats {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::StartsWith;

std::string Gzip(std::string_view bytes) {
  const Input file = InputOf("packed", "");
  gzFile packed = gzopen(file.path.c_str(), "wb");
  gzwrite(packed, bytes.data(), bytes.size());
  gzclose(packed);
  return File::Open(file.path).ReadAll();
}

std::string Zstd(std::string_view bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  return packed;
}

std::string Encode(std::string_view text, const char* encoding) {
  std::string bytes(4 * text.size() + 8, '\0');
  UErrorCode status = U_ZERO_ERROR;
  bytes.resize(ucnv_convert(encoding, "utf-8", bytes.data(), std::ssize(bytes), text.data(),
                            std::ssize(text), &status));
  EXPECT_TRUE(U_SUCCESS(status)) << encoding;
  return bytes;
}

std::string TextIn(std::string_view bytes, const std::optional<std::string>& stated = {},
                   size_t step = 4096) {
  return OrRefusal([&] {
    const Input input = InputOf("f", bytes);
    const std::unique_ptr<ByteStream> stream = OpenText(input, FindEncoding(input, stated));
    std::string text;
    for (size_t size = 0; size == text.size(); size += step) text += ReadSome(*stream, step);
    return text;
  });
}

class GatherTest : public testing::Test {
 protected:
  GatherTest() {
    MakeFolders(root + "in/deep");
    for (const char* name : {"in/b.csv", "in/a.csv", "in/deep/c.csv", "in/.DS_Store", "in/_SUCCESS",
                             "x1.csv", "x[1].csv"}) {
      File::Create(root + name).Write("a\n");
    }
  }

  std::string Gathered(const std::string& path) const {
    std::vector<std::string> names;
    for (const Input& input : GatherInputs(std::vector{root + path})) {
      names.push_back(input.name.substr(root.size()));
    }
    return Join(names, " ");
  }

  ScratchFolder scratch;
  std::string root = scratch.path().string() + "/";
};

TEST_F(GatherTest, FoldersAndGlobsGiveTheirDataFilesInOrder) {
  EXPECT_EQ(Gathered("in"), "in/a.csv in/b.csv in/deep/c.csv");
  EXPECT_EQ(Gathered("in/*"), "in/a.csv in/b.csv in/deep/c.csv");
  EXPECT_EQ(Gathered("in/?.csv"), "in/a.csv in/b.csv");
  EXPECT_EQ(Gathered("in/_SUCCESS"), "in/_SUCCESS");
  EXPECT_EQ(Gathered("x[1].csv"), "x[1].csv");
}

TEST_F(GatherTest, RefusesWhatGivesNoFile) {
  EXPECT_THAT(OrRefusal([&] { return Gathered("*.json"); }), StartsWith("file_not_found"));
  EXPECT_THAT([&] { Gathered("in/a.cvs"); },
              testing::Throws<Error>(testing::Field(&Error::hint, HasSubstr("mean a.csv"))));
  MakeFolders(root + "in/deep/_delta_log");
  EXPECT_THAT(OrRefusal([&] { return Gathered("in"); }), StartsWith("delta_table"));
}

TEST_F(GatherTest, APipeCanBeReadAgain) {
  const std::string pipe = root + "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const std::jthread writer([&] { File::Create(pipe).Write(std::string(200'000, 'x')); });
  const Input input = GatherInputs(std::vector{pipe}).front();
  EXPECT_EQ(input.size, 200'000);
  EXPECT_EQ(File::Open(input.path).ReadAll().size(), 200'000);
}

TEST(CompressionTest, ReadsEveryFrameAndRefusesEveryCut) {
  const std::string text = "id,name\n1,Ada\n" + std::string(300'000, 'x');
  for (const auto pack : {Gzip, Zstd}) {
    const std::string packed = pack(text);
    EXPECT_EQ(TextIn(packed + packed + "\0\0"s), text + text);
    EXPECT_THAT(TextIn(packed + "trailing words"), StartsWith("damaged_file"));
    for (size_t size = 4; size < packed.size(); size += 3) {
      EXPECT_THAT(TextIn(packed.substr(0, size)), StartsWith("truncated_file")) << size;
    }
  }
}

TEST(CompressionTest, RefusesAFileThatExpandsTooFar) {
  const std::string frame = Zstd(std::string(limits::kMiB, 'x'));
  std::string packed;
  for (int i = 0; i < 300; ++i) packed += frame;
  const Input input = InputOf("f", packed);
  const std::unique_ptr<ByteStream> bytes = OpenBytes(input);
  std::string buffer(limits::kMiB, '\0');
  const auto read_all = [&] {
    while (bytes->Read(buffer) > 0) {
    }
    return "";
  };
  EXPECT_THAT(OrRefusal(read_all), StartsWith("expands_too_far"));
}

TEST(EncodingTest, UnicodeIsFoundWithOrWithoutAMark) {
  const std::string text = "id,name\n1,Zoë 😀\n2,東京\n";
  for (const char* encoding : {"utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be"}) {
    for (const size_t step : {1, 2, 3, 4096}) {
      EXPECT_EQ(TextIn(Encode(text, encoding), {}, step), text) << encoding;
      EXPECT_EQ(TextIn(Encode("\xef\xbb\xbf" + text, encoding), {}, step), text) << encoding;
    }
  }
}

TEST(EncodingTest, OlderEncodingsAreToldApart) {
  const std::vector<std::pair<const char*, std::string>> cases = {
      {"windows-1252", "é"},
      {"windows-1252", "Müller;12,50 €"},
      {"windows-1252", "£5,“quoted” – it’s 20°C, 3 m², ½"},
      {"windows-1252", "Bjørn\nGenève\nMaría\nSão Paulo\nKöln\nFrançois"},
      {"windows-1252", "Größe;Straße;Übergröße;GRÖßE"},
      {"windows-1252", "¿Qué año?;AÇÃO;Þórður"},
      {"windows-1250", "Datum;Částka;Měna\nPříchozí platba;Běžný účet;Zpráva pro příjemce"},
      {"windows-1250", "Łódź;Wrocław;Gdańsk;Częstochowa;Świętokrzyskie"},
      {"windows-1254", "şehir;açıklama\nİstanbul;öğrenci sayısı değişti\nDiyarbakır;çalışan yaşı"},
      {"windows-1251", "город;страна\nМосква;Россия\nНовосибирск;столица области"},
      {"shift_jis", "名前,住所\n山田太郎,東京都にある会社です\nさくら,大阪府のちいさなまち"},
      {"macintosh", "Müller,Genève,José,François"},
      {"ibm850", "Müller,Genève,José,Köln"},
  };
  for (const auto& [encoding, text] : cases) {
    EXPECT_EQ(TextIn(Encode("name\n" + text + "\n", encoding)), "name\n" + text + "\n") << encoding;
  }
}

TEST(EncodingTest, TheFirstByteBeyondAsciiSettlesIt) {
  const std::string start = std::string(200'000, 'x') + "\n";
  for (const size_t step : {size_t{4096}, start.size() + 4}) {
    EXPECT_EQ(TextIn(start + "caf\xe9\n", {}, step), start + "café\n");
    EXPECT_EQ(TextIn(start + "café\n", {}, step), start + "café\n");
  }
  EXPECT_EQ(TextIn(start + "caf\xe9"), start + "café");
}

TEST(EncodingTest, MixedOrInvalidTextIsRefusedByLine) {
  const std::string filler = std::string(200'000, 'x') + "\n";
  EXPECT_THAT(TextIn("café\ncaf\xe9\n"), HasSubstr("line 1 has UTF-8, and line 2"));
  EXPECT_THAT(TextIn("caf\xe9\n" + filler + "café\n"), HasSubstr("line 3 has UTF-8, and line 1"));
  EXPECT_THAT(TextIn("café\n" + filler + "caf\xe9\n"), HasSubstr("not valid utf-8 on line 3"));
  EXPECT_THAT(TextIn("a\ncaf\xe9\n", "UTF-8"), HasSubstr("not valid utf-8 on line 2"));
  EXPECT_THAT(TextIn(Encode("a,b\n1,2\n", "utf-16le") + "x"), HasSubstr("utf-16le on line 3"));
}

TEST(EncodingTest, AStatedEncodingWins) {
  EXPECT_EQ(TextIn("\xf8", "cp1250"), "ř");
  EXPECT_EQ(TextIn("é", "latin-1"), "Ã©");
  EXPECT_EQ(TextIn("\xfe\xff\0a"s, "UTF-16"), "a");
  EXPECT_THAT(TextIn("a", "klingon"), StartsWith("usage"));
}

TEST(OpenSourceTest, ContentOutranksTheName) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases = {
      {"f.csv", R"([{"a":1}])", "a=1"},
      {"f.csv", Gzip(Encode("{\"a\":1}\n{\"a\":2}\n", "utf-16le")), "a=1 | a=2"},
      {"f.json", "a,b\n1,2\n", "a=1 b=2"},
      {"f.xlsx", Zstd("a;b\n1;2\n"), "a=1 b=2"},
      {"f", "[id],[name]\n1,x\n", "[id]=1 [name]=x"},
      {"f.csv", "{a},{b}\n1,2\n", "{a}=1 {b}=2"},
      {"f.csv", "PAR1,ORC\n1,2\n", "PAR1=1 ORC=2"},
  };
  for (const auto& [name, bytes, records] : cases) {
    EXPECT_EQ(Outcome(InputOf(name, bytes)), records) << bytes;
  }
}

TEST(OpenSourceTest, SaysWhatAFileWithNoTableIs) {
  const std::string office = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0"s;
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "is empty"},
      {Gzip(""), "is empty"},
      {"%PDF-1.7\n", "a PDF document"},
      {"<!DOCTYPE html>\n<html>", "a web page"},
      {"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"s, "an image"},
      {"\x7f\x02\x03\x04\x05\x06\x07\x08", "binary data"},
      {std::string(100, '\0'), "binary data"},
      {Gzip(Gzip("a,b\n")), "compressed twice"},
      {"PK\x05\x06" + std::string(18, '\0'), "a zip archive"},
      {"PK\x03\x04\x14\0\0\0"s, "truncated"},
      {"PAR1\x15\x04\x15", "truncated"},
      {"PARE\0\0\0\0PARE"s, "encrypted Parquet"},
      {office, "old Office format"},
      {office + Encode("EncryptedPackage", "utf-16le"), "protected by a password"},
  };
  for (const auto& [bytes, message] : cases) {
    EXPECT_THAT(Outcome(InputOf("f.csv", bytes)), HasSubstr(message));
  }
}

}  // namespace
}  // namespace varve::formats
