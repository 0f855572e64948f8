#include "jobs/exports.h"

#include <fmt/format.h>

#include "access/policies.h"
#include "access/rights.h"
#include "base/file.h"
#include "base/label.h"
#include "base/text.h"
#include "catalog/facts.h"
#include "storage/folder_storage.h"
#include "storage/transfer.h"

namespace varve::jobs {
namespace {

constexpr int64_t kUnwritten = -1;

std::string FolderKey(const Export& file) { return "exports/" + file.id; }

// Nothing if it belongs in a bucket. The catalog has the server's setting, so that a purge from the
// command line finds them too.
std::optional<std::filesystem::path> FolderOf(storage::Storage& storage, catalog::Catalog& catalog,
                                              const Export& file) {
  const std::string chosen = FindFact(catalog, catalog::Fact::kExportsFolder).value_or("");
  const std::string usual = FolderKey(file) + (storage.IsFolder() ? "" : "/" + file.name);
  if (!chosen.empty() && !storage.Exists(usual)) return std::filesystem::path(chosen) / file.id;
  if (storage.IsFolder()) return storage.Locate(usual);
  return std::nullopt;
}

}  // namespace

void CheckExportName(const std::string& name) {
  CheckLabel("A file's name", name);
  if (name.find_first_of("/\\") == std::string::npos && !name.starts_with('.')) return;
  throw Refusal(
      "bad_path",
      fmt::format("\"{}\" is not a plain file name, and a server takes no paths.", Shorten(name)),
      "Give a name such as orders.csv. The file becomes an export to download.");
}

std::string Exports::Begin(const access::Principal& asker, Export& file,
                           std::span<const std::string> datasets) {
  CheckExportName(file.name);
  file.bytes = kUnwritten;
  file.user_id = asker.identity.user_id;
  for (const std::string& name : datasets) {
    if (const auto entry = catalog::FindByName(catalog_, name)) {
      file.policies[entry->id] = access::PolicyFingerprint(asker, *entry);
    }
  }

  Remove(file);  // What an interrupted job left.
  catalog::Insert(catalog_, file);
  if (const auto folder = FolderOf(storage_, catalog_, file)) {
    MakeFolders(*folder);
    return *folder / file.name;
  }
  draft_ = std::make_unique<ScratchFolder>();
  return draft_->path() / file.name;
}

bool Exports::End(Export& file) {
  const std::filesystem::path folder =
      draft_ ? draft_->path() : FolderOf(storage_, catalog_, file).value_or("");
  std::error_code absent;
  file.bytes = static_cast<int64_t>(std::filesystem::file_size(folder / file.name, absent));
  if (absent) {
    Remove(file);
    return false;
  }
  if (draft_) {
    storage_.PutFile(FolderKey(file) + "/" + file.name, folder / file.name);
  } else {
    SyncFolder(folder);
  }
  catalog::Update(catalog_, file);
  if (catalog::SelectOne<Export>(catalog_, "WHERE id = $1", {file.id})) return true;
  Remove(file);
  throw Refusal("conflict",
                fmt::format("Rows were erased or purged while {} was being made.", file.name),
                "Export it again.");
}

std::shared_ptr<arrow::io::RandomAccessFile> Exports::Open(const Export& file) const {
  const auto folder = FolderOf(storage_, catalog_, file);
  if (!folder) return storage::RequireOpen(storage_, FolderKey(file) + "/" + file.name);
  storage::FolderStorage local(*folder);
  return storage::RequireOpen(local, file.name);
}

catalog::NextCursor Exports::List(const std::string& user_id, const catalog::Paging& paging,
                                  Instant now, std::vector<Export>& page) {
  return catalog::SelectNewest(catalog_, "$1 IN ('', user_id) AND bytes >= 0 AND expires_at > $2",
                               {user_id, now.micros}, paging, page);
}

Export Exports::Require(const std::string& user_id, const std::string& id, Instant now) {
  auto file = catalog::SelectOne<Export>(
      catalog_, "WHERE id = $1 AND $2 IN ('', user_id) AND bytes >= 0 AND expires_at > $3",
      {id, user_id, now.micros});
  if (file) return std::move(*file);
  throw Refusal("not_found", fmt::format("You have no export with the id \"{}\".", Shorten(id)),
                "It may have expired. `varve exports` lists yours.");
}

void Exports::CheckStillAllowed(const access::Principal& asker, const Export& file) {
  for (const auto& [id, fingerprint] : file.policies) {
    const auto entry = catalog::FindById(catalog_, id);
    if (entry && access::HeldOn(asker, *entry).Has(access::Permission::kRead)) {
      const std::string now = access::PolicyFingerprint(asker, *entry);
      if (now.empty() || now == fingerprint) continue;
    }
    throw Refusal("forbidden",
                  fmt::format("What you may read has changed since {} was made.", file.name),
                  "Export it again.");
  }
}

void Exports::Remove(const Export& file) {
  if (const auto folder = FolderOf(storage_, catalog_, file)) {
    std::filesystem::remove_all(*folder);
  } else {
    storage_.RemoveFolder(FolderKey(file));
  }
  catalog_.Run("DELETE FROM exports WHERE id = $1", {file.id});
}

void Exports::RemoveThoseOfDataset(const std::string& dataset_id) {
  for (const Export& file :
       catalog::Select<Export>(catalog_, "WHERE policies LIKE $1", {"%" + dataset_id + "%"}))
    Remove(file);
}

void Exports::RemoveExpired(Instant now) {
  for (const Export& file :
       catalog::Select<Export>(catalog_, "WHERE expires_at <= $1", {now.micros})) {
    Remove(file);
  }
}

}  // namespace varve::jobs
