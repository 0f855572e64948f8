// JSON records on their way to a dataset, in order. Past a few megabytes they lie in a scratch
// file.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "formats/input.h"

namespace varve::sync {

class Records {
 public:
  // One that `removes` holds only a key. Gives its index; its line in a load is one more.
  size_t Add(std::string_view text, bool removes = false);

  // Keeps its memory for the next batch.
  void Clear();

  void Replace(size_t index, std::string_view text);
  void Skip(size_t index) { entries_[index].is_skipped = true; }

  std::string Text(size_t index) const;
  bool Removes(size_t index) const { return entries_[index].removes; }
  bool IsSkipped(size_t index) const { return entries_[index].is_skipped; }

  size_t size() const { return entries_.size(); }
  uint64_t bytes() const { return spilled_ + held_.size(); }
  bool has_removals() const { return has_removals_; }
  bool HasAnyLeft() const;

  // Those before `end` that are not skipped. This must outlive it.
  formats::Input AsInput(std::string name, size_t end = SIZE_MAX) const;

 private:
  struct Entry {
    uint64_t start = 0;
    uint32_t size = 0;
    bool removes = false;
    bool is_skipped = false;
  };

  void AppendBytes(uint64_t start, size_t size, std::string& out) const;

  std::vector<Entry> entries_;
  std::string held_;
  uint64_t spilled_ = 0;
  std::unique_ptr<ScratchFolder> scratch_;
  std::optional<File> file_;
  bool has_removals_ = false;
};

}  // namespace varve::sync
