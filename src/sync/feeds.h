// Giving a dataset a feed, changing it, and telling how it stands.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "connectors/location.h"
#include "datasets/begin.h"
#include "sync/spec.h"

namespace varve::sync {

struct FeedRequest {
  DatasetName name;
  std::string from;
  connectors::Secrets secrets;
  Spec spec;
  std::vector<std::string> clear;
  bool afresh = false;
  std::optional<catalog::DatasetKind> kind;
  std::string collection;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset; it is created if need be.", kPositional | kNeeded});
    field(self.from, {"from", "A connection's name, or an address.", kPrivate, "SOURCE"});
    field(self.secrets, connectors::kSecretsField);
    self.spec.Fields(field);
    field(self.clear, {"clear", "Settings to take away.", kCommas, "A,B"});
    field(self.afresh, {"afresh", "Keep no setting that is not given now."});
    field(self.kind, {"kind", "Of a new dataset: `rest` for an API. Else the source decides."});
    field(self.collection, datasets::kCollectionField);
  }
};

// The asker becomes its author. It contacts no source.
catalog::Entry SetFeed(const datasets::Session& session, const FeedRequest& request);

void PauseFeed(const datasets::Session& session, const catalog::Entry& entry, bool paused);
void ResetFeed(const datasets::Session& session, const catalog::Entry& entry);
void RemoveFeed(const datasets::Session& session, const catalog::Entry& entry);

enum class FeedState { kNone, kWaiting, kIdle, kSyncing, kFollowing, kFailing, kPaused };
constexpr auto Spellings(FeedState) {
  return Spelled("none", "waiting", "idle", "syncing", "following", "failing", "paused");
}

struct FeedReport {
  std::string dataset;
  FeedState state = FeedState::kNone;
  std::optional<Way> way;
  std::string connection;
  std::string address;
  std::string author;
  std::optional<Spec> settings;
  std::optional<Instant> ran_at;
  std::optional<Instant> confirmed_at;
  std::optional<Instant> next_run_at;
  std::optional<int64_t> lag;
  Json position;
  int64_t failures = 0;
  std::optional<Error> error;
  int64_t dead_letters = 0;
  std::vector<std::string> notes;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.state, {"state", "`none` if it has no feed; `waiting` for a topic."});
    field(self.way, {"way", "How its rows come."});
    field(self.connection, {"connection", "The connection's name, if it has one.", kSparse});
    field(self.address, {"address", "Where that leads.", kSparse});
    field(self.author, {"author", "With whose rights it runs.", kSparse});
    field(self.settings, {"settings", "As `feeds set` takes them. Absent under a policy."});
    field(self.ran_at, {"ran_at", "When it last ran."});
    field(self.confirmed_at, {"confirmed_at", "The dataset has all that the source had then."});
    field(self.next_run_at, {"next_run_at", "When a server next runs it."});
    field(self.lag,
          {"lag", "How far a stream is behind: in messages, or in bytes of PostgreSQL's log."});
    field(self.position, {"position", "How far the source has been read.", kSparse});
    field(self.failures, {"failures", "How many runs in a row have failed.", kSparse});
    field(self.error, {"error", "Why the last one did."});
    field(self.dead_letters, {"dead_letters", "How many records are set aside."});
    field(self.notes, {"notes", "What is left to do.", kSparse});
  }
};

// Those who do not write to the dataset get no position and no reason for a failure, and those
// under a policy only the state and the times.
FeedReport ReportOn(const datasets::Session& session, const catalog::Entry& entry);

}  // namespace varve::sync
