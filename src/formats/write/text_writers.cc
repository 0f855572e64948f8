// CSV, TSV, JSON and JSON Lines.
#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "base/cells.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/write/writers.h"

namespace varve::formats {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Gathers rows of text, and hands them to the sink in large pieces.
class TextWriter : public Writer {
 public:
  TextWriter(Columns columns, ByteSink sink)
      : columns_(std::move(columns)), sink_(std::move(sink)) {}

  void Write(const Batch& batch) final {
    const std::vector<Array>& arrays = batch->columns();
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      AppendRow(arrays, row, text_);
      if (text_.size() >= limits::kMiB) Flush();
    }
    Flush();
  }

  void Finish() final {
    text_ += ending();
    Flush();
  }

 protected:
  virtual void AppendRow(const std::vector<Array>& arrays, int64_t row, std::string& out) = 0;
  virtual std::string_view ending() const { return ""; }

  const Columns& columns() const { return columns_; }
  void StartWith(std::string text) { text_ = std::move(text); }

 private:
  void Flush() {
    if (!text_.empty()) sink_(text_);
    text_.clear();
  }

  Columns columns_;
  ByteSink sink_;
  std::string text_;
};

// A reader that detects the dialect could take any usual separator for this file's, an apostrophe
// for its quote, and padding for layout.
bool NeedsQuotes(std::string_view text) {
  if (text.empty() || text.front() == ' ' || text.back() == ' ' || text.front() == '\'' ||
      text.front() == '#' || text.starts_with(kByteOrderMark) || text.starts_with("sep=")) {
    return true;
  }
  return std::ranges::any_of(text, [](unsigned char c) {
    return c < ' ' || c == '"' || c == ',' || c == ';' || c == '|';
  });
}

bool LooksLikeFormula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  return Trim(text).find_first_of("=+-@") == 0;
}

class DelimitedWriter : public TextWriter {
 public:
  DelimitedWriter(const WriteOptions& options, Columns all, ByteSink sink)
      : TextWriter(std::move(all), std::move(sink)),
        separator_(options.format == Format::kTsv ? '\t' : ','),
        for_spreadsheet_(options.for_spreadsheet) {
    std::string header(for_spreadsheet_ ? kByteOrderMark : "");
    for (const Column& column : columns()) {
      if (&column != columns().data()) header += separator_;
      cell_ = column.name;
      AppendCell(header);
    }
    StartWith(header + '\n');
  }

 private:
  void AppendRow(const std::vector<Array>& arrays, int64_t row, std::string& out) override {
    // Readers skip a row of empty cells. Outside text, "" is a blank too, and keeps the row.
    bool needs_mark =
        std::ranges::all_of(arrays, [row](const Array& array) { return array->IsNull(row); });
    for (size_t i = 0; i < columns().size(); ++i) {
      if (i > 0) out += separator_;
      const Type& type = columns()[i].type;
      if (needs_mark && type != Type::kText && type != Type::kBinary) {
        out += R"("")";
        needs_mark = false;
      } else if (type.is_number()) {
        AppendCellText(*arrays[i], row, type, out);
      } else if (arrays[i]->IsValid(row)) {
        cell_.clear();
        AppendCellText(*arrays[i], row, type, cell_);
        AppendCell(out);
      }
    }
    out += '\n';
  }

  void AppendCell(std::string& out) {
    if (for_spreadsheet_ && LooksLikeFormula(cell_)) cell_.insert(0, "'");
    if (!NeedsQuotes(cell_)) {
      out += cell_;
      return;
    }
    out += '"';
    for (const char c : cell_) {
      if (c == '"') out += '"';
      out += c;
    }
    out += '"';
  }

  char separator_;
  bool for_spreadsheet_;
  std::string cell_;
};

// One object on each line, inside an array or not.
class JsonWriter : public TextWriter {
 public:
  JsonWriter(Format format, Columns all, ByteSink sink)
      : TextWriter(std::move(all), std::move(sink)), in_array_(format == Format::kJson) {
    for (const Column& column : columns()) {
      std::string key = keys_.empty() ? "" : ",";
      AppendJsonString(column.name, key);
      keys_.push_back(key + ':');
    }
  }

 private:
  void AppendRow(const std::vector<Array>& arrays, int64_t row, std::string& out) override {
    if (in_array_) out += std::exchange(has_rows_, true) ? ",\n" : "[\n";
    out += '{';
    for (size_t i = 0; i < keys_.size(); ++i) {
      out += keys_[i];
      AppendCellJson(*arrays[i], row, columns()[i].type, out);
    }
    out += in_array_ ? "}" : "}\n";
  }

  std::string_view ending() const override {
    if (!in_array_) return "";
    return has_rows_ ? "\n]\n" : "[]\n";
  }

  bool in_array_;
  bool has_rows_ = false;
  std::vector<std::string> keys_;  // Each with the punctuation around it.
};

}  // namespace

std::unique_ptr<Writer> MakeDelimitedWriter(const WriteOptions& options, Columns columns,
                                            ByteSink sink) {
  return std::make_unique<DelimitedWriter>(options, std::move(columns), std::move(sink));
}

std::unique_ptr<Writer> MakeJsonWriter(Format format, Columns columns, ByteSink sink) {
  return std::make_unique<JsonWriter>(format, std::move(columns), std::move(sink));
}

}  // namespace varve::formats
