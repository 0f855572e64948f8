#include "sync/capture/change_batch.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <set>

#include "base/cells.h"
#include "connectors/postgres/values.h"
#include "formats/convert.h"
#include "sync/dead_letters.h"

namespace varve::sync {
namespace {

using connectors::postgres::Change;
using connectors::postgres::Tuple;

Json ValueOf(const std::string& text, const Followed& column) {
  std::string scratch;
  const std::string_view value = connectors::postgres::Respelled(text, column.source_type, scratch);
  // As a number it can widen a guessed decimal.
  const bool is_number = column.is_open_numeric && !value.contains('N') && !value.contains('I');
  if (is_number) return Json::Number(std::string(value));
  if (column.source_type.kind() != Type::kJson && column.source_type.kind() != Type::kList)
    return value;
  try {
    return Json::Parse(value, "A value");
  } catch (const Error&) {
    return value;
  }
}

Json Parsed(const std::string& record) { return Json::Parse(record, "A change"); }

std::string KeyText(const std::vector<Array>& arrays, const Columns& key, int64_t row) {
  std::string text;
  for (size_t i = 0; i < key.size(); ++i)
    AppendJsonString(CellText(*arrays[i], row, key[i].type), text);
  return text;
}

// PostgreSQL and the dataset spell some values differently. This gives the subjects by the
// latter's.
std::map<std::string, std::string> ByStoredSpelling(const std::vector<std::string>& subjects,
                                                    const Columns& key) {
  std::vector<std::vector<std::string>> texts(key.size());
  for (const std::string& subject : subjects) {
    const Json values = Parsed(subject);
    for (size_t i = 0; i < key.size(); ++i) texts[i].push_back(values[key[i].name].text());
  }
  std::vector<Array> arrays(key.size());
  for (size_t i = 0; i < key.size(); ++i)
    arrays[i] = formats::Convert(TextArray(texts[i]), Type::kText, key[i]).values;
  std::map<std::string, std::string> spelled;
  for (int64_t row = 0; row < std::ssize(subjects); ++row)
    spelled[KeyText(arrays, key, row)] = subjects[row];
  return spelled;
}

}  // namespace

void ChangeBatch::Add(const Change& change) {
  if (change.kind == Change::kTruncate) {
    *this = ChangeBatch(std::move(columns_));
    truncated_ = true;
    return;
  }
  Tuple after = change.after;
  Gap gap;
  for (const Followed& column : columns_) {
    const auto datum = after.find(column.source_name);
    if (datum == after.end() || !datum->second.is_withheld) continue;
    if (change.before && change.before->at(column.source_name).text) {
      datum->second = change.before->at(column.source_name);
    } else {
      gap.columns.push_back(column.name);
    }
  }
  const Json record = RecordOf(after, false);
  const Json old_key = RecordOf(change.before.value_or(after), true);
  gap.subject = SubjectOf(old_key);
  if (change.kind == Change::kDelete || (change.before && gap.subject != SubjectOf(record)))
    records_.Add(old_key.Dump(), true);
  if (change.kind != Change::kDelete) records_.Add(record.Dump());
  if (!gap.columns.empty()) gaps_[records_.size() - 1] = std::move(gap);
  places_.resize(records_.size(), change.lsn);
}

Landing ChangeBatch::Complete(const datasets::Session& session, const datasets::Dataset& dataset) {
  Landing landing{.load = {.mode = truncated_ ? datasets::Mode::kReplace : datasets::Mode::kUpsert},
                  .place_of = [this](size_t index) { return "LSN " + places_[index].ToString(); },
                  .subject_of = [this](size_t index) { return SubjectAt(index); }};
  if (gaps_.empty()) return landing;
  Records earlier;
  std::map<std::string, std::optional<std::pair<const Records*, size_t>>> latest;
  for (const auto& [index, gap] : gaps_) latest[gap.subject];
  FindEarlierRows(session, dataset, [&](const std::string& subject, const std::string& row) {
    latest[subject] = {&earlier, earlier.Add(row)};
  });
  for (size_t index = 0; index < records_.size(); ++index) {
    if (records_.Removes(index)) continue;
    Json record = Parsed(records_.Text(index));
    if (const auto gap = gaps_.find(index); gap != gaps_.end()) {
      const auto& place = latest[gap->second.subject];
      if (!place) {
        // As a list it is no record, so a replay cannot blank those values.
        records_.Replace(index, Json::Array({record}).Dump());
        landing.unfit[index] =
            "the row lacks a large value that the dataset does not have either; `varve feeds "
            "reset` reads the table afresh";
        continue;
      }
      const Json before = Parsed(place->first->Text(place->second));
      for (const std::string& name : gap->second.columns) record.Set(name, before[name]);
      records_.Replace(index, record.Dump());
    }
    if (const auto row = latest.find(SubjectOf(record)); row != latest.end())
      row->second = {&records_, index};
  }
  return landing;
}

Json ChangeBatch::RecordOf(const Tuple& tuple, bool key_only) const {
  std::vector<Json::Member> members;
  for (const Followed& column : columns_) {
    const auto datum = tuple.find(column.source_name);
    if (datum == tuple.end() || (key_only && !column.is_key)) continue;
    members.emplace_back(column.name,
                         datum->second.text ? ValueOf(*datum->second.text, column) : Json());
  }
  return Json::Object(std::move(members));
}

std::string ChangeBatch::SubjectOf(const Json& record) const {
  Json key = Json::Object();
  for (const Followed& column : columns_) {
    if (column.is_key) key.Set(column.name, record[column.name]);
  }
  return key.Dump();
}

std::string ChangeBatch::SubjectAt(size_t index) const {
  const Json record = Parsed(records_.Text(index));
  return SubjectOf(record.items().empty() ? record : record.items().front());
}

void ChangeBatch::FindEarlierRows(
    const datasets::Session& session, const datasets::Dataset& dataset,
    const std::function<void(const std::string&, const std::string&)>& found) const {
  if (truncated_) return;
  std::set<std::string> subjects;
  std::set<std::string> names;
  for (const auto& [index, gap] : gaps_) {
    subjects.insert(gap.subject);
    names.insert(gap.columns.begin(), gap.columns.end());
  }
  // A row's dead letter is newer than what the dataset has of it.
  const DeadLetters letters(session.workspace.catalog, dataset.entry.id,
                            Position::Of(dataset.standing()).step);
  letters.ForEachAbout(subjects, [&](const DeadLetter& letter) {
    subjects.erase(letter.subject);
    if (!letter.removes && letter.record.starts_with('{')) found(letter.subject, letter.record);
  });
  const datasets::Structure& structure = dataset.structure();
  const Columns key = datasets::Pick(structure.columns, structure.key);
  const Columns large = datasets::Pick(structure.columns, std::vector(names.begin(), names.end()));
  const std::map<std::string, std::string> wanted =
      ByStoredSpelling({subjects.begin(), subjects.end()}, key);
  const datasets::RowFiles files = dataset.Files();
  for (size_t file = 0; file < files.size() && !wanted.empty(); ++file) {
    std::map<uint32_t, const std::string*> hits;
    ScanFile(files, file, key, [&](const Batch& batch, datasets::Place first) {
      for (uint32_t row = 0; row < batch->num_rows(); ++row) {
        if (const auto hit = wanted.find(KeyText(batch->columns(), key, row)); hit != wanted.end())
          hits[first.row + row] = &hit->second;
      }
    });
    if (hits.empty()) continue;
    ScanFile(files, file, large, [&](const Batch& batch, datasets::Place first) {
      for (auto hit = hits.lower_bound(first.row);
           hit != hits.end() && hit->first < first.row + batch->num_rows(); ++hit) {
        Json row = Json::Object();
        for (int i = 0; i < std::ssize(large); ++i)
          row.Set(large[i].name,
                  CellJson(*batch->column(i), hit->first - first.row, large[i].type));
        found(*hit->second, row.Dump());
      }
    });
  }
}

}  // namespace varve::sync
