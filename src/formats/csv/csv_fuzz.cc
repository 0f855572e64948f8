// Whatever text the reader takes, its guesses hold every value, and an export reads back the same.
#include <algorithm>
#include <cstdint>

#include "formats/reading/trial.h"
#include "formats/writer.h"

namespace varve::formats {
namespace {

std::optional<Trial> TryOrRefuse(const std::string& text) {
  try {
    return Try(text, {.format = Format::kCsv});
  } catch (const Error& error) {
    if (error.blame != Blame::kRefused) throw;
    return std::nullopt;
  }
}

// A row of nothing but blanks is an empty row once it is exported.
std::vector<std::string> RowsWithValues(const Trial& trial) {
  std::vector<std::string> rows = trial.rows;
  std::erase_if(rows,
                [](const std::string& row) { return row.find_first_not_of("nul,") == row.npos; });
  return rows;
}

void CheckText(const std::string& text) {
  const std::optional<Trial> first = TryOrRefuse(text);
  if (!first || first->findings.has_extra) return;
  for (const std::string& fault : first->faults) {
    Invariant(fault.contains("--skip-"), "an inferred type holds every value");
  }
  Columns columns = first->columns;
  columns.push_back(ExtraColumn());
  std::string exported;
  const auto writer = MakeWriter({}, columns, [&](std::string_view more) { exported += more; });
  for (const Batch& batch : first->batches) writer->Write(batch);
  writer->Finish();
  const ReadOptions as_exported{.format = Format::kCsv,
                                .encoding = "utf-8",
                                .delimiter = ",",
                                .header = true,
                                .skip_footer = 0};
  const Trial second = Try(exported, as_exported, first->columns, first->memory);
  Invariant(second.faults.empty() && RowsWithValues(second) == RowsWithValues(*first),
            "an export reads back as the same rows");
}

}  // namespace
}  // namespace varve::formats

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  varve::formats::CheckText(std::string(data, data + size));
  return 0;
}
