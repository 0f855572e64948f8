// Follows a PostgreSQL table: a snapshot, and then the changes since.
#include <fmt/format.h>

#include "base/calendar.h"
#include "base/checksum.h"
#include "base/names.h"
#include "base/text.h"
#include "connectors/postgres/slot.h"
#include "connectors/postgres/values.h"
#include "datasets/begin.h"
#include "datasets/structure/proposals.h"
#include "sync/capture/change_batch.h"
#include "sync/capture/slots.h"
#include "sync/run.h"

namespace varve::sync {
namespace {

namespace postgres = connectors::postgres;
using datasets::Dataset;
using postgres::Change;
using postgres::Lsn;

// How the table's columns and the dataset's stand to each other.
struct Pairing {
  postgres::CapturedTable table;
  std::vector<Followed> followed;
  std::vector<postgres::Field> unknown;
  std::string fingerprint;  // If it differs, rows may have changed without being sent.
};

Pairing Pair(postgres::CapturedTable table, const Columns& columns,
             const std::vector<std::string>& key) {
  Pairing pairing{std::move(table)};
  std::string identities = pairing.table.partitions;
  for (const auto& [field, identity] : pairing.table.columns) {
    const std::optional<size_t> column = FindColumn(columns, field.name);
    if (!column && !columns.empty()) {
      pairing.unknown.push_back(field);
      continue;
    }
    const std::string& name = column ? columns[*column].name : field.name;
    const bool is_open_numeric =
        IsOpenNumeric(field) && column && columns[*column].type.is_number();
    pairing.followed.push_back({field.name, name, ColumnFor(field).type,
                                std::ranges::contains(key, name), is_open_numeric});
    identities += identity + ";";
  }
  pairing.fingerprint = Checksum(identities);
  return pairing;
}

void CheckKey(const Run& run, const Pairing& pairing) {
  std::vector<std::string> key;
  for (const Followed& column : pairing.followed) {
    if (column.is_key) key.push_back(column.source_name);
  }
  if (!key.empty() &&
      (pairing.table.sends_whole_rows || std::ranges::is_permutation(key, pairing.table.key)))
    return;
  throw Refusal("key_needed",
                fmt::format("{} needs the key by which {} names the rows that change.",
                            run.entry.name, run.spec.table),
                fmt::format("Give its feed --key {}.", pairing.table.key.empty()
                                                           ? "with the columns that identify a row"
                                                           : Join(pairing.table.key, ",")));
}

class CaptureStream : public Stream {
 public:
  explicit CaptureStream(Run& run)
      : run_(run),
        relation_(OpenPostgres(run.endpoint)->Find(run.spec.table)),
        link_(run.endpoint),
        slot_(SlotName(run.feed)) {
    Start();
  }

  // An asynchronous commit is sent only once it is flushed, so it is waited for, though not for
  // long.
  void MarkEnd() override {
    const connectors::TextRow ends =
        link_.Run("SELECT pg_current_wal_flush_lsn(), pg_current_wal_insert_lsn()").at(0);
    flushed_ = Lsn::Parse(*ends[0]);
    written_ = Lsn::Parse(*ends[1]);
    marked_at_ = run_.session.workspace.clock();
    must_inspect_ = true;
  }

  int64_t Behind() override {
    const bool has_waited =
        run_.session.workspace.clock().micros - marked_at_.micros > kMicrosPerSecond;
    const Lsn end = has_waited ? flushed_ : written_;
    return std::max<int64_t>(must_inspect_ || in_transaction_ ? 1 : 0,
                             static_cast<int64_t>(end.value - received_.value));
  }

  void Gather(size_t most) override {
    if (!in_transaction_) {
      if (must_inspect_ && ColumnsHaveChanged()) return Start();

      if (received_ < written_ || received_ > confirmed_) Confirm();
    }
    const Instant until{run_.session.workspace.clock().micros + kMicrosPerSecond / 10};
    constexpr size_t kAtOnce = 1'000;
    // It stops between transactions if it can, since only there may a batch land.
    for (size_t count = 0; count < (in_transaction_ ? 10 * kAtOnce : std::min(most, kAtOnce));
         ++count) {
      const std::optional<Change> change = changes_->Next(std::chrono::milliseconds(50));
      if (!change) return;
      Take(*change);
      if (!in_transaction_ && run_.session.workspace.clock() > until) return;
    }
  }

