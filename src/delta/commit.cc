// WriteCommit: the one commit point, and how an unclear outcome is settled.
#include "delta/action_json.h"
#include "delta/log.h"
#include "delta/log_files.h"
#include "delta/refusals.h"
#include "delta/seal.h"

namespace varve::delta {
namespace {

constexpr int kAttempts = 5;

bool IsSameTransaction(std::string_view stored, const Commit& commit) {
  try {
    return ParseCommit(stored, "The commit").info["txnId"] == commit.info["txnId"];
  } catch (const Error&) {
    return false;  // Ours would be whole. The caller meets the damage when it reads the winner.
  }
}

}  // namespace

CommitOutcome WriteCommit(const Table& table, LogVersion version, const Commit& commit) {
  Invariant(!commit.info["txnId"].text().empty() &&
                commit.info["timestamp"].kind() == Json::Kind::kNumber,
            "a commit has a txnId and a timestamp");
  const std::string key = CommitKey(table, version);
  const std::string text = SealedCommit(CommitText(commit));
  bool may_have_landed = false;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    try {
      if (table.storage->PutIfAbsent(key, text) == storage::PutOutcome::kCreated) {
        return CommitOutcome::kLanded;
      }
      // Even "it exists" is unclear: storage may have retried, and met its own first attempt.
      may_have_landed = true;
      if (const std::optional<std::string> stored = table.storage->Read(key)) {
        return IsSameTransaction(*stored, commit) ? CommitOutcome::kLanded : CommitOutcome::kLost;
      }
    } catch (const std::exception&) {
      if (!may_have_landed) throw;
    }
  }
  return CommitOutcome::kUnknown;
}

}  // namespace varve::delta
