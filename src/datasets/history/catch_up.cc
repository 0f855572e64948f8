#include "datasets/history/catch_up.h"

#include "base/calendar.h"
#include "base/error.h"
#include "base/text.h"
#include "catalog/proposals.h"
#include "datasets/dataset.h"
#include "datasets/erase/generations.h"
#include "datasets/history/changes.h"
#include "datasets/upkeep/trash.h"
#include "delta/log.h"

namespace varve::datasets {
namespace {

std::vector<catalog::Mark> MarksOf(const CommitRecord& record) {
  std::vector<catalog::Mark> marks;
  for (const Changeset& changeset : record.changesets) {
    if (!changeset.idempotency_key.empty()) {
      marks.push_back({kIdempotencyMark, changeset.idempotency_key});
    }
    if (!changeset.files.empty() && !changeset.files.front().stamp.empty())
      marks.push_back({kStampMark, ""});
    for (const InputVersion& input : changeset.inputs) marks.push_back({kInputMark, input.id});
    for (const SourceFile& file : changeset.files) {
      if (!file.checksum.empty()) marks.push_back({kFileMark, file.checksum});
    }
  }
  if (record.action == Action::kErase) marks.push_back({kErasureMark, ""});
  if (record.names) marks.push_back({kNameMark, record.names->name});
  for (const Version version : record.expires) {
    marks.push_back({kExpiryMark, std::to_string(version.value)});
  }
  return marks;
}

void Retire(catalog::Catalog& catalog, const CommitRecord& record) {
  const Instant purge_at{record.committed_at.micros + kDefaultTrashDays * kMicrosPerDay};
  for (const std::string& id : record.retires) {
    std::ignore = MoveEntry(catalog, {.id = id, .state = catalog::State::kLive},
                            catalog::State::kTrashed, purge_at);
  }
}

void Cache(catalog::Catalog& catalog, const LoggedRecord& logged, bool is_restructured) {
  const CommitRecord& record = logged.record;
  const catalog::CachedCommit commit{
      .log_version = logged.log_version,
      .version = record.makes_version ? std::optional(record.standing.version) : std::nullopt,
      .committed_at = record.committed_at,
      .record = RecordToJson(record).Dump(),
  };
  catalog.Transact([&] {
    catalog::CacheCommit(catalog, record.dataset_id, commit, MarksOf(record));
    if (is_restructured) catalog::MarkForSearch(catalog, record.dataset_id);
    Retire(catalog, record);
    if (record.proposal == 0) return;
    catalog::DecideProposal(catalog, {.subject_id = record.dataset_id,
                                      .number = record.proposal,
                                      .state = catalog::ProposalState::kApproved,
                                      .decided_by = record.author});
  });
}

CommitRecord ExternalRecord(Workspace& workspace, const catalog::Entry& entry,
                            const LoggedRecord& previous, const delta::Commit& commit) {
  const Dataset before = OpenAt(workspace, entry, previous.log_version, previous.record);
  const Dataset after = OpenAt(workspace, entry, previous.log_version.Next(), {});
  CommitRecord record{
      .dataset_id = entry.id,
      .dataset = entry.name.ToString(),
      .action = Action::kExternal,
      .author = ForeignAuthor(commit),
      .committed_at = std::max(ForeignTime(after.table, after.snapshot.version, commit),
                               Instant{previous.record.committed_at.micros + 1}),
      .standing = previous.record.standing};
  if (after.structure() != before.structure()) {
    record.standing.structure_version = record.standing.structure_version.Next();
  }
  if (ChangesRows(commit)) {
    AddForeignVersion(workspace, before, after.layout, FilesOf(after.table, after.snapshot),
                      record);
    record.standing.unchecked = true;
  }
  return record;
}

}  // namespace

LoggedRecord Decode(const catalog::CachedCommit& commit) {
  return {commit.log_version, RecordFromJson(Json::Parse(commit.record, "A commit's record"))};
}

LoggedRecord CatchUp(Workspace& workspace, const catalog::Entry& entry) {
  const delta::Table table = TableOf(workspace, entry);
  LoggedRecord newest;
  if (const auto cached = catalog::NewestCommit(workspace.catalog, entry.id)) {
    newest = Decode(*cached);
  }
  while (const auto commit = delta::ReadCommit(table, newest.log_version.Next())) {
    const StructureVersion before = newest.record.standing.structure_version;
    const Json& ours = commit->info["varve"];
    newest = {newest.log_version.Next(), ours["dataset_id"].text() == entry.id
                                             ? RecordFromJson(ours)
                                             : ExternalRecord(workspace, entry, newest, *commit)};
    Cache(workspace.catalog, newest, newest.record.standing.structure_version != before);
  }
  return newest;
}

std::optional<LoggedRecord> FindMarked(Workspace& workspace, const catalog::Entry& entry,
                                       const catalog::Mark& mark) {
  return catalog::NewestMarked(workspace.catalog, entry.id, mark).transform(Decode);
}

}  // namespace varve::datasets
