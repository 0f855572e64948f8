#include "jobs/uploads.h"

#include <fmt/format.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalog/records.h"
#include "jobs/job.h"
#include "storage/folder_storage.h"
#include "storage/transfer.h"

namespace varve::jobs {
namespace {

constexpr const char* kFolder = "staging";

std::string KeyOf(const std::string& id) { return fmt::format("{}/{}", kFolder, id); }

// A script or a stranger must not reach what the user behind them has sent.
const std::string& KeeperOf(const access::Principal& sender) {
  return sender.OnlyPushes() ? sender.identity.credential_id : sender.identity.user_id;
}

}  // namespace

void CheckUploadName(const std::string& name) {
  if (!name.empty() && name.size() <= limits::kObjectPathBytes) return;
  throw Refusal("bad_text",
                fmt::format("A file's name has from 1 to {} bytes.", limits::kObjectPathBytes),
                "Give it another name.");
}

// It delegates, so that the file is removed if `fill` throws.
PassingFile::PassingFile(const std::filesystem::path& folder, const std::string& id,
                         std::string name, const std::function<void(const Sink&)>& fill)
    : PassingFile({.name = std::move(name), .path = folder / KeyOf(id)}) {
  MakeFolders(input_.path.parent_path());
  File file = File::Create(input_.path);
  fill([&](std::string_view bytes) { file.Write(bytes); });
  input_.size = file.Size();
}

PassingFile::~PassingFile() {
  std::error_code left_for_housekeeping;
  std::filesystem::remove(input_.path, left_for_housekeeping);
}

void PassingFile::RemoveOlder(const std::filesystem::path& folder, Instant before) {
  storage::FolderStorage local(folder);
  for (const storage::Object& file : local.List(kFolder)) {
    if (file.modified < before) local.Remove(KeyOf(file.name));
  }
}

void Uploads::Add(const access::Principal& sender, Upload& upload,
                  const std::function<void(const Sink&)>& fill) {
  storage_.PutStream(KeyOf(upload.id), [&](const Sink& sink) {
    fill([&](std::string_view bytes) {
      sink(bytes);
      upload.bytes += std::ssize(bytes);
    });
  });
  upload.keeper_id = KeeperOf(sender);
  catalog::Insert(catalog_, upload);
}

std::vector<formats::Input> Uploads::Gather(const access::Principal& sender,
                                            std::span<const std::string> ids) {
  if (ids.empty() || ids.size() > limits::kFilesPerLoad) {
    throw UsageError(
        fmt::format("A load takes from 1 to {}.", Counted(limits::kFilesPerLoad, "file")),
        "Give the ids of your uploads.");
  }
  std::vector<formats::Input> inputs;
  inputs.reserve(ids.size());
  const auto spool = storage_.IsFolder() ? nullptr : std::make_shared<const ScratchFolder>();
  for (const std::string& id : ids) {
    const Upload upload = Require(sender, id);
    formats::Input& input = inputs.emplace_back(upload.name, storage_.Locate(KeyOf(upload.id)),
                                                static_cast<uint64_t>(upload.bytes), spool);
    if (!spool) continue;
    input.path = spool->path() / upload.id;
    File copy = File::Create(input.path);
    storage::ReadThrough(*storage::RequireOpen(storage_, KeyOf(upload.id)),
                         [&](std::string_view bytes) { copy.Write(bytes); });
  }
  return inputs;
}

void Uploads::GiveToJob(const access::Principal& sender, const std::string& id,
                        const std::string& job_id) {
  Upload upload = Require(sender, id);
  if (upload.job_id != job_id) CheckFree(upload);
  upload.job_id = job_id;
  catalog::Update(catalog_, upload);
}

void Uploads::Remove(const access::Principal& sender, const std::string& id) {
  const Upload upload = Require(sender, id);
  CheckFree(upload);
  Remove(upload);
}

void Uploads::RemoveThoseOfJob(const std::string& job_id) {
  for (const Upload& upload : catalog::Select<Upload>(catalog_, "WHERE job_id = $1", {job_id})) {
    Remove(upload);
  }
}

void Uploads::RemoveExpired(Instant now, Instant strays_before) {
  const std::string expired = fmt::format(
      "WHERE created_at < $1 AND job_id NOT IN (SELECT id FROM jobs WHERE {})", kUnfinished);
  for (const Upload& upload :
       catalog::Select<Upload>(catalog_, expired, {now.micros - kUploadLifeMicros})) {
    Remove(upload);
  }
  for (const storage::Object& file : storage_.List(kFolder)) {
    if (file.modified >= strays_before) continue;
    if (!catalog::SelectOne<Upload>(catalog_, "WHERE id = $1", {file.name}))
      storage_.Remove(KeyOf(file.name));
  }
}

Upload Uploads::Require(const access::Principal& sender, const std::string& id) {
  auto upload = catalog::SelectOne<Upload>(catalog_, "WHERE id = $1 AND keeper_id = $2",
                                           {id, KeeperOf(sender)});
  if (upload) return std::move(*upload);
  throw Refusal("not_found", fmt::format("You have no upload with the id \"{}\".", Shorten(id)),
                "A server takes no paths. Send the file to /api/v1/uploads, and give the id that "
                "comes back. An upload lasts a day, or until it is loaded.");
}

void Uploads::CheckFree(const Upload& upload) {
  const std::optional<Job> job = FindJob(catalog_, upload.job_id);
  if (!job || job->state == State::kFailed || job->state == State::kCancelled) return;
  throw Refusal("conflict",
                fmt::format("The job {} already has {}.", job->id, Shorten(upload.name)),
                "Wait for that job, or cancel it. To load a file twice, send it twice.");
}

void Uploads::Remove(const Upload& upload) {
  catalog_.Run("DELETE FROM uploads WHERE id = $1", {upload.id});
  storage_.Remove(KeyOf(upload.id));
}

}  // namespace varve::jobs
