// The checksum that each commit and checkpoint carries of its own bytes, where no reader minds it:
// first in `commitInfo`, and just before a checkpoint's Parquet footer.
#pragma once

#include <string>
#include <string_view>

namespace varve::delta {

// `text` is what CommitText gives. A seal that it has already is replaced.
std::string SealedCommit(std::string text);
std::string SealedCheckpoint(std::string_view parquet);

enum class Seal {
  kIntact,
  kBroken,  // So too if the damage is to the seal itself.
  kNone,    // Another engine or an earlier release wrote it, or it has been cut short.
};

Seal SealOfCommit(std::string_view text);
Seal SealOfCheckpoint(std::string_view parquet);

}  // namespace varve::delta
