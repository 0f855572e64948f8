#include "sync/landing.h"

#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/feeds.h"
#include "datasets/begin.h"
#include "sync/dead_letters.h"
#include "sync/json_path.h"
#include "sync/spec.h"

namespace varve::sync {
namespace {

using datasets::Mode;
using datasets::Outcome;
using Reasons = std::map<size_t, std::string>;

constexpr int kMostSearches = 10;
constexpr size_t kReplayedAtOnce = 10'000;
constexpr size_t kReasonBytes = 2 * limits::kKiB;

// Such a refusal is for what some records hold, though it names none.
bool IsForTheRecords(const Error& error) {
  return error.code == "too_many_columns" || error.code == "no_columns" ||
         error.code.starts_with("ambiguous_");
}

class Lander {
 public:
  Lander(const datasets::Session& session, const catalog::Entry& entry, Records& records,
         const Landing& landing)
      : session_(session),
        records_(records),
        landing_(landing),
        load_(landing.load),
        turn_(TakeTurn(session.workspace, entry, Turn::kToWrite)),
        dataset_(Open(session.workspace, entry)),
        letters_(session.workspace.catalog, entry.id, Position::Of(dataset_.standing()).step) {
    RequireStructure(dataset_);
    Position position = Position::Of(dataset_.standing());
    if (landing.move) landing.move(position);
    ++position.step;
    feeding_ = {dataset_.standing().position, position.ToJson(), landing.repeats};
    if (records.has_removals())
      feeding_.removes = [&records](int64_t line) { return records.Removes(line - 1); };
    load_.name = entry.name;
    load_.is_stream = true;
    if (load_.mode != Mode::kReplace)
      load_.mode = IsKeyed() && landing.repeats == datasets::Repeats::kLastWins ? Mode::kUpsert
                                                                                : Mode::kAppend;
  }

  Landed Land() {
    EndOlderLetters();
    Reasons bad = landing_.unfit;
    for (size_t i = 0; !IsKeyed() && records_.has_removals() && i < records_.size(); ++i) {
      if (records_.Removes(i))
        bad.try_emplace(i, "the row is a tombstone, and the dataset has no key");
    }
    // A record that is set aside may let an earlier one of its key win, so all is worked out anew.
    for (int searches = 0;;) {
      Bury(std::exchange(bad, {}));
      feeding_.rejected = [&](int64_t line, const std::string& reason) {
        bad.try_emplace(line - 1, reason);
      };
      try {
        landed_.outcome = Write();
        std::ranges::sort(landed_.dead);
        return std::move(landed_);
      } catch (const Error& error) {
        if (error.code == "bad_rows" && !bad.empty()) continue;
        if (!IsForTheRecords(error) || !records_.HasAnyLeft()) throw;
        feeding_.rejected = nullptr;
        bad = Culprits(error, ++searches > kMostSearches);
      }
    }
  }

 private:
  bool IsKeyed() const { return !load_.key.empty() || !dataset_.structure().key.empty(); }

  void EndOlderLetters() {
    letters_.Settle();
    if (load_.mode == Mode::kReplace) return letters_.EndAll();
    letters_.End(landing_.replays);
    if (!landing_.subject_of || !landing_.replays.empty()) return;
    std::optional<std::set<std::string>> subjects;
    letters_.EndThoseOf([&](const std::string& subject) {
      if (!subjects) {
        subjects.emplace();
        for (size_t i = 0; i < records_.size(); ++i) subjects->insert(landing_.subject_of(i));
      }
      return subjects->contains(subject);
    });
  }

  // The last record of each row that one of `bad` is a change of.
  std::map<std::string, size_t> LastOfTheirRows(const Reasons& bad) const {
    std::map<std::string, size_t> last;
    if (!landing_.subject_of || bad.empty()) return last;
    for (const auto& [index, reason] : bad) last[landing_.subject_of(index)] = index;
    for (size_t i = 0; i < records_.size(); ++i) {
      if (const auto row = last.find(landing_.subject_of(i)); row != last.end()) row->second = i;
    }
    return last;
  }

  void Bury(const Reasons& bad) {
    const std::map<std::string, size_t> last = LastOfTheirRows(bad);
    std::vector<DeadLetter> letters;
    for (const auto& [index, reason] : bad) {
      records_.Skip(index);
      const std::string subject = landing_.subject_of ? landing_.subject_of(index) : "";
      if (!subject.empty() && last.at(subject) != index) continue;
      landed_.dead.push_back(index);
      letters.push_back({.created_at = session_.workspace.clock(),
                         .place = landing_.place_of(index),
                         .subject = subject,
                         .reason = Shorten(RepairUtf8(reason), kReasonBytes),
                         .removes = records_.Removes(index)});
      const bool has_original = landing_.originals != nullptr && !records_.Removes(index);
      letters.back().SetBytes(has_original ? landing_.originals->Text(index)
                                           : records_.Text(index));
    }
    letters_.Add(std::move(letters));
  }

