#include "sync/records.h"

#include "base/limits.h"
#include "base/text.h"
#include "formats/json/given_records.h"

namespace varve::sync {
namespace {

constexpr size_t kHeldBytes = 32 * limits::kMiB;
constexpr size_t kBlockBytes = 2 * limits::kMiB;
constexpr size_t kBlockRecords = 8'192;

}  // namespace

size_t Records::Add(std::string_view text, bool removes) {
  has_removals_ |= removes;
  entries_.push_back({.removes = removes});
  Replace(entries_.size() - 1, text);
  return entries_.size() - 1;
}

void Records::Replace(size_t index, std::string_view text) {
  if (!text.starts_with('{')) text = Trim(text);
  if (text.empty()) text = "\"\"";
  if (held_.size() >= kHeldBytes) {
    if (!file_)
      file_ = File::Create((scratch_ = std::make_unique<ScratchFolder>())->path() / "records");
    file_->Write(held_);
    spilled_ += held_.size();
    held_.clear();
  }
  entries_[index].start = bytes();
  entries_[index].size = text.size();
  held_ += text;
}

std::string Records::Text(size_t index) const {
  std::string text;
  AppendBytes(entries_[index].start, entries_[index].size, text);
  return text;
}

bool Records::HasAnyLeft() const { return !std::ranges::all_of(entries_, &Entry::is_skipped); }

formats::Input Records::AsInput(std::string name, size_t end) const {
  end = std::min(end, size());
  formats::Input input = formats::GivenRecords(std::move(name), [this, end] {
    return [this, end, next = size_t{0}] mutable -> std::optional<formats::RecordTexts> {
      formats::RecordTexts block;
      block.text.reserve(std::min<uint64_t>(bytes(), kBlockBytes) + 4 * limits::kKiB);
      // Records that lie side by side are fetched together.
      uint64_t start = 0;
      size_t run = 0;
      for (; next < end && block.text.size() + run < kBlockBytes &&
             block.lines.size() < kBlockRecords;
           ++next) {
        const Entry& entry = entries_[next];
        if (entry.is_skipped) continue;
        if (entry.start != start + run)
          AppendBytes(std::exchange(start, entry.start), std::exchange(run, 0), block.text);
        run += entry.size;
        block.ends.push_back(block.text.size() + run);
        block.lines.push_back(static_cast<int64_t>(next) + 1);
      }
      if (block.lines.empty()) return std::nullopt;
      AppendBytes(start, run, block.text);
      return block;
    };
  });
  input.size = bytes();
  return input;
}

void Records::Clear() {
  entries_.clear();
  held_.clear();
  spilled_ = 0;
  file_.reset();
  has_removals_ = false;
}

void Records::AppendBytes(uint64_t start, size_t size, std::string& out) const {
  const size_t in_file = start < spilled_ ? std::min<uint64_t>(size, spilled_ - start) : 0;
  if (in_file > 0) {
    out.resize(out.size() + in_file);
    file_->ReadAt(start, std::span(out).last(in_file));
  }
  if (size > in_file) out.append(held_, start + in_file - spilled_, size - in_file);
}

}  // namespace varve::sync
