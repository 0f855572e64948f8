#include "sync/erased_letters.h"

#include <fmt/format.h>

#include "base/text.h"
#include "catalog/feeds.h"
#include "sync/dead_letters.h"
#include "sync/json_path.h"
#include "sync/spec.h"

namespace varve::sync {
namespace {

using datasets::Telltale;
using datasets::Telltales;

constexpr int64_t kLettersAtOnce = 1'000;

// Null if it is no JSON object.
Json ObjectIn(std::string_view bytes) {
  try {
    Json record = Json::Parse(bytes, "A dead letter");
    return record.kind() == Json::Kind::kObject ? record : Json();
  } catch (const Error&) {
    return {};
  }
}

bool HoldsNamedValue(const Json& json, const Telltales& telltales) {
  const Telltale* telltale = telltales.Find(json.text());
  const auto holds = [&](const Json& part) { return HoldsNamedValue(part, telltales); };
  return (telltale != nullptr && telltale->is_named && telltale->is_held) ||
         std::ranges::any_of(json.items(), holds) ||
         std::ranges::any_of(json.members(), holds, &Json::Member::second);
}

// Their positions in `letters`.
std::set<size_t> ChosenAmong(std::span<const DeadLetter> letters, const Picker& picker,
                             const datasets::Choice& choice) {
  const Telltales& telltales = choice.telltales();
  std::set<size_t> chosen;
  std::vector<Json> rows;
  std::vector<size_t> positions;
  for (size_t at = 0; at < letters.size(); ++at) {
    const std::string bytes = letters[at].Bytes();
    const Json record = ObjectIn(bytes);
    if (record.is_null() ? std::ranges::any_of(telltales.In(bytes), &Telltale::is_named)
                         : HoldsNamedValue(record, telltales)) {
      chosen.insert(at);
    } else if (!record.is_null()) {
      rows.push_back(letters[at].removes || picker.IsIdle() ? record : picker.Apply(record));
      positions.push_back(at);
    }
  }
  for (const uint32_t row : choice.Among(rows)) chosen.insert(positions[row]);
  return chosen;
}

}  // namespace

void EraseLetters(catalog::Catalog& catalog, const datasets::Choice& choice,
                  datasets::Erased& erased) {
  const datasets::Dataset& dataset = choice.dataset();
  const std::optional<catalog::Feed> feed = catalog::FindFeed(catalog, dataset.entry.id);
  const Picker picker((feed ? SpecFromJson(feed->spec) : Spec()).paths,
                      dataset.structure().columns);
  std::vector<std::string> doubtful;
  // Those that have been replayed are stored until the next batch, so they are looked at too.
  for (int64_t last = 0;;) {
    const auto letters = catalog::Select<DeadLetter>(
        catalog, "WHERE dataset_id = $1 AND number > $2 ORDER BY number LIMIT $3",
        {dataset.entry.id, last, kLettersAtOnce});
    if (letters.empty()) break;
    last = letters.back().number;
    const std::set<size_t> chosen = ChosenAmong(letters, picker, choice);
    erased.dead_letters += std::ssize(chosen);
    catalog.Transact([&] {
      for (size_t at = 0; at < letters.size(); ++at) {
        const DeadLetter& letter = letters[at];
        if (!chosen.contains(at)) {
          if (choice.telltales().AreIn(letter.Bytes() + " " + letter.subject))
            doubtful.push_back(std::to_string(letter.number));
        } else if (!erased.dry_run) {
          catalog.Run("DELETE FROM dead_letters WHERE id = $1", {letter.id});
        }
      }
    });
  }
  if (doubtful.empty()) return;
  std::string note = fmt::format(
      "These dead letters stay, though they share a text with an erased "
      "row: {}. Discard those that must go, and erase again.",
      ListSome(doubtful, 100));
  if (!std::ranges::contains(erased.notes, note)) erased.notes.push_back(std::move(note));
}

}  // namespace varve::sync
