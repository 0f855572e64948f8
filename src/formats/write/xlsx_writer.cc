// A workbook of one sheet. It is built in a scratch folder, so a refusal gives the sink nothing.
#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/write/writers.h"
#include "formats/write/xlsx_cells.h"
#include "formats/xlsx/sheet_rows.h"

namespace varve::formats {
namespace {

constexpr std::string_view kDeclaration = R"(<?xml version="1.0" encoding="UTF-8"?>)";
constexpr std::string_view kSchemas = "http://schemas.openxmlformats.org";

using Part = std::pair<const char*, std::string>;

std::string Relationships(const std::vector<Part>& targets_by_kind) {
  std::string xml =
      fmt::format(R"(<Relationships xmlns="{}/package/2006/relationships">)", kSchemas);
  for (int id = 0; const auto& [kind, target] : targets_by_kind) {
    xml += fmt::format(
        R"(<Relationship Id="rId{}" Type="{}/officeDocument/2006/relationships/{}" Target="{}"/>)",
        ++id, kSchemas, kind, target);
  }
  return xml + "</Relationships>";
}

std::vector<Part> PartsBesideTheSheet() {
  std::vector<Part> parts = {
      {"[Content_Types].xml",
       fmt::format(
           R"(<Types xmlns="{0}/package/2006/content-types">)"
           R"(<Default Extension="rels" ContentType="{1}-package.relationships+xml"/>)"
           R"(<Default Extension="xml" ContentType="application/xml"/>)"
           R"(<Override PartName="/xl/workbook.xml" ContentType="{1}{2}.sheet.main+xml"/>)"
           R"(<Override PartName="/xl/styles.xml" ContentType="{1}{2}.styles+xml"/>)"
           R"(<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{1}{2}.worksheet+xml"/>)"
           R"(</Types>)",
           kSchemas, "application/vnd.openxmlformats", "-officedocument.spreadsheetml")},
      {"_rels/.rels", Relationships({{"officeDocument", "xl/workbook.xml"}})},
      {"xl/workbook.xml",
       fmt::format(R"(<workbook xmlns="{0}/spreadsheetml/2006/main" )"
                   R"(xmlns:r="{0}/officeDocument/2006/relationships">)"
                   R"(<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>)",
                   kSchemas)},
      {"xl/_rels/workbook.xml.rels",
       Relationships({{"worksheet", "worksheets/sheet1.xml"}, {"styles", "styles.xml"}})},
      {"xl/styles.xml", XlsxStyles()}};
  for (auto& [name, xml] : parts) xml.insert(0, kDeclaration);
  return parts;
}

Error ZipFailure(std::string_view why) {
  return MachineFailure("io_failed", fmt::format("Could not write a workbook: {}.", why),
                        "Check the space in the folder for temporary files.");
}

void AddPart(zip_t* zip, const char* name, zip_source_t* content) {
  constexpr int kQuickCompression = 3;
  // 1 January 1980, so that the same rows always give the same bytes.
  constexpr uint16_t kFirstZipDate = 0x21;
  const int64_t index = content != nullptr ? zip_file_add(zip, name, content, 0) : -1;
  if (index < 0) zip_source_free(content);
  if (index < 0 || zip_file_set_dostime(zip, index, 0, kFirstZipDate, 0) != 0 ||
      zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, kQuickCompression) != 0) {
    throw ZipFailure(zip_strerror(zip));
  }
}

void WriteArchive(const std::filesystem::path& path, const std::filesystem::path& sheet) {
  const std::vector<Part> parts = PartsBesideTheSheet();
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip(zip_open(path.c_str(), ZIP_CREATE, nullptr),
                                                     zip_discard);
  if (!zip) throw ZipFailure("it could not be created");
  for (const auto& [name, xml] : parts) {
    AddPart(zip.get(), name, zip_source_buffer(zip.get(), xml.data(), xml.size(), 0));
  }
  AddPart(zip.get(), "xl/worksheets/sheet1.xml",
          zip_source_file(zip.get(), sheet.c_str(), 0, ZIP_LENGTH_TO_END));
  if (zip_close(zip.get()) != 0) throw ZipFailure(zip_strerror(zip.get()));
  std::ignore = zip.release();  // Closing has freed it.
}

// Excel shows a date or number that does not fit its column as ####.
size_t WidthOf(const Column& column) {
  const bool is_wide = column.type == Type::kTimestamp || column.type.kind() == Type::kDecimal;
  return std::clamp<size_t>(column.name.size() + 2, is_wide ? 20 : 17, 40);
}

class XlsxWriter : public Writer {
 public:
  XlsxWriter(Columns columns, ByteSink sink)
      : columns_(std::move(columns)), sink_(std::move(sink)) {
    if (columns_.size() > kExcelColumns) throw TooMany(kExcelColumns, "columns");
    xml_ = fmt::format(R"({}<worksheet xmlns="{}/spreadsheetml/2006/main"><cols>)", kDeclaration,
                       kSchemas);
    for (size_t i = 0; i < columns_.size(); ++i) {
      xml_ += fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", i + 1,
                          WidthOf(columns_[i]));
    }
    xml_ += "</cols><sheetData>";
    AppendRow(
        [&](const std::string& name, size_t i) { AppendXlsxText(name, columns_[i].name, xml_); });
  }

  void Write(const Batch& batch) override {
    if (rows_ + batch->num_rows() > kExcelRows) throw TooMany(kExcelRows - 1, "rows");
    const std::vector<Array>& arrays = batch->columns();
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      AppendRow([&](const std::string& name, size_t i) {
        AppendXlsxCell(name, *arrays[i], row, columns_[i], xml_);
      });
      if (xml_.size() >= limits::kMiB) sheet_.Write(std::exchange(xml_, {}));
    }
  }

  void Finish() override {
    sheet_.Write(xml_ + "</sheetData></worksheet>");
    WriteArchive(scratch_.path() / "workbook", scratch_.path() / "sheet");
    File archive = File::Open(scratch_.path() / "workbook");
    std::string piece(limits::kMiB, '\0');
    while (const size_t size = archive.Read(piece)) sink_({piece.data(), size});
  }

 private:
  static Error TooMany(int64_t most, std::string_view what) {
    return Refusal("too_large_for_xlsx",
                   fmt::format("A sheet holds at most {} {}.", Grouped(most), what),
                   "Export as CSV or Parquet instead.");
  }

  void AppendRow(const auto& append_cell) {
    xml_ += fmt::format(R"(<row r="{}">)", ++rows_);
    for (size_t i = 0; i < columns_.size(); ++i) append_cell(CellName(i, rows_), i);
    xml_ += "</row>";
  }

  Columns columns_;
  ByteSink sink_;
  ScratchFolder scratch_;
  File sheet_ = File::Create(scratch_.path() / "sheet");
  std::string xml_;
  int64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Writer> MakeXlsxWriter(Columns columns, ByteSink sink) {
  return std::make_unique<XlsxWriter>(std::move(columns), std::move(sink));
}

}  // namespace varve::formats
