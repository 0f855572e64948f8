// What each way of feeding is given, and gives.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/feeds.h"
#include "connectors/endpoint.h"
#include "sync/landing.h"
#include "sync/spec.h"

namespace varve::sync {

struct Synced {
  std::string dataset;
  query::Reading reading;
  bool changed = false;
  datasets::Counts counts;
  int64_t total = 0;
  int64_t dead_letters = 0;
  std::vector<std::string> notes;

  void Add(const datasets::Outcome& outcome);

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    self.reading.Fields(field);
    field(self.changed, {"changed", "Whether it made a version."});
    self.counts.Fields(field);
    field(self.total, {"total", "How many rows the dataset now has."});
    field(self.dead_letters, {"dead_letters", "How many records it set aside."});
    field(self.notes, {"notes", "What was detected, assumed or changed on the way."});
  }
};

// One sync, or one spell of following a stream.
struct Run {
  datasets::Session session;  // That of the feed's author.
  catalog::Entry entry;
  catalog::Feed feed;
  Spec spec;
  connectors::Endpoint endpoint;
  bool is_awaited = false;  // A reader waits for it, so nothing is tried twice.
  Synced synced;

  datasets::Dataset Open() const;

  // Where this feed has got to; null if it is to start from the beginning.
  Json Reached(const datasets::Dataset& dataset) const;

  // Whether the rows are from before a reset, and are to be replaced.
  bool StartsOver(const datasets::Dataset& dataset) const;

  // With the spec's key and flags. The mode is `usual`, unless the spec or a reset says otherwise.
  datasets::LoadRequest Request(const datasets::Dataset& dataset, datasets::Mode usual) const;

  // Upsert with a key, and else append.
  datasets::Mode AddingMode(const datasets::Dataset& dataset,
                            const std::vector<std::string>& key) const;

  // Loads the inputs whole or not at all, and moves to `at` in the same commit.
  void Load(const datasets::Dataset& dataset, const datasets::LoadRequest& request,
            std::vector<formats::Input> inputs, const Json& at, datasets::Feeding feeding = {});

  // Lands a batch of a stream, and moves from `from` to `to`.
  void Land(Records& records, Landing landing, const Json& from, const Json& to);
};

// Each is in a file of its own. These read what there is, and end.
void SyncDatabase(Run& run);
void SyncRest(Run& run);
void SyncWebFile(Run& run);
void SyncFiles(Run& run);

// A source with no end. It gathers a batch, which is landed when sync/syncing.cc says so.
class Stream {
 public:
  virtual ~Stream() = default;

  // Notes where the source ends now.
  virtual void MarkEnd() = 0;

  // How far what has been gathered is from that mark, in messages or bytes.
  virtual int64_t Behind() = 0;

  // Gathers for a moment, and at most about `most` records.
  virtual void Gather(size_t most) = 0;
  virtual const Records& batch() const = 0;

  // False in the middle of a transaction.
  virtual bool MayLand() const = 0;
  virtual bool HasNews() const = 0;
  virtual void Land() = 0;

  // Tells the source, if it wants to know, that all so far has been dealt with.
  virtual void Close() {}
};

std::unique_ptr<Stream> OpenKafka(Run& run);
std::unique_ptr<Stream> OpenCapture(Run& run);

}  // namespace varve::sync
