#include "delta/seal.h"

#include <fmt/format.h>

#include <cstdint>
#include <cstring>

#include "base/checksum.h"

namespace varve::delta {
namespace {

constexpr size_t kSumBytes = 37;
constexpr size_t kInCommit = std::string_view(R"({"commitInfo":{)").size();
constexpr size_t kParquetEndBytes = 8;  // The footer's length, and "PAR1".

struct Frame {
  std::string_view label;
  std::string_view end;

  constexpr size_t size() const { return label.size() + kSumBytes + end.size(); }
};

constexpr Frame kCommitFrame = {R"("varveChecksum":")", R"(",)"};
constexpr Frame kCheckpointFrame = {"varve.checksum ", "\n"};

std::string SumOf(std::string_view before, std::string_view after) {
  return Checksum(Checksum(before) + Checksum(after));
}

std::string Insert(std::string_view bytes, size_t at, const Frame& frame) {
  const std::string_view before = bytes.substr(0, at);
  const std::string_view after = bytes.substr(at);
  return fmt::format("{}{}{}{}{}", before, frame.label, SumOf(before, after), frame.end, after);
}

// Either half shows that there was a seal, so damage to the other does not hide it.
Seal Inspect(std::string_view bytes, size_t at, const Frame& frame) {
  if (at + frame.size() > bytes.size()) return Seal::kNone;
  const std::string_view seal = bytes.substr(at, frame.size());
  const bool is_labelled = seal.starts_with(frame.label);
  const bool adds_up = seal.ends_with(SumOf(bytes.substr(0, at), bytes.substr(at + frame.size())) +
                                      std::string(frame.end));
  if (is_labelled != adds_up) return Seal::kBroken;
  return adds_up ? Seal::kIntact : Seal::kNone;
}

// 0 if the file is too short for the footer that it claims.
size_t FooterStart(std::string_view parquet) {
  if (parquet.size() < kParquetEndBytes) return 0;
  const size_t end = parquet.size() - kParquetEndBytes;
  uint32_t length = 0;
  std::memcpy(&length, parquet.data() + end, sizeof(length));
  return length > end ? 0 : end - length;
}

}  // namespace

std::string SealedCommit(std::string text) {
  if (std::string_view(text).substr(kInCommit).starts_with(kCommitFrame.label)) {
    text.erase(kInCommit, kCommitFrame.size());
  }
  return Insert(text, kInCommit, kCommitFrame);
}

std::string SealedCheckpoint(std::string_view parquet) {
  return Insert(parquet, FooterStart(parquet), kCheckpointFrame);
}

Seal SealOfCommit(std::string_view text) { return Inspect(text, kInCommit, kCommitFrame); }

Seal SealOfCheckpoint(std::string_view parquet) {
  const size_t footer = FooterStart(parquet);
  if (footer < kCheckpointFrame.size()) return Seal::kNone;
  return Inspect(parquet, footer - kCheckpointFrame.size(), kCheckpointFrame);
}

}  // namespace varve::delta
