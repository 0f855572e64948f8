// Events and logs that are pushed, and the dead letters of any stream.
#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/feeds.h"
#include "jobs/uploads.h"
#include "operations/define.h"
#include "operations/receiving.h"
#include "sync/dead_letters.h"
#include "sync/gatherer.h"
#include "sync/landing.h"

namespace varve::operations {
namespace {

using sync::EventShape;

constexpr size_t kBodyBytes = 8 * limits::kMiB;
constexpr size_t kShownBytes = 64 * limits::kKiB;

Error TooManyRecords(uint64_t most_bytes) {
  return Refusal(
      "too_large",
      fmt::format("A request of events or logs holds at most {}.", jobs::Bytes(most_bytes)),
      "Send smaller batches.");
}

sync::Taken Take(const Context& context, const NameRequest& request, EventShape shape,
                 std::string_view type = "") {
  std::string body;
  Receive(context, [&](std::string_view piece) { body += piece; }, {kBodyBytes, TooManyRecords});
  const std::vector<std::string> records =
      sync::RecordsIn(body, {shape, type, context.Now(), context.workspace().random});
  const catalog::Entry entry = EntryNamed(context, request.name);
  datasets::RequireOwnRows(entry, "send it records");
  RefuseIfMirrored(context.catalog(), entry);
  if (entry.HoldsFiles())
    throw Refusal("wrong_kind", fmt::format("{} holds files, and no rows.", entry.name),
                  "Send them to another dataset.");
  if (records.empty()) return {request.name, Open(context.workspace(), entry).standing().version};
  return context.shared.events->Take(context.session, entry, shape, records);
}

sync::Taken TakeBatch(const Context& context, const NameRequest& request) {
  return Take(context, request, EventShape::kSegment);
}
sync::Taken TakeTrack(const Context& context, const NameRequest& request) {
  return Take(context, request, EventShape::kSegment, "track");
}
sync::Taken TakeIdentify(const Context& context, const NameRequest& request) {
  return Take(context, request, EventShape::kSegment, "identify");
}
sync::Taken TakeLogs(const Context& context, const NameRequest& request) {
  return Take(context, request, EventShape::kOtlp);
}
sync::Taken TakeLines(const Context& context, const NameRequest& request) {
  return Take(context, request, EventShape::kLines);
}

struct Letter {
  sync::DeadLetter stored;
  bool is_cut = false;

  void Fields(this auto& self, auto&& field) {
    field(self.stored.number, {"number", "Its number."});
    field(self.stored.created_at, {"created_at", "When it was set aside."});
    field(self.stored.place, {"position", "Where it was in its stream."});
    field(self.stored.reason, {"reason", "The rule that it breaks."});
    field(self.stored.record, {"record", "The record."});
    field(self.stored.is_base64, {"base64", "It is no text, and so is given in base64.", kSparse});
    field(self.stored.removes, {"removes", "It removes the row with this key.", kSparse});
    field(self.is_cut, {"cut", "Only its first 64 KiB are given.", kSparse});
  }
};

struct Letters {
  std::vector<Letter> dead_letters;
  int64_t total = 0;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.dead_letters, {"dead_letters", "Oldest first."});
    field(self.total, {"total", "How many there are in all."});
    field(self.next_cursor, kNextCursor);
  }
};

struct ListRequest {
  NameRequest dataset;
  Paging paging;

  void Fields(this auto& self, auto&& field) {
    self.dataset.Fields(field);
    self.paging.Fields(field);
  }
};

Letters List(const Context& context, const ListRequest& request) {
  const sync::DeadLetters letters =
      sync::LettersNow(context.session, EntryNamed(context, request.dataset.name));
  const size_t size = request.paging.Size(100);
  Letters page{.total = letters.Count()};
  for (sync::DeadLetter& letter : letters.After(
           request.paging.cursor ? catalog::CursorNumber(*request.paging.cursor) : 0, size + 1)) {
    if (page.dead_letters.size() == size) {
      page.next_cursor = std::to_string(page.dead_letters.back().stored.number);
      break;
    }
    const bool is_cut = letter.record.size() > kShownBytes;
    if (is_cut) letter.record = Shorten(letter.record, kShownBytes);
    page.dead_letters.push_back({std::move(letter), is_cut});
  }
  return page;
}

struct ChosenLetters {
  NameRequest dataset;
  std::vector<int64_t> numbers;

  void Fields(this auto& self, auto&& field) {
    self.dataset.Fields(field);
    field(self.numbers, {"numbers", "Only these; by default all.", kCommas, "1,2"});
  }
};

struct Replay {
  std::string dataset;
  sync::Replayed counts;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.counts.replayed, {"replayed", "How many have been loaded."});
    field(self.counts.still_dead,
          {"still_dead", "How many still break a rule, and have new numbers."});
    field(self.counts.changed, {"changed", "Whether it made a version."});
  }
};

Replay ReplayLetters(const Context& context, const ChosenLetters& request) {
  datasets::Session session = context.session;
  session.job_id.clear();  // A replay never waits for an approval, and is safe to run again.
  return {request.dataset.name,
          sync::Replay(session, EntryNamed(context, request.dataset.name), request.numbers)};
}

struct Discarded {
  int64_t discarded = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.discarded, {"discarded", "How many are gone."});
  }
};

Discarded Discard(const Context& context, const ChosenLetters& request) {
  const catalog::Entry entry = EntryNamed(context, request.dataset.name);
  const auto turn = TakeTurn(context.workspace(), entry, sync::Turn::kToWrite);
  return {sync::LettersNow(context.session, entry).Discard(request.numbers)};
}

}  // namespace

std::vector<Operation> EventOperations() {
  constexpr Needs kWriter = {Target::kDataset, Permission::kWrite};
  constexpr unsigned kPushed = kTakesBytes | kForPushKeys;
  return {
      Define({"events.batch", "", "POST /datasets/{name}/v1/batch",
              "Take events in Segment's shape.", kWriter, kPushed},
             TakeBatch),
      Define({"events.track", "", "POST /datasets/{name}/v1/track",
              "Take what someone did, in Segment's shape.", kWriter, kPushed},
             TakeTrack),
      Define({"events.identify", "", "POST /datasets/{name}/v1/identify",
              "Take who someone is, in Segment's shape.", kWriter, kPushed},
             TakeIdentify),
      Define({"events.logs", "", "POST /datasets/{name}/v1/logs",
              "Take OpenTelemetry's logs, in JSON.", kWriter, kPushed},
             TakeLogs),
      Define({"events.lines", "", "POST /datasets/{name}/v1/lines", "Take logs as JSON Lines.",
              kWriter, kPushed},
             TakeLines),
      Define({"dead_letters.list", "dead-letters list", "GET /datasets/{name}/dead-letters",
              "List a stream's records that broke a rule.", kWriter},
             List),
      Define({"dead_letters.replay", "dead-letters replay",
              "POST /datasets/{name}/dead-letters/replays", "Load dead letters again.", kWriter,
              kAsJob},
             ReplayLetters),
      Define({"dead_letters.discard", "dead-letters discard",
              "DELETE /datasets/{name}/dead-letters", "Give dead letters up.", kWriter, kForPeople},
             Discard),
  };
}

}  // namespace varve::operations
