#include "datasets/shared_table.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/checksum.h"
#include "base/text.h"
#include "datasets/history/versions.h"
#include "datasets/objects/objects.h"
#include "datasets/upkeep/optimize.h"
#include "delta/action_json.h"
#include "delta/data_file.h"
#include "delta/deletion_vector.h"
#include "delta/log.h"

namespace varve::datasets {
namespace {

// In "responseformat=delta,parquet;readerfeatures=deletionvectors".
bool Offers(std::string_view capabilities, std::string_view key, std::string_view value) {
  return std::ranges::any_of(Split(Lower(capabilities), ';'), [&](const std::string& capability) {
    const std::vector<std::string> sides = Split(capability, '=');
    return sides.size() == 2 && Trim(sides[0]) == key &&
           std::ranges::contains(Split(sides[1], ','), value,
                                 [](const std::string& each) { return Trim(each); });
  });
}

bool HasVector(const RowFile& file) { return file.file.deletion_vector.has_value(); }

Json Line(std::string_view kind, Json body) {
  return Json::Object({{std::string(kind), std::move(body)}});
}

// The action of that kind in a checkpoint of `snapshot`, which has at most one.
Json ActionOf(const delta::Snapshot& snapshot, std::string_view kind) {
  Json found;
  delta::ForEachCheckpointAction(snapshot, [&](const Json& action) {
    if (!action[kind].is_null()) found = action[kind];
  });
  return found;
}

}  // namespace

bool IsSharedWith(const access::Principal& asker, const catalog::Entry& entry) {
  return entry.kind == catalog::Kind::kDataset && entry.state == catalog::State::kLive &&
         !entry.HoldsFiles() && access::ReadsWhole(asker, entry);
}

void RequireShared(const access::Principal& asker, const catalog::Entry& entry) {
  RequireKind(entry, catalog::Kind::kDataset);
  access::RequireWhole(asker, entry, "read its files");
  if (IsSharedWith(asker, entry)) return;
  throw Refusal("wrong_kind", fmt::format("{} holds files, and only rows are shared.", entry.name),
                "Download them with `varve objects get`.");
}

SharedTable::SharedTable(Dataset dataset, std::string_view capabilities)
    : dataset_(std::move(dataset)) {
  RequireStructure(dataset_);
  is_in_delta_format_ = Offers(capabilities, "responseformat", "delta") &&
                        (!Offers(capabilities, "responseformat", "parquet") ||
                         dataset_.snapshot.protocol.reader_version > 1);
  takes_vectors_ = is_in_delta_format_ && Offers(capabilities, "readerfeatures", "deletionvectors");
}

void SharedTable::CheckFiles(Workspace& workspace) const {
  const RowFiles files = dataset_.Files();
  const bool hides_rows = std::ranges::any_of(files, HasVector);
  const std::string where =
      fmt::format("Version {} of {}", dataset_.standing().version, dataset_.name());
  const std::string cure = fmt::format(
      "after `varve optimize {}`, its latest version can be read by any client.", dataset_.name());
  if (hides_rows && !takes_vectors_) {
    throw Refusal("not_shareable",
                  where + " has deletion vectors, and this client would show the deleted rows.",
                  "Ask for responseformat=delta with readerfeatures=deletionvectors. Or, " + cure);
  }
  // While every version is kept, the reader can have all that the files hold by asking for the
  // past.
  const auto holds_dropped = std::bind_front(HoldsDroppedColumn, std::cref(dataset_.layout));
  if (!ExpiredVersions(workspace, dataset_.entry).empty() &&
      (hides_rows || std::ranges::any_of(files, holds_dropped))) {
    throw Refusal("not_shareable",
                  where + " lies in files that still hold rows or columns of expired versions.",
                  "Ask its owner: " + cure);
  }
}

void SharedTable::Describe(const LineSink& sink) const {
  delta::Snapshot bare{.protocol = dataset_.snapshot.protocol,
                       .metadata = dataset_.snapshot.metadata};
  // The layout names datasets that the reader may not see.
  bare.metadata.configuration.clear();
  if (delta::DeletionVectorsEnabled(dataset_.snapshot.metadata) && is_in_delta_format_)
    delta::EnableDeletionVectors(true, bare.metadata);
  Json metadata = ActionOf(bare, "metaData");
  if (is_in_delta_format_) metadata = Line("deltaMetadata", std::move(metadata));
  int64_t bytes = 0;
  for (const delta::DataFile& file : dataset_.snapshot.files) bytes += file.size;
  metadata.Set("version", dataset_.standing().version.value);
  metadata.Set("size", bytes);
  metadata.Set("numFiles", dataset_.snapshot.files.size());
  sink(Line("protocol", is_in_delta_format_ ? Line("deltaProtocol", ActionOf(bare, "protocol"))
                                            : Line("minReaderVersion", 1)));
  sink(Line("metaData", std::move(metadata)));
}

void SharedTable::ListFiles(std::optional<int64_t> row_limit, Instant expires_at,
                            const std::function<std::string(const std::string&)>& sign,
                            const LineSink& sink) const {
  int64_t rows = 0;
  for (auto& [table, file, live_rows] : dataset_.Files()) {
    if (row_limit && rows >= *row_limit) return;
    rows += live_rows;
    const std::string key = delta::StorageKey(table, file);
    Json line = Json::Object({{"id", Checksum(key)},
                              {"version", dataset_.standing().version.value},
                              {"timestamp", dataset_.record.committed_at.micros / 1000},
                              {"expirationTimestamp", expires_at.micros / 1000}});
    if (is_in_delta_format_) {
      // Inline, since a file of vectors would need an address of its own.
      if (file.deletion_vector)
        file = delta::WithDeletedRows(table, file, delta::ReadDeletedRows(table, file));
      file.path = sign(key);
      line.Set("deltaSingleAction", Line("add", ActionOf({.files = {file}}, "add")));
    } else {
      line.Set("url", sign(key));
      line.Set("partitionValues", Json::Object());
      line.Set("size", file.size);
      if (!file.stats.empty()) line.Set("stats", file.stats);
    }
    sink(Line("file", std::move(line)));
  }
}

}  // namespace varve::datasets
