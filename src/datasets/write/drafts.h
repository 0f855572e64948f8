// Data files that belong to no version yet. Unless they are kept, they are removed.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>

#include "base/file.h"
#include "datasets/rows/row_file.h"
#include "datasets/structure/structure.h"
#include "datasets/workspace.h"

namespace varve::datasets {

class Drafts {
 public:
  // In the table's folder, ready to be committed.
  Drafts(Workspace& workspace, delta::Table table);

  // In a scratch folder, for work that must leave the workspace untouched.
  explicit Drafts(Workspace& workspace);

  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts();

  // Columns that `structure` matches rows by always get statistics. Safe from several threads.
  RowFile Write(const Columns& columns, const Structure& structure, std::span<const Batch> batches);

  // The same of all the live rows of `source` but `unwanted`, which ascend.
  RowFile WriteWithout(const Columns& columns, const Structure& structure, const RowFile& source,
                       std::span<const uint32_t> unwanted);

  // Gives a file to those of a commit's deletion vectors that have none yet.
  void WriteVectors(std::span<delta::DataFile> added);

  // Keeps these, and what the last WriteVectors wrote.
  void Keep(std::span<const delta::DataFile> files);

 private:
  std::string NewName();

  Workspace& workspace_;
  std::unique_ptr<ScratchFolder> scratch_;
  std::unique_ptr<storage::Storage> scratch_storage_;
  delta::Table table_;
  std::mutex mutex_;
  std::set<std::string> names_;
  std::string vectors_name_;
};

}  // namespace varve::datasets
