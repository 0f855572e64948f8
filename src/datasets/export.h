// Writing a version as a file. Loading it back with `--mode replace` changes nothing.
#pragma once

#include <optional>
#include <string>

#include "datasets/dataset.h"
#include "formats/read_options.h"

namespace varve::datasets {

struct ExportRequest {
  std::string name;
  std::string file;
  std::optional<std::string> at;
  std::optional<formats::Format> format;
  bool for_spreadsheet = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.file,
          {"file", "The file to write.", kPositional | kNeeded | kLocalPath | kOutputPath});
    field(self.at, {"at", "A version, its name, or a moment; by default now.", 0, "VERSION"});
    field(self.format, {"format", "By default, what the file's extension says."});
    field(self.for_spreadsheet,
          {"for_spreadsheet", "In CSV, keep text that looks like a formula from being run."});
  }
};

struct Exported {
  std::string dataset;
  std::string file;
  formats::Format format = formats::Format::kCsv;
  query::Reading reading;
  int64_t rows = 0;
  int64_t bytes = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.file, {"file", "The file that was written."});
    field(self.format, {"format", "Its format."});
    self.reading.Fields(field);
    field(self.rows, {"rows", "How many rows it holds."});
    field(self.bytes, {"bytes", "Its size."});
  }
};

Exported Export(const Session& session, const ExportRequest& request);

}  // namespace varve::datasets
