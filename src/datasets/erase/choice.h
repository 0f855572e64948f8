// Which stored rows an erasure takes, in every file that a kept version reads.
//
// The condition sees every column that the dataset has ever had, under its latest type, and the
// rows that deletion vectors hide too. A key that it matches anywhere is taken everywhere.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "datasets/dataset.h"
#include "datasets/erase/telltales.h"
#include "datasets/rows/fingerprint.h"

namespace varve::datasets {

// A row counts once for each file that holds it.
constexpr int64_t kMostErasedRows = 5'000'000;

struct Condition {
  std::string sql;
  engine::Parameters parameters;
};

struct StoredFile {
  RowFile whole;                         // With no deletion vector.
  std::shared_ptr<const Layout> layout;  // That it was written under.
  std::vector<std::string> key;          // That layout's, or else the next that the dataset took.
  std::vector<uint32_t> chosen;          // Ascending.

  // Gives `visit` each batch, with the offsets of its chosen rows and of the others.
  using Visitor = std::function<void(const Batch&, std::span<const uint32_t> chosen,
                                     std::span<const uint32_t> others)>;
  void Scan(std::span<const Column> columns, const Visitor& visit) const;
};

class Choice {
 public:
  // Refuses as a query does a condition that does not bind, with `too_many_rows` one that takes too
  // many, and with `unsupported_feature` a table whose files could not be written again as they
  // are.
  Choice(const Session& session, Dataset dataset, Condition condition);

  // Takes in the commits up to `newer`. False, and it is of no more use, if they change what is
  // chosen of earlier files, or move the feed on from a position that has a telltale.
  [[nodiscard]] bool Extend(const Dataset& newer);

  const Dataset& dataset() const { return dataset_; }
  const Columns& columns() const { return columns_; }
  const Telltales& telltales() const { return telltales_; }
  const std::map<std::string, StoredFile>& files() const { return files_; }  // By storage key.

  // Null if only expired versions read that file.
  const StoredFile* Find(const delta::DataFile& file) const;

  // Whether a kept version reads it with this very deletion vector.
  bool IsNeeded(const delta::DataFile& file) const { return needed_.contains(file.Identity()); }

  // How many rows differ among the chosen: by key, or where there is none by content.
  int64_t CountDistinct() const;

  // The columns that have had a value which their latest type cannot hold, and so reads as null.
  const std::set<std::string>& misread() const { return misread_; }

  // Which of these JSON objects would be chosen if they were rows. Ascending.
  std::vector<uint32_t> Among(std::span<const Json> records) const;

 private:
  using Files = std::span<StoredFile* const>;

  void Survey();
  StoredFile* Keep(delta::DataFile file, std::shared_ptr<const Layout> layout,
                   std::vector<std::string> key);
  Columns Respelled(Columns columns) const;

  // Gives the columns that were misread.
  std::set<std::string> Match(Files files) const;
  void RunCondition(Files files, const RowFiles& readable) const;

  // Gives `visit` the place and the key of each row that has a whole key.
  void ForEachKey(const StoredFile& file,
                  const std::function<void(uint32_t row, Fingerprint key)>& visit) const;
  bool LearnKeys(Files files);  // True if any is new.
  void SpreadKeys(Files files) const;

  void StudyChosen(Files files);
  void DropSharedTelltales(Files files);

  const Session& session_;
  Dataset dataset_;
  Condition condition_;
  uint64_t seed_;
  Columns columns_;
  std::map<std::string, StoredFile> files_;
  std::set<std::string> needed_;
  std::map<std::vector<std::string>, std::set<Fingerprint>> keys_;
  std::set<Fingerprint> contents_;
  std::set<std::string> misread_;
  Telltales telltales_;
};

}  // namespace varve::datasets
