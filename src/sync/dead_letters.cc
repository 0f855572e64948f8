#include "sync/dead_letters.h"

#include <arrow/util/base64.h>
#include <fmt/format.h>

#include "base/text.h"

namespace varve::sync {
namespace {

constexpr int64_t kMostLetters = 1'000'000;
constexpr std::string_view kStanding =
    "WHERE dataset_id = $1 AND step <= $2 AND (ends_at_step IS NULL OR ends_at_step > $2)";

}  // namespace

void DeadLetter::SetBytes(std::string bytes) {
  is_base64 = !IsUtf8(bytes) || bytes.contains('\0');
  record = is_base64 ? arrow::util::base64_encode(bytes) : std::move(bytes);
}

std::string DeadLetter::Bytes() const {
  return is_base64 ? arrow::util::base64_decode(record) : record;
}

int64_t DeadLetters::Count() const {
  return catalog_
      .Run(fmt::format("SELECT count(*) FROM dead_letters {}", kStanding), {dataset_id_, step_})
      .at(0)
      .Integer(0);
}

std::vector<DeadLetter> DeadLetters::After(int64_t number, size_t most) const {
  return catalog::Select<DeadLetter>(
      catalog_, fmt::format("{} AND number > $3 ORDER BY number LIMIT $4", kStanding),
      {dataset_id_, step_, number, static_cast<int64_t>(most)});
}

void DeadLetters::ForEachAbout(const std::set<std::string>& subjects,
                               const std::function<void(const DeadLetter&)>& visit) const {
  for (const catalog::Row& row : catalog_.Run(
           fmt::format("SELECT number, subject FROM dead_letters {} AND subject > ''", kStanding),
           {dataset_id_, step_})) {
    if (subjects.contains(row.Text(1))) visit(Numbered(row.Integer(0)));
  }
}

DeadLetter DeadLetters::Numbered(int64_t number) const {
  if (auto letter = catalog::SelectOne<DeadLetter>(
          catalog_, fmt::format("{} AND number = $3", kStanding), {dataset_id_, step_, number})) {
    return std::move(*letter);
  }
  throw Refusal("not_found", fmt::format("There is no dead letter {}.", number),
                "`varve dead-letters list` shows those that there are.");
}

void DeadLetters::Settle() {
  const std::vector<catalog::Value> now = {dataset_id_, step_};
  if (catalog_
          .Run("SELECT 1 FROM dead_letters WHERE dataset_id = $1 AND step > $2 UNION ALL SELECT 1 "
               "FROM dead_letters WHERE dataset_id = $1 AND ends_at_step > 0 LIMIT 1",
               now)
          .empty())
    return;
  catalog_.Transact([&] {
    catalog_.Run("DELETE FROM dead_letters WHERE dataset_id = $1 AND step > $2", now);
    catalog_.Run("DELETE FROM dead_letters WHERE dataset_id = $1 AND ends_at_step <= $2", now);
    catalog_.Run(
        "UPDATE dead_letters SET ends_at_step = NULL WHERE dataset_id = $1 AND ends_at_step > $2",
        now);
  });
}

void DeadLetters::Add(std::vector<DeadLetter> letters) {
  if (letters.empty()) return;
  catalog_.Transact([&] {
    const catalog::Row stored =
        catalog_
            .Run(
                "SELECT count(*) - count(ends_at_step), coalesce(max(number), 0) FROM dead_letters "
                "WHERE dataset_id = $1",
                {dataset_id_})
            .at(0);
    if (stored.Integer(0) + std::ssize(letters) > kMostLetters) {
      throw Refusal(
          "too_many_dead_letters",
          fmt::format("A dataset keeps at most {}.", Counted(kMostLetters, "dead letter")),
          "Replay or discard those that it has.");
    }
    for (int64_t number = stored.Integer(1); DeadLetter& letter : letters) {
      letter.dataset_id = dataset_id_;
      letter.number = ++number;
      letter.id = fmt::format("{}/{}", dataset_id_, number);
      letter.step = step_ + 1;
      catalog::Insert(catalog_, letter);
    }
  });
}

void DeadLetters::End(std::span<const int64_t> numbers) {
  if (numbers.empty()) return;
  catalog_.Transact([&] {
    for (const int64_t number : numbers) {
      catalog_.Run(
          "UPDATE dead_letters SET ends_at_step = $2 WHERE dataset_id = $1 AND number = $3",
          {dataset_id_, step_ + 1, number});
    }
  });
}

void DeadLetters::EndThoseOf(const std::function<bool(const std::string&)>& is_superseded) {
  std::vector<int64_t> numbers;
  for (const catalog::Row& row : catalog_.Run(
           "SELECT number, subject FROM dead_letters WHERE dataset_id = $1 AND subject > ''",
           {dataset_id_})) {
    if (is_superseded(row.Text(1))) numbers.push_back(row.Integer(0));
  }
  End(numbers);
}

void DeadLetters::EndAll() {
  catalog_.Run("UPDATE dead_letters SET ends_at_step = $2 WHERE dataset_id = $1",
               {dataset_id_, step_ + 1});
}

int64_t DeadLetters::Discard(std::span<const int64_t> numbers) {
  const int64_t before = Count();
  catalog_.Transact([&] {
    if (numbers.empty())
      catalog_.Run("DELETE FROM dead_letters WHERE dataset_id = $1", {dataset_id_});
    for (const int64_t number : numbers)
      catalog_.Run("DELETE FROM dead_letters WHERE id = $1", {Numbered(number).id});
  });
  return before - Count();
}

}  // namespace varve::sync