  const Records& batch() const override { return batch_->records(); }
  bool MayLand() const override { return !in_transaction_; }
  bool HasNews() const override { return batch_->HasNews(); }

  void Land() override {
    if (ColumnsHaveChanged()) return Start();
    LandBatch(*batch_, at_, At(received_));
    at_ = At(received_);
    batch_.emplace(pairing_.followed);
    Confirm();
  }

  // The reply shows that the server has heard.
  void Close() override {
    constexpr int kMostMessages = 20;
    Confirm();
    for (int i = 0; i < kMostMessages; ++i) {
      if (changes_->Next(std::chrono::milliseconds(100)).value_or(Change()).kind ==
          Change::kProgress)
        return;
    }
  }

 private:
  Json At(Lsn lsn) const {
    return Json::Object({{"lsn", lsn.ToString()}, {"columns", pairing_.fingerprint}});
  }

  // With nothing in hand, all that has been passed over is of other tables.
  void Confirm() {
    if (!HasNews()) confirmed_ = received_;
    changes_->Confirm(confirmed_);
  }

  Error SlotLost() const {
    return Refusal("slot_lost",
                   fmt::format("The replication slot {} or its publication is gone, or has lost "
                               "changes, so {} cannot catch up.",
                               slot_, run_.entry.name),
                   fmt::format("`varve feeds reset {}` reads the table afresh. A higher "
                               "max_slot_wal_keep_size keeps a slot longer.",
                               run_.entry.name));
  }

  Pairing PairWith(const Dataset& dataset) {
    postgres::CapturedTable table = InspectTable(link_, relation_);
    const Columns columns = KnownColumns(dataset);
    std::vector<std::string> key = run_.spec.key.empty() ? dataset.structure().key : run_.spec.key;
    if (key.empty()) key = table.key;
    for (std::string& label : key) {
      if (!columns.empty()) label = columns[RequireColumn(columns, label, "The key")].name;
    }
    Pairing pairing = Pair(std::move(table), columns, key);
    CheckKey(run_, pairing);
    return pairing;
  }

  void Start() {
    changes_.reset();
    const Dataset dataset = run_.Open();
    pairing_ = PairWith(dataset);
    at_ = run_.Reached(dataset);
    if (!at_["lsn"].is_null() && !ClaimSlot(link_, slot_)) throw SlotLost();
    if (at_["lsn"].is_null() || at_["columns"].text() != pairing_.fingerprint)
      TakeSnapshot(dataset);
    confirmed_ = received_ = Lsn::Parse(at_["lsn"].text());
    in_transaction_ = false;
    batch_.emplace(pairing_.followed);
    changes_.emplace(run_.endpoint, slot_, received_);
  }

  void TakeSnapshot(const Dataset& dataset) {
    // The old position must not outlive its slot, or a crash would resume from it on the new one.
    if (Records none; !at_["lsn"].is_null()) run_.Land(none, {}, at_, Json::Object());
    RememberSlot(run_.session.workspace.catalog, run_.feed);
    const postgres::NewSlot slot(link_, slot_, pairing_.table);
    std::vector<std::string> names;
    datasets::LoadRequest request = run_.Request(dataset, datasets::Mode::kUpsert);
    if (!AwaitsColumns(dataset)) request.mode = datasets::Mode::kReplace;
    request.allow_missing = true;
    request.key.clear();
    for (const Followed& column : pairing_.followed) {
      names.push_back(postgres::QuoteName(column.source_name));
      if (column.is_key) request.key.push_back(column.name);
    }
    const std::string sql = fmt::format("SELECT {} FROM {}", Join(names), pairing_.table.from);
    const auto database = OpenPostgres(run_.endpoint, slot.snapshot);
    const auto load = [&](const std::string& select, const Json& at) {
      run_.Load(run_.Open(), request, {AnswerAsInput(database, select, run_.spec.table)}, at);
      pairing_.followed = PairWith(run_.Open()).followed;
    };
    at_ = At(slot.start);
    try {
      load(sql, at_);
    } catch (const Error& error) {
      if (error.code != "bad_rows") throw;
      if (AwaitsColumns(dataset)) load(sql + " WHERE false", Json::Object());
      LandRowByRow(*database, sql, slot.start);
    }
  }

