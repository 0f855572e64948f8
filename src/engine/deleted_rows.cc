#include "engine/deleted_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <duckdb/catalog/catalog_entry/table_function_catalog_entry.hpp>
#include <duckdb/common/multi_file/multi_file_reader.hpp>
#include <duckdb/common/multi_file/multi_file_states.hpp>
#include <duckdb/main/extension/extension_loader.hpp>
#include <set>

#include "base/checksum.h"
#include "engine/sql_text.h"

namespace varve::engine {
namespace {

using duckdb::idx_t;

struct Deletions : duckdb::TableFunctionInfo {
  std::map<std::string, std::string> runs_by_path;
};

// Several threads share one, each in a row group of its own.
class LiveRows : public duckdb::DeleteFilter {
 public:
  explicit LiveRows(std::string_view runs) {
    const char* const end = std::to_address(runs.end());
    int64_t edge = 0;
    for (const char* at = std::to_address(runs.begin()); at < end; ++at) {
      int64_t length = 0;
      at = std::from_chars(at, end, length).ptr;
      edges_.push_back(edge += length);
    }
  }

  idx_t Filter(duckdb::row_t first, idx_t count, duckdb::SelectionVector& live) override {
    size_t passed = std::ranges::upper_bound(edges_, first) - edges_.begin();
    const auto reaches = [&](idx_t offset) {
      return passed < edges_.size() && std::cmp_less_equal(edges_[passed] - first, offset);
    };
    if (passed % 2 == 0 && !reaches(count)) return count;
    live.Initialize(STANDARD_VECTOR_SIZE);
    idx_t kept = 0;
    for (idx_t offset = 0; offset < count; ++offset) {
      while (reaches(offset)) ++passed;
      if (passed % 2 == 0) live.set_index(kept++, offset);
    }
    return kept;
  }

 private:
  std::vector<int64_t> edges_;  // A row is deleted if an odd number of these are at or before it.
};

class LiveRowsReader : public duckdb::MultiFileReader {
 public:
  explicit LiveRowsReader(duckdb::shared_ptr<duckdb::TableFunctionInfo> deletions)
      : deletions_(std::move(deletions)) {}

  static duckdb::unique_ptr<MultiFileReader> For(const duckdb::TableFunction& function) {
    return duckdb::make_uniq<LiveRowsReader>(function.function_info);
  }

  duckdb::unique_ptr<MultiFileReader> Copy() const override {
    return duckdb::make_uniq<LiveRowsReader>(*this);
  }

  duckdb::ReaderInitializeType InitializeReader(
      duckdb::MultiFileReaderData& file, const duckdb::MultiFileBindData& bound,
      const duckdb::vector<duckdb::MultiFileColumnDefinition>& columns,
      const duckdb::vector<duckdb::ColumnIndex>& chosen,
      duckdb::optional_ptr<duckdb::TableFilterSet> filters, duckdb::ClientContext& context,
      duckdb::MultiFileGlobalState& state) override {
    const auto& runs = deletions_->Cast<Deletions>().runs_by_path;
    if (const auto found = runs.find(file.reader->GetFileName()); found != runs.end()) {
      file.reader->deletion_filter = duckdb::make_uniq<LiveRows>(found->second);
    }
    return MultiFileReader::InitializeReader(file, bound, columns, chosen, filters, context, state);
  }

 private:
  duckdb::shared_ptr<duckdb::TableFunctionInfo> deletions_;
};

// Two versions of a dataset may share files and differ only here.
std::string NameFor(const Binding& binding) {
  std::string sums;
  for (const auto& [path, runs] : binding.deleted_rows) sums += Checksum(path) + Checksum(runs);
  return PrivateName("live_rows_" + Checksum(sums));
}

}  // namespace

std::string RunsOf(std::span<const int64_t> rows) {
  std::string runs;
  int64_t done = 0;
  for (size_t first = 0, end = 0; first < rows.size(); first = end) {
    for (end = first + 1; end < rows.size() && rows[end] == rows[end - 1] + 1;) ++end;
    fmt::format_to(std::back_inserter(runs), "{} {} ", rows[first] - done, end - first);
    done = rows[end - 1] + 1;
  }
  return runs;
}

std::string ScanFunctionOf(const Binding& binding) {
  return binding.deleted_rows.empty() ? "read_parquet" : QuoteName(NameFor(binding));
}

void AddScanFunctions(duckdb::DatabaseInstance& database, const Bindings& bindings) {
  std::set<std::string> added;
  for (const auto& [key, binding] : bindings) {
    if (binding.deleted_rows.empty()) continue;
    const std::string name = NameFor(binding);
    if (!added.insert(name).second) continue;
    const auto deletions = duckdb::make_shared_ptr<Deletions>();
    deletions->runs_by_path = binding.deleted_rows;
    duckdb::ExtensionLoader loader(database, "varve");
    duckdb::TableFunctionSet overloads(name);
    for (duckdb::TableFunction scan : loader.GetTableFunction("read_parquet").functions.functions) {
      scan.name = name;
      scan.function_info = deletions;
      scan.get_multi_file_reader = LiveRowsReader::For;
      scan.get_partition_stats = nullptr;  // It would count rows from the footers.
      scan.pushdown_expression = nullptr;  // It may run on a dictionary, which has deleted values.
      overloads.AddFunction(std::move(scan));
    }
    loader.RegisterFunction(std::move(overloads));
  }
}

}  // namespace varve::engine
