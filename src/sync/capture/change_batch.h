// Whole transactions of one table, as the records of a batch.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "connectors/postgres/changes.h"
#include "sync/landing.h"

namespace varve::sync {

// A column that both the source and the dataset have.
struct Followed {
  std::string source_name;
  std::string name;
  Type source_type;
  bool is_key = false;
  bool is_open_numeric = false;
};

class ChangeBatch {
 public:
  explicit ChangeBatch(std::vector<Followed> columns) : columns_(std::move(columns)) {}

  // An insert, update, delete or truncate.
  void Add(const connectors::postgres::Change& change);

  bool HasNews() const { return truncated_ || records_.size() > 0; }
  Records& records() { return records_; }
  const Records& records() const { return records_; }

  // Gives each large value that an update left alone, and so did not send, what it was before: in
  // this batch, in a dead letter, or in the dataset. This must outlive the result.
  Landing Complete(const datasets::Session& session, const datasets::Dataset& dataset);

 private:
  struct Gap {
    std::string subject;  // The row as it was called before the update.
    std::vector<std::string> columns;
  };

  Json RecordOf(const connectors::postgres::Tuple& tuple, bool key_only) const;
  std::string SubjectOf(const Json& record) const;
  std::string SubjectAt(size_t index) const;
  void FindEarlierRows(
      const datasets::Session& session, const datasets::Dataset& dataset,
      const std::function<void(const std::string& subject, const std::string& row)>& found) const;

  std::vector<Followed> columns_;
  Records records_;
  std::vector<connectors::postgres::Lsn> places_;
  std::map<size_t, Gap> gaps_;  // By record.
  bool truncated_ = false;
};

}  // namespace varve::sync