  // The slow way, which can set rows aside.
  void LandRowByRow(connectors::Database& database, const std::string& sql, Lsn start) {
    ChangeBatch batch(pairing_.followed);
    batch.Add({Change::kTruncate});
    database.Ask("DECLARE rows NO SCROLL CURSOR FOR " + sql);
    for (std::vector<connectors::TextRow> rows;
         !(rows = database.Ask("FETCH 1000 rows")).empty();) {
      for (connectors::TextRow& row : rows) {
        Change insert{Change::kInsert, start};
        for (size_t i = 0; i < row.size(); ++i)
          insert.after[pairing_.followed[i].source_name].text = std::move(row[i]);
        batch.Add(insert);
      }
    }
    LandBatch(batch, run_.Reached(run_.Open()), At(start));
  }

  void LandBatch(ChangeBatch& batch, const Json& from, const Json& to) {
    Landing landing = batch.Complete(run_.session, run_.Open());
    landing.name = run_.spec.table;
    landing.load.reading = run_.spec.reading;
    run_.Land(batch.records(), landing, from, to);
  }

  bool ColumnsHaveChanged() {
    must_inspect_ = false;
    const Pairing now = PairWith(run_.Open());
    if (!now.unknown.empty()) ProposeColumns(now);
    if (now.fingerprint != pairing_.fingerprint) return true;
    if (!HasPublication(link_, slot_)) throw SlotLost();
    return false;
  }

  // Each is proposed once, so a rejection stands.
  void ProposeColumns(const Pairing& pairing) {
    const std::string& name = run_.entry.name.ToString();
    std::vector<std::string> fresh;
    const std::vector<datasets::Proposal> earlier = ListProposals(run_.session, name);
    if (!earlier.empty() && earlier.front().state == catalog::ProposalState::kWaiting) return;
    for (const postgres::Field& field : pairing.unknown) {
      const auto names_it = [&](const datasets::Proposal& each) {
        return FindColumn(each.structure.columns, field.name).has_value();
      };
      if (std::ranges::none_of(earlier, names_it)) fresh.push_back(postgres::QuoteName(field.name));
    }
    if (fresh.empty()) return;
    const Columns added =
        OpenPostgres(run_.endpoint)
            ->Describe(fmt::format("SELECT {} FROM {}", Join(fresh), pairing.table.from));
    const auto add = [&](datasets::Structure structure) {
      UniqueNames names;
      for (const Column& column : structure.columns) names.Claim(column.name);
      for (const Column& column : added) {
        const std::string plain = ColumnNameFor(column.name);
        structure.columns.push_back({.name = names.Claim(plain.empty() ? "column_" : plain),
                                     .type = column.type,
                                     .guessed = true});
        if (structure.columns.back().name != column.name)
          structure.columns.back().header = column.name;
      }
      return structure;
    };
    Propose(run_.session, name, add, datasets::Approval::kWait);
    run_.synced.notes.push_back(fmt::format("{} has new columns, which wait as a proposal: {}.",
                                            run_.spec.table, ListSome(NamesOf(added))));
  }

  void Take(const Change& change) {
    if (change.kind == Change::kBegin || change.kind == Change::kCommit)
      in_transaction_ = change.kind == Change::kBegin;
    if (change.kind >= Change::kInsert && change.kind <= Change::kTruncate) batch_->Add(change);
    const bool tells_place = change.kind == Change::kCommit || change.kind == Change::kProgress;
    if (tells_place && !in_transaction_) received_ = std::max(received_, change.lsn);
  }

  Run& run_;
  const connectors::Relation relation_;
  postgres::Link link_;
  const std::string slot_;
  Pairing pairing_;
  Json at_;
  std::optional<postgres::ChangeStream> changes_;
  std::optional<ChangeBatch> batch_;
  Lsn received_;  // The end of the last whole transaction, or of what was passed over.
  Lsn confirmed_;
  Lsn flushed_;
  Lsn written_;
  Instant marked_at_;
  bool in_transaction_ = false;
  bool must_inspect_ = false;
};

}  // namespace

std::unique_ptr<Stream> OpenCapture(Run& run) { return std::make_unique<CaptureStream>(run); }

}  // namespace varve::sync
