// Brings together entries with equal keys, however many there are, in bounded memory.
//
// Entries are dealt into buckets by their hash. Past the budget the buckets move to a scratch
// file, and in the end each is small enough to sort by itself.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/file.h"
#include "base/limits.h"
#include "base/pipeline.h"

namespace varve::datasets {

// An Entry is plain bytes. It has a `key`, an evenly spread `Hash()` of that key, and an ordering
// that looks at the key first.
template <class Entry>
class Groups {
 public:
  explicit Groups(size_t budget_bytes = 96 * limits::kMiB)
      : budget_(budget_bytes / sizeof(Entry)) {}

  // Safe from several threads.
  void Add(std::span<const Entry> entries) {
    const std::lock_guard lock(mutex_);
    for (const Entry& entry : entries) buckets_[entry.Hash() % kBuckets].held.push_back(entry);
    held_ += entries.size();
    if (held_ > budget_) Spill();
  }

  // Calls `visit` with each group of two or more, sorted, one call at a time.
  void ForEachShared(auto visit) {
    size_t next = 0;
    RunInOrder(
        [&]() -> Task<std::vector<Entry>> {
          if (next == kBuckets) return nullptr;
          return [this, bucket = next++] { return TakeSorted(buckets_[bucket]); };
        },
        [&](const std::vector<Entry>& entries) {
          for (size_t first = 0, end = 0; first < entries.size(); first = end) {
            while (end < entries.size() && entries[end].key == entries[first].key) ++end;
            if (end - first > 1) visit(std::span(entries).subspan(first, end - first));
          }
        });
  }

 private:
  static constexpr size_t kBuckets = 256;

  struct Extent {
    uint64_t offset;
    size_t entries;
  };

  struct Bucket {
    std::vector<Entry> held;
    std::vector<Extent> spilled;
  };

  void Spill() {
    // The file outlives its folder, so nothing is left behind even if the process is killed.
    if (!file_) file_ = File::Create(ScratchFolder().path() / "groups");
    for (Bucket& bucket : buckets_) {
      const size_t size = bucket.held.size() * sizeof(Entry);
      file_->Write({reinterpret_cast<const char*>(bucket.held.data()), size});
      bucket.spilled.push_back({file_size_, bucket.held.size()});
      file_size_ += size;
      bucket.held.clear();
    }
    held_ = 0;
  }

  std::vector<Entry> TakeSorted(Bucket& bucket) const {
    std::vector<Entry> entries = std::move(bucket.held);
    for (const Extent& extent : bucket.spilled) {
      const size_t start = entries.size();
      entries.resize(start + extent.entries);
      file_->ReadAt(extent.offset, {reinterpret_cast<char*>(entries.data() + start),
                                    extent.entries * sizeof(Entry)});
    }
    DropLoners(entries);
    std::sort(entries.begin(), entries.end());
    return entries;
  }

  // Most keys come once, and counting hashes shows that of nearly all far sooner than sorting
  // would.
  static void DropLoners(std::vector<Entry>& entries) {
    std::vector<uint8_t> counts(std::bit_ceil(16 * entries.size()));
    const auto count_of = [&](const Entry& entry) -> uint8_t& {
      return counts[entry.Hash() / kBuckets & (counts.size() - 1)];
    };
    for (const Entry& entry : entries) count_of(entry) = count_of(entry) == 0 ? 1 : 2;
    std::erase_if(entries, [&](const Entry& entry) { return count_of(entry) == 1; });
  }

  size_t budget_;
  std::mutex mutex_;
  std::array<Bucket, kBuckets> buckets_;
  size_t held_ = 0;
  std::optional<File> file_;
  uint64_t file_size_ = 0;
};

}  // namespace varve::datasets
