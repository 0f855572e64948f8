#include "datasets/erase/choice.h"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/format.h>

#include <mutex>

#include "base/cells.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "datasets/history/log_walk.h"
#include "datasets/history/versions.h"
#include "datasets/rows/reshape.h"
#include "datasets/write/drafts.h"
#include "delta/data_file.h"
#include "delta/schema.h"

namespace varve::datasets {
namespace {

// Bounds the scratch space that their converted copies take.
constexpr size_t kFilesAtOnce = 64;

void RequirePlain(const Dataset& state) {
  state.Files();
  const auto theirs = delta::LogicalSchema(state.snapshot.metadata);
  const auto ours = delta::LogicalSchema({.schema = delta::SchemaString(state.layout.Stored())});
  const auto is_alike = [](const auto& a, const auto& b) {
    return a->name() == b->name() && a->type()->Equals(b->type());
  };
  if (std::ranges::equal(theirs->fields(), ours->fields(), is_alike)) return;
  throw Refusal("unsupported_feature",
                fmt::format("At commit {}, another engine gave {} a column of a type that varve "
                            "does not write. Nothing was erased.",
                            state.snapshot.version, state.name()),
                "Copy it into a plain table with `varve adopt`, erase from the copy, and purge the "
                "original.");
}

bool HoldsText(const Type& type) {
  if (type.kind() == Type::kList) return HoldsText(type.element());
  return type == Type::kText || type == Type::kJson;
}

// As `_extra` holds a record: nested fields by their dotted paths.
void Flatten(const Json& record, const std::string& prefix, std::vector<Json::Member>& fields) {
  for (const auto& [name, value] : record.members()) {
    if (value.kind() == Json::Kind::kObject) {
      Flatten(value, prefix + name + ".", fields);
    } else if (!value.is_null()) {
      fields.emplace_back(prefix + name, value);
    }
  }
}

void SortOnce(std::vector<uint32_t>& rows) {
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
}

void CheckCount(int64_t rows) {
  if (rows <= kMostErasedRows) return;
  throw Refusal("too_many_rows",
                fmt::format("One erasure takes at most {}, counted in every file that holds them. "
                            "Nothing was erased.",
                            Counted(kMostErasedRows, "row")),
                "Erase them in parts. To end a whole dataset, trash and purge it.");
}

}  // namespace

void StoredFile::Scan(std::span<const Column> columns, const Visitor& visit) const {
  ScanFile({&whole, 1}, 0, columns, [&](const Batch& batch, Place first) {
    std::vector<uint32_t> taken;
    std::vector<uint32_t> others;
    auto next = std::ranges::lower_bound(chosen, first.row);
    for (uint32_t offset = 0; offset < batch->num_rows(); ++offset) {
      const bool is_chosen = next != chosen.end() && *next == first.row + offset;
      (is_chosen ? taken : others).push_back(offset);
      if (is_chosen) ++next;
    }
    visit(batch, taken, others);
  });
}

Choice::Choice(const Session& session, Dataset dataset, Condition condition)
    : session_(session),
      dataset_(std::move(dataset)),
      condition_(std::move(condition)),
      seed_(session.workspace.random()) {
  Survey();
  // SQL would take `4`, or a bare column, for true.
  engine::CheckFilter(condition_.sql, condition_.parameters, columns_, *session.runner);
  std::vector<StoredFile*> all;
  all.reserve(files_.size());
  for (auto& [key, file] : files_) all.push_back(&file);
  misread_ = Match(all);
  LearnKeys(all);
  SpreadKeys(all);
  telltales_.AddNamed(condition_.sql, condition_.parameters);
  StudyChosen(all);
  DropSharedTelltales(all);
}

void Choice::Survey() {
  Workspace& workspace = session_.workspace;
  std::vector<std::shared_ptr<const Layout>> layouts;
  std::map<std::string, size_t> written_under;  // By storage key.
  const auto note = [&](const Dataset& after, const delta::Commit& commit) {
    if (commit.metadata) {
      RequirePlain(after);
      layouts.push_back(std::make_shared<Layout>(after.layout));
    }
    for (const delta::DataFile& file : commit.added)
      written_under.try_emplace(delta::StorageKey(after.table, file), layouts.size() - 1);
  };
  const auto logged =
      LoggedFiles(workspace, dataset_, ExpiredVersions(workspace, dataset_.entry), note);

  std::set<std::string> names;
  std::vector<std::vector<std::string>> keys(layouts.size() + 1);
  for (size_t at = layouts.size(); at-- > 0;) {
    const Structure& structure = layouts[at]->structure;
    for (const Column& column : structure.columns) {
      if (names.insert(Lower(column.name)).second) columns_.push_back(column);
    }
    keys[at] = structure.key.empty() ? keys[at + 1]
                                     : NamesOf(Respelled(Pick(structure.columns, structure.key)));
  }
  columns_.push_back(ExtraColumn());
  for (const auto& [identity, each] : logged) {
    if (!each.first_needed) continue;
    const size_t at = written_under.at(delta::StorageKey(dataset_.table, each.file));
    Keep(each.file, layouts[at], keys[at]);
  }
}

// Null if it is known already.
StoredFile* Choice::Keep(delta::DataFile file, std::shared_ptr<const Layout> layout,
                         std::vector<std::string> key) {
  needed_.insert(file.Identity());
  file.deletion_vector.reset();
  const auto [entry, is_new] = files_.try_emplace(delta::StorageKey(dataset_.table, file));
  if (!is_new) return nullptr;
  entry->second = {{dataset_.table, file, delta::CountRows(dataset_.table, file)},
                   std::move(layout),
                   std::move(key)};
  return &entry->second;
}

bool Choice::Extend(const Dataset& newer) {
  const auto layout = std::make_shared<const Layout>(dataset_.layout);
  std::vector<StoredFile*> added;
  bool is_alike = true;
  WalkLog(session_.workspace, dataset_, newer.snapshot.version,
          [&](const Dataset& after, const delta::Commit& commit) {
            is_alike &= !commit.metadata && after.record.expires.empty();
            for (const delta::DataFile& file : commit.added) {
              if (StoredFile* kept = Keep(file, layout, layout->structure.key))
                added.push_back(kept);
            }
          });
  // A rebuild has left the position whole, as the latest.
  const Json position = dataset_.standing().position;
  if (position != newer.standing().position && telltales_.Redacted(position) != position)
    is_alike = false;
  dataset_ = newer;
  if (!is_alike) return false;
  Match(added);
  if (LearnKeys(added)) return false;
  SpreadKeys(added);
  return true;
}

const StoredFile* Choice::Find(const delta::DataFile& file) const {
  const auto found = files_.find(delta::StorageKey(dataset_.table, file));
  return found == files_.end() ? nullptr : &found->second;
}

int64_t Choice::CountDistinct() const {
  int64_t rows = std::ssize(contents_);
  for (const auto& [key, values] : keys_) rows += std::ssize(values);
  return rows;
}

// A name that was dropped may have come back in another case.
Columns Choice::Respelled(Columns columns) const {
  for (Column& column : columns) {
    if (Named(columns_, column.name) != nullptr) continue;
    for (const Column& latest : columns_) {
      if (EqualIgnoringCase(latest.name, column.name)) column.name = latest.name;
    }
  }
  return columns;
}

std::set<std::string> Choice::Match(Files files) const {
  const auto is_read_as_it_is = [&](const Layout& layout) {
    const Columns stored = layout.Stored();
    const auto is_current = [&](const Column& column) {
      const Column* latest = Named(columns_, column.name);
      return latest != nullptr && latest->type == column.type;
    };
    return std::ranges::all_of(stored, is_current) &&
           (!layout.has_extra || stored.size() == columns_.size());
  };
  std::set<std::string> misread;
  std::mutex mutex;
  int64_t chosen = 0;
  for (size_t first = 0; first < files.size(); first += kFilesAtOnce) {
    const Files some = files.subspan(first, std::min(kFilesAtOnce, files.size() - first));
    Drafts scratch(session_.workspace);
    RowFiles readable(some.size());
    ForEachInParallel(some.size(), [&](size_t i) {
      const StoredFile& file = *some[i];
      readable[i] = file.whole;
      if (is_read_as_it_is(*file.layout)) return;
      const Columns from = Respelled(file.layout->Stored());
      std::vector<Batch> converted;
      ScanFile({&file.whole, 1}, 0, from, [&](const Batch& batch, Place) {
        const formats::Block block = Reshape(batch, from, columns_, dataset_.standing().reading);
        std::vector<Array> arrays = block.batch->columns();
        // A field that has since become a column is found in both places.
        if (file.layout->has_extra) arrays.back() = batch->columns().back();
        converted.push_back(MakeBatch(columns_, std::move(arrays), batch->num_rows()));
        const std::lock_guard lock(mutex);
        for (const formats::Fault& fault : block.faults)
          misread.insert(columns_[fault.column.value()].name);
      });
      if (!converted.empty()) readable[i] = scratch.Write(columns_, {}, converted);
    });
    RunCondition(some, readable);
    for (const StoredFile* file : some) CheckCount(chosen += std::ssize(file->chosen));
  }
  return misread;
}

// Nothing is deleted: an edit only tells the places of the rows.
void Choice::RunCondition(Files files, const RowFiles& readable) const {
  const engine::Edit edit(fmt::format("DELETE FROM dataset WHERE ({}\n)", condition_.sql));
  session_.runner->Run(edit, {{"dataset", BindingOf(readable, columns_)}}, condition_.parameters,
                       {session_.watch.abandoned, true},
                       [&](engine::EditAction, engine::Answer& places) {
                         while (const Batch batch = places.Next()) {
                           const arrow::Int64Array file(batch->column_data(0));
                           const arrow::Int64Array row(batch->column_data(1));
                           for (int64_t i = 0; i < batch->num_rows(); ++i)
                             files[file.Value(i)]->chosen.push_back(row.Value(i));
                         }
                       });
  for (StoredFile* file : files) SortOnce(file->chosen);
}

void Choice::ForEachKey(const StoredFile& file,
                        const std::function<void(uint32_t, Fingerprint)>& visit) const {
  const Columns key = Pick(columns_, file.key);
  Columns from = Respelled(file.layout->structure.columns);
  std::erase_if(from, [&](const Column& column) { return Named(key, column.name) == nullptr; });
  if (from.size() < key.size()) from.push_back(ExtraColumn());
  ScanFile({&file.whole, 1}, 0, from, [&](const Batch& batch, Place first) {
    const Batch values = Reshape(batch, from, key, dataset_.standing().reading).batch;
    RowEncoder encoder(values, key, AllPositions(key.size()), RowEncoder::kKey);
    for (uint32_t row = 0; row < values->num_rows(); ++row) {
      if (!encoder.HasNull(row)) visit(first.row + row, encoder.FingerprintOf(row, seed_));
    }
  });
}

bool Choice::LearnKeys(Files files) {
  bool any_is_new = false;
  std::mutex mutex;
  ForEachInParallel(files.size(), [&](size_t i) {
    const StoredFile& file = *files[i];
    if (file.key.empty() || file.chosen.empty()) return;
    ForEachKey(file, [&](uint32_t row, Fingerprint key) {
      if (!std::ranges::binary_search(file.chosen, row)) return;
      const std::lock_guard lock(mutex);
      any_is_new |= keys_[file.key].insert(key).second;
    });
  });
  return any_is_new;
}

void Choice::SpreadKeys(Files files) const {
  std::atomic<int64_t> chosen = 0;
  ForEachInParallel(files.size(), [&](size_t i) {
    StoredFile& file = *files[i];
    const auto taken = keys_.find(file.key);
    if (taken == keys_.end()) return;
    ForEachKey(file, [&](uint32_t row, Fingerprint key) {
      if (taken->second.contains(key)) file.chosen.push_back(row);
    });
    SortOnce(file.chosen);
    CheckCount(chosen += std::ssize(file.chosen));
  });
}

void Choice::StudyChosen(Files files) {
  std::mutex mutex;
  ForEachInParallel(files.size(), [&](size_t i) {
    const StoredFile& file = *files[i];
    if (file.chosen.empty()) return;
    const Columns columns = file.layout->Stored();
    file.Scan(columns, [&](const Batch& batch, std::span<const uint32_t> chosen, auto) {
      RowEncoder encoder(batch, columns, AllPositions(columns.size()), RowEncoder::kContent);
      const std::lock_guard lock(mutex);
      for (const uint32_t row : chosen) {
        if (file.key.empty()) contents_.insert(encoder.FingerprintOf(row, seed_));
        for (int at = 0; at < batch->num_columns(); ++at) {
          if (HoldsText(columns[at].type))
            telltales_.AddHeld(CellJson(*batch->column(at), row, columns[at].type));
        }
      }
    });
  });
}

void Choice::DropSharedTelltales(Files files) {
  if (telltales_.empty()) return;
  std::set<std::string> shared;
  std::mutex mutex;
  ForEachInParallel(files.size(), [&](size_t i) {
    Columns columns = files[i]->layout->Stored();
    std::erase_if(columns, [](const Column& column) { return !HoldsText(column.type); });
    if (columns.empty()) return;
    std::set<const Telltale*> met;
    files[i]->Scan(columns, [&](const Batch& batch, auto, std::span<const uint32_t> others) {
      for (int at = 0; at < batch->num_columns(); ++at) {
        const Array values = batch->column(at);
        for (const uint32_t row : others) {
          const std::string text = CellText(*values, row, columns[at].type);
          if (columns[at].type != Type::kText) {
            std::ranges::copy(telltales_.In(text), std::inserter(met, met.end()));
          } else if (const Telltale* telltale = telltales_.Find(text)) {
            met.insert(telltale);
          }
        }
      }
    });
    const std::lock_guard lock(mutex);
    for (const Telltale* telltale : met) shared.insert(telltale->text);
  });
  telltales_.Drop(shared);
}

std::vector<uint32_t> Choice::Among(std::span<const Json> records) const {
  if (records.empty()) return {};
  std::vector<std::string> objects;
  objects.reserve(records.size());
  for (const Json& record : records) {
    std::vector<Json::Member> fields;
    Flatten(record, "", fields);
    objects.push_back(Json::Object(std::move(fields)).Dump());
  }
  const auto layout = std::make_shared<const Layout>(Layout{.has_extra = true});
  const Columns columns = layout->Stored();
  const Batch batch = MakeBatch(columns, {TextArray(objects)}, std::ssize(objects));
  Drafts scratch(session_.workspace);
  StoredFile file{scratch.Write(columns, {}, {&batch, 1}), layout, dataset_.structure().key};
  const std::array files = {&file};
  Match(files);
  SpreadKeys(files);
  return std::move(file.chosen);
}

}  // namespace varve::datasets
