#include "datasets/erase/traces.h"

#include <fmt/format.h>

#include "base/binding.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "catalog/feeds.h"
#include "catalog/proposals.h"
#include "catalog/records.h"
#include "datasets/history/catch_up.h"
#include "jobs/exports.h"
#include "jobs/job.h"
#include "jobs/uploads.h"
#include "storage/folder_storage.h"

namespace varve::datasets {
namespace {

constexpr const char* kFailureInstead = "The reason quoted rows that have been erased.";
constexpr const char* kJobText = "request || answer || coalesce(error, '')";

// The records of `table` that pass `condition`, and whose `text` has a telltale in it. By id.
std::map<std::string, std::string> Mentioning(catalog::Catalog& catalog, const Telltales& telltales,
                                              std::string_view table, std::string_view text,
                                              std::string_view condition = "1 = 1",
                                              std::vector<catalog::Value> parameters = {}) {
  const std::string sql =
      fmt::format("SELECT id, {} FROM {} WHERE {} AND id > ${} ORDER BY id LIMIT 500", text, table,
                  condition, parameters.size() + 1);
  std::map<std::string, std::string> found;
  parameters.emplace_back(std::string());
  while (!telltales.empty()) {
    const std::vector<catalog::Row> rows = catalog.Run(sql, parameters);
    if (rows.empty()) break;
    for (const catalog::Row& row : rows) {
      if (telltales.AreIn(row.Text(1))) found[row.Text(0)] = row.Text(1);
    }
    parameters.back() = rows.back().Text(0);
  }
  return found;
}

// A rejects file has the id of its job. The job goes last, since it is how the rest is found.
void RemoveJob(Workspace& workspace, const std::string& id) {
  jobs::Uploads(workspace.storage, workspace.catalog).RemoveThoseOfJob(id);
  if (const auto file = catalog::SelectOne<jobs::Export>(workspace.catalog, "WHERE id = $1", {id}))
    jobs::Exports(workspace.storage, workspace.catalog).Remove(*file);
  workspace.catalog.Run("DELETE FROM jobs WHERE id = $1", {id});
}

bool NamesAnErasedValue(const formats::Input& input, const Telltales& telltales) {
  const auto has_one = [&](std::string_view text) {
    return std::ranges::any_of(telltales.In(text), &Telltale::is_named);
  };
  File file = File::Open(input.path);
  std::string window = input.name + "\n";
  while (!has_one(window)) {
    const std::string more = file.ReadAll(limits::kMiB);
    if (more.empty()) return false;
    window = window.substr(window.size() - std::min(window.size(), 2 * kLongestTelltale)) + more;
  }
  return true;
}

void RemoveUnusedUploads(Workspace& workspace, const Telltales& telltales) {
  jobs::Uploads uploads(workspace.storage, workspace.catalog);
  for (const jobs::Upload& upload : catalog::Select<jobs::Upload>(
           workspace.catalog,
           fmt::format("WHERE job_id NOT IN (SELECT id FROM jobs WHERE {})", jobs::kUnfinished))) {
    const access::Principal keeper{.identity = {.user_id = upload.keeper_id}};
    try {
      if (NamesAnErasedValue(uploads.Gather(keeper, {&upload.id, 1}).front(), telltales))
        uploads.Remove(keeper, upload.id);
    } catch (const Error&) {
      // A job may have taken it meanwhile.
      const auto now =
          catalog::SelectOne<jobs::Upload>(workspace.catalog, "WHERE id = $1", {upload.id});
      if (now && now->job_id.empty()) throw;
    }
  }
}

// Only the lists with these names, at any depth, so that the document keeps its shape.
Json RedactedLists(const Json& json, std::span<const std::string_view> lists,
                   const Telltales& telltales) {
  Json redacted = json.kind() == Json::Kind::kArray ? Json::Array() : json;
  for (const Json& item : json.items()) redacted.Append(RedactedLists(item, lists, telltales));
  for (const auto& [name, member] : json.members()) {
    redacted.Set(name, std::ranges::contains(lists, name)
                           ? telltales.Redacted(member)
                           : RedactedLists(member, lists, telltales));
  }
  return redacted;
}

void RedactProposals(catalog::Catalog& catalog, const std::string& id, const Telltales& telltales) {
  static constexpr auto kQuoting = Spelled("examples", "warnings", "changes", "values");
  for (const catalog::StoredProposal& proposal : catalog::ProposalsFor(catalog, id)) {
    if (!telltales.AreIn(proposal.content)) continue;
    // One that waits must still ask for what it did.
    const auto lists = std::span<const std::string_view>(kQuoting).first(
        proposal.state == catalog::ProposalState::kWaiting ? 2 : kQuoting.size());
    catalog.Run(
        "UPDATE proposals SET content = $3 WHERE subject_id = $1 AND number = $2",
        {id, proposal.number,
         RedactedLists(Json::Parse(proposal.content, "A proposal"), lists, telltales).Dump()});
  }
}

}  // namespace

void RemoveMentions(Workspace& workspace, const Choice& choice) {
  catalog::Catalog& catalog = workspace.catalog;
  const catalog::Entry& entry = choice.dataset().entry;
  const Telltales& telltales = choice.telltales();
  if (telltales.empty()) return;
  for (const auto& [id, text] : Mentioning(catalog, telltales, "queries", "sql"))
    catalog.Run("DELETE FROM queries WHERE id = $1", {id});
  for (const auto& [id, text] :
       Mentioning(catalog, telltales, "jobs", kJobText, "finished_at IS NOT NULL")) {
    RemoveJob(workspace, id);
  }
  RemoveUnusedUploads(workspace, telltales);
  for (const auto& [id, text] : Mentioning(catalog, telltales, "definitions", "failure"))
    catalog.Run("UPDATE definitions SET failure = $2 WHERE id = $1", {id, kFailureInstead});
  for (const auto& [id, text] : Mentioning(catalog, telltales, "audit", "details", "subject = $1",
                                           {entry.name.ToString()})) {
    catalog.Run("UPDATE audit SET details = $2 WHERE id = $1",
                {id, telltales.Redacted(Json::Parse(text, "An audit entry")).Dump()});
  }
  RedactProposals(catalog, entry.id, telltales);
  for (const catalog::Dependent& dependent : catalog::DependentsOf(catalog, entry.id))
    RedactProposals(catalog, dependent.entry.id, telltales);
  ChangeFeed(catalog, entry.id, [&](catalog::Feed& feed) {
    if (!feed.error) return;
    feed.error->problems.clear();
    if (telltales.AreIn(ToJson(*feed.error).Dump()))
      feed.error = Refusal(feed.error->code, kFailureInstead, "Sync it again.");
  });
}

void RemoveByProducts(Workspace& workspace, const catalog::Entry& entry) {
  catalog::Catalog& catalog = workspace.catalog;
  for (const catalog::Row& job :
       catalog.Run("SELECT id FROM jobs WHERE dataset = $1 AND state IN ('failed', 'cancelled')",
                   {entry.name.ToString()})) {
    RemoveJob(workspace, job.Text(0));
  }
  jobs::Exports exports(workspace.storage, catalog);
  exports.RemoveThoseOfDataset(entry.id);
  for (const catalog::Entry& copy : CopiesOf(catalog, entry)) exports.RemoveThoseOfDataset(copy.id);
  catalog.Run("UPDATE taggings SET sketch = '' WHERE subject_id = $1", {entry.id});
}

std::vector<std::string> OverwriteDeleted(catalog::Catalog& catalog) {
  if (catalog.dialect() == catalog::Dialect::kPostgres) {
    return {
        "PostgreSQL keeps deleted records until `VACUUM FULL`, and in its write-ahead log "
        "until that is recycled."};
  }
  catalog.Run("VACUUM");
  if (catalog.Run("PRAGMA wal_checkpoint(TRUNCATE)").front().Integer(0) == 0) return {};
  return {
      "Another program is reading catalog.db, so its write-ahead log could not be emptied. "
      "Stop that program, and erase again."};
}

std::vector<catalog::Entry> CopiesOf(catalog::Catalog& catalog, const catalog::Entry& entry) {
  std::vector<catalog::Entry> copies;
  std::set<std::string> met = {entry.id};
  for (std::vector<std::string> due = {entry.id}; !due.empty();) {
    const catalog::Mark mark{kInputMark, due.back()};
    due.pop_back();
    for (const auto& [id, commit] : catalog::NewestMarkedAnywhere(catalog, mark)) {
      const std::optional<catalog::Entry> copy = catalog::FindById(catalog, id);
      if (!copy || !met.insert(id).second) continue;
      copies.push_back(*copy);
      due.push_back(id);
    }
  }
  std::ranges::sort(copies, {}, [](const catalog::Entry& copy) { return copy.name.ToString(); });
  return copies;
}

std::vector<std::string> WhatStays(Workspace& workspace, const Choice& choice) {
  catalog::Catalog& catalog = workspace.catalog;
  const Dataset& dataset = choice.dataset();
  const Telltales& telltales = choice.telltales();
  std::vector<std::string> notes;
  const auto note_value = [&](std::string_view place, std::string_view cure) {
    notes.push_back(fmt::format("An erased value is in {}. {}", place, cure));
  };
  // The rows are gone by then, so only its condition can teach the next erasure the value.
  const auto note_curable = [&](std::string_view place, std::string_view first) {
    note_value(place,
               fmt::format("{}, then erase again with a condition that quotes the value.", first));
  };
  const auto name_of = [&](const std::string& id) {
    return catalog::FindById(catalog, id).value_or(dataset.entry).name.ToString();
  };
  if (telltales.AreIn(ToJson(dataset.structure().checks).Dump()))
    note_curable("a check of its structure", "Change the check");
  if (telltales.AreIn(dataset.standing().position.Dump()))
    note_curable("its feed's watermark", "Let a sync move that on");
  if (!Mentioning(catalog, telltales, "policies", "row_filter", "dataset_id = $1",
                  {dataset.entry.id})
           .empty()) {
    note_curable("the filter of one of its policies", "Change the policy");
  }
  for (const auto& [id, text] : Mentioning(catalog, telltales, "definitions", "definition"))
    note_curable("the definition of " + name_of(id), "Change or purge that");
  for (const auto& [id, text] :
       Mentioning(catalog, telltales, "jobs", kJobText, "finished_at IS NULL")) {
    note_curable("the unfinished job " + id, "Let it end");
  }
  for (const catalog::Row& key :
       catalog.Run("SELECT value FROM commit_marks WHERE dataset_id = $1 AND kind IN ($2, $3)",
                   {dataset.entry.id, kIdempotencyMark, kNameMark})) {
    if (!telltales.AreIn(key.Text(0))) continue;
    note_value("an idempotency key or a version's name", "Those never change.");
    break;
  }
  for (const catalog::Dependent& dependent : catalog::DependentsOf(catalog, dataset.entry.id)) {
    if (dependent.entry.IsDefined() || dependent.entry.StaysInPlace()) continue;
    notes.push_back(
        fmt::format("{} has a relationship to it, and keeps its own rows.", dependent.entry.name));
  }
  if (catalog::FindFeed(catalog, dataset.entry.id))
    notes.emplace_back("Its feed can bring the rows back. Erase them at the source too.");
  if (const int64_t uploads = catalog.Run("SELECT count(*) FROM uploads").front().Integer(0)) {
    notes.push_back(
        fmt::format("Staging still has {}, which may hold the rows. Each goes when it "
                    "is loaded, or after a day.",
                    Counted(uploads, "upload")));
  }
  for (const storage::Object& file : storage::FolderStorage(workspace.folder).List("")) {
    if (!file.name.starts_with("catalog.db.damaged-")) continue;
    notes.push_back(fmt::format("{} may hold erased values. Delete it.", file.name));
  }
  for (const std::string& column : choice.misread()) {
    notes.push_back(
        fmt::format("Old versions have values in {} that its latest type cannot hold. "
                    "The condition saw them as null.",
                    column));
  }
  return notes;
}

}  // namespace varve::datasets