  Outcome Write() {
    if (records_.HasAnyLeft() || (load_.mode == Mode::kReplace && !AwaitsColumns(dataset_))) {
      datasets::LoadRequest load = load_;
      if (AwaitsColumns(dataset_) && load.mode == Mode::kReplace)
        load.mode = IsKeyed() ? Mode::kUpsert : Mode::kAppend;
      return Load(session_, load, {records_.AsInput(landing_.name)}, feeding_);
    }
    // With no rows to give it, it must not get the key or the columns that a load would.
    return UntilLanded(session_.workspace, [&] {
      datasets::Transaction transaction(session_, Open(session_.workspace, dataset_.name()));
      return datasets::Writer(transaction, {.layout = transaction.dataset().layout,
                                            .changeset = {.mode = "append"},
                                            .feeding = &feeding_})
          .Finish({});
    });
  }

  // Finds by halving the first record with which the batch is refused.
  Reasons Culprits(const Error& error, bool blame_all) {
    datasets::LoadRequest rehearsal = load_;
    rehearsal.writing.dry_run = true;
    size_t sound = 0;
    while (records_.IsSkipped(sound)) ++sound;
    size_t refused = records_.size();
    while (!blame_all && refused - sound > 1) {
      const size_t middle = std::midpoint(sound, refused);
      try {
        Load(session_, rehearsal, {records_.AsInput(landing_.name, middle)}, feeding_);
        sound = middle;
      } catch (const Error& trial) {
        if (trial.blame == Blame::kMachine) throw;
        (IsForTheRecords(trial) ? refused : sound) = middle;
      }
    }
    Reasons culprits;
    for (size_t i = sound; i < refused; ++i) {
      if (!records_.IsSkipped(i)) culprits[i] = error.message + " " + error.hint;
    }
    return culprits;
  }

  const datasets::Session& session_;
  Records& records_;
  const Landing& landing_;
  datasets::LoadRequest load_;
  std::unique_ptr<catalog::Lock> turn_;
  datasets::Dataset dataset_;
  DeadLetters letters_;
  datasets::Feeding feeding_;
  Landed landed_;
};

void ReplaySome(const datasets::Session& session, const catalog::Entry& entry,
                const std::vector<DeadLetter>& letters, Replayed& replayed) {
  const std::optional<catalog::Feed> feed = catalog::FindFeed(session.workspace.catalog, entry.id);
  Landing landing{.name = "dead letters",
                  .repeats = feed ? datasets::Repeats::kLastWins : datasets::Repeats::kFirstWins,
                  .place_of = [&](size_t index) { return letters[index].place; },
                  .subject_of = [&](size_t index) { return letters[index].subject; }};
  const Spec spec = feed ? SpecFromJson(feed->spec) : Spec();
  landing.load.key = spec.key;
  landing.load.reading = spec.reading;
  // Another replay, or a later change of its row, may have ended one since it was read.
  landing.move = [&](const Position& position) {
    const DeadLetters now(session.workspace.catalog, entry.id, position.step);
    for (const DeadLetter& letter : letters) {
      if (now.Numbered(letter.number).step != letter.step)
        throw Refusal("conflict", "The dead letters changed meanwhile.", "Try again.");
    }
  };
  const Picker picker(spec.paths, KnownColumns(Open(session.workspace, entry)));
  Records records;
  Records originals;
  landing.originals = &originals;
  for (const DeadLetter& letter : letters) {
    originals.Add(letter.Bytes());
    records.Add(letter.removes ? letter.Bytes() : picker.ApplyToText(letter.Bytes()),
                letter.removes);
    landing.replays.push_back(letter.number);
  }
  const Landed landed = Land(session, entry, records, landing);
  replayed.replayed += std::ssize(letters) - std::ssize(landed.dead);
  replayed.still_dead += std::ssize(landed.dead);
  replayed.changed |= landed.outcome.changed;
}

}  // namespace

Landed Land(const datasets::Session& session, const catalog::Entry& entry, Records& records,
            const Landing& landing) {
  return Lander(session, entry, records, landing).Land();
}

DeadLetters LettersNow(const datasets::Session& session, const catalog::Entry& entry) {
  return {session.workspace.catalog, entry.id,
          Position::Of(Open(session.workspace, entry).standing()).step};
}

Replayed Replay(const datasets::Session& session, const catalog::Entry& entry,
                const std::vector<int64_t>& numbers) {
  Replayed replayed;
  const DeadLetters at_start = LettersNow(session, entry);
  if (!numbers.empty()) {
    std::vector<DeadLetter> letters;
    for (const int64_t number : std::set(numbers.begin(), numbers.end()))
      letters.push_back(at_start.Numbered(number));
    ReplaySome(session, entry, letters, replayed);
    return replayed;
  }
  // Those that fail again belong to later steps, and so are not met twice.
  for (std::vector<DeadLetter> letters = at_start.After(0, kReplayedAtOnce); !letters.empty();
       letters = at_start.After(letters.back().number, kReplayedAtOnce)) {
    ReplaySome(session, entry, letters, replayed);
  }
  return replayed;
}

}  // namespace varve::sync
