#include "sync/run.h"

#include <fmt/format.h>

#include "datasets/begin.h"
#include "sync/dead_letters.h"

namespace varve::sync {
namespace {

using datasets::Dataset;
using datasets::Mode;

constexpr size_t kMostNotes = 50;

}  // namespace

void Synced::Add(const datasets::Outcome& outcome) {
  changed |= outcome.changed;
  counts.added += outcome.counts.added;
  counts.updated += outcome.counts.updated;
  counts.unchanged += outcome.counts.unchanged;
  counts.removed += outcome.counts.removed;
  for (const std::string& note : outcome.notes) {
    if (notes.size() < kMostNotes && !std::ranges::contains(notes, note)) notes.push_back(note);
  }
}

Dataset Run::Open() const {
  Dataset dataset = datasets::Open(session.workspace, entry);
  RequireStructure(dataset);
  return dataset;
}

Json Run::Reached(const Dataset& dataset) const {
  Position position = Position::Of(dataset.standing());
  return position.epoch == feed.epoch ? std::move(position.at) : Json();
}

bool Run::StartsOver(const Dataset& dataset) const {
  const std::string epoch = Position::Of(dataset.standing()).epoch;
  return !epoch.empty() && epoch != feed.epoch && !AwaitsColumns(dataset);
}

datasets::LoadRequest Run::Request(const Dataset& dataset, Mode usual) const {
  return {.name = entry.name,
          .mode = StartsOver(dataset) ? Mode::kReplace : spec.mode.value_or(usual),
          .key = spec.key,
          .add_columns = spec.add_columns,
          .allow_missing = spec.allow_missing,
          .reading = spec.reading};
}

Mode Run::AddingMode(const Dataset& dataset, const std::vector<std::string>& key) const {
  return key.empty() && dataset.structure().key.empty() ? Mode::kAppend : Mode::kUpsert;
}

void Run::Load(const Dataset& dataset, const datasets::LoadRequest& request,
               std::vector<formats::Input> inputs, const Json& at, datasets::Feeding feeding) {
  const auto turn = TakeTurn(session.workspace, entry, Turn::kToWrite);
  // Events and replays may have moved the step since `dataset` was opened.
  const datasets::Standing standing = Open().standing();
  Position position = Position::Of(standing);
  Invariant(position.at == Position::Of(dataset.standing()).at,
            "one sync of a dataset runs at a time");
  if (feed.mirrors) {
    DeadLetters letters(session.workspace.catalog, entry.id, position.step++);
    letters.Settle();
    letters.EndAll();
  }
  feeding.position_before = standing.position;
  feeding.position = Position{position.step, feed.epoch, at}.ToJson();
  synced.Add(datasets::Load(session, request, std::move(inputs), feeding));
}

void Run::Land(Records& records, Landing landing, const Json& from, const Json& to) {
  landing.move = [&](Position& position) {
    if ((position.epoch == feed.epoch ? position.at : Json()) != from) {
      throw Refusal("position_moved", fmt::format("Another sync of {} landed first.", entry.name),
                    "Sync it again.");
    }
    position.epoch = feed.epoch;
    position.at = to;
  };
  const Landed landed = sync::Land(session, entry, records, landing);
  synced.Add(landed.outcome);
  synced.dead_letters += std::ssize(landed.dead);
}

}  // namespace varve::sync
