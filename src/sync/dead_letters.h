// The records of a stream that broke a rule.
//
// They are stored before the commit that passes them, and name its step. So after a crash it is
// known which were passed, and which the stream will bring again.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <set>
#include "catalog/paging.h"

namespace varve::sync {

struct DeadLetter {
  static constexpr std::string_view kTable = "dead_letters";

  std::string id;
  std::string dataset_id;
  int64_t number = 0;
  Instant created_at;
  std::string place;
  std::string subject;  // The row that it is a change of, where that is known.
  std::string reason;
  std::string record;
  bool is_base64 = false;
  bool removes = false;
  int64_t step = 0;
  std::optional<int64_t> ends_at_step;  // That commit replays or supersedes it.

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.dataset_id, {"dataset_id"});
    field(self.number, {"number"});
    field(self.created_at, {"created_at"});
    field(self.place, {"place"});
    field(self.subject, {"subject"});
    field(self.reason, {"reason"});
    field(self.record, {"record"});
    field(self.is_base64, {"is_base64"});
    field(self.removes, {"removes"});
    field(self.step, {"step"});
    field(self.ends_at_step, {"ends_at_step"});
  }

  void SetBytes(std::string bytes);
  std::string Bytes() const;
};

// One dataset's, as of the step that its latest commit has.
class DeadLetters {
 public:
  DeadLetters(catalog::Catalog& catalog, std::string dataset_id, int64_t step)
      : catalog_(catalog), dataset_id_(std::move(dataset_id)), step_(step) {}

  int64_t Count() const;

  // Oldest first.
  std::vector<DeadLetter> After(int64_t number, size_t most) const;

  void ForEachAbout(const std::set<std::string>& subjects,
                    const std::function<void(const DeadLetter&)>& visit) const;

  // Refuses with `not_found`.
  DeadLetter Numbered(int64_t number) const;

  // The rest need the turn to write. This makes final what the last batch did, or undoes it.
  void Settle();

  // Each holds once the next step has landed. Adding refuses with `too_many_dead_letters`.
  void Add(std::vector<DeadLetter> letters);
  void End(std::span<const int64_t> numbers);
  void EndThoseOf(const std::function<bool(const std::string& subject)>& is_superseded);
  void EndAll();

  // All, if none is named. Gives how many.
  int64_t Discard(std::span<const int64_t> numbers);

 private:
  catalog::Catalog& catalog_;
  std::string dataset_id_;
  int64_t step_;
};

}  // namespace varve::sync
