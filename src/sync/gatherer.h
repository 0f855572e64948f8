// Small requests that arrive together share one commit. Safe from several threads.
#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "datasets/workspace.h"
#include "sync/events.h"

namespace varve::sync {

struct Taken {
  std::string dataset;
  Version version;
  bool changed = false;
  int64_t accepted = 0;
  int64_t dead_letters = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.version, {"version", "A version that has these records."});
    field(self.changed, {"changed", "Whether their commit made that version."});
    field(self.accepted, {"accepted", "How many are stored, repeats among them."});
    field(self.dead_letters, {"dead_letters", "How many broke a rule, and are set aside."});
  }
};

class Gatherer {
 public:
  // Returns once the records are durable. Whoever finds no commit under way makes the next, for all
  // who wait with the same author and shape.
  Taken Take(const datasets::Session& session, const catalog::Entry& entry, EventShape shape,
             const std::vector<std::string>& records);

 private:
  struct Waiter;
  struct Queue {
    std::deque<Waiter*> waiting;
    bool is_landing = false;
  };

  static void LandTogether(const datasets::Session& session, const catalog::Entry& entry,
                           EventShape shape, const std::vector<Waiter*>& group);

  std::mutex mutex_;
  std::condition_variable landed_;
  std::map<std::string, Queue> queues_;
};

}  // namespace varve::sync
