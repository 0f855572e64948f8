// Files: the new ones of a folder or prefix, or the one at a web address.
#include <fmt/format.h>

#include "base/checksum.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/file_store.h"
#include "connectors/web.h"
#include "datasets/erase/telltales.h"
#include "datasets/history/catch_up.h"
#include "net/links.h"
#include "sync/run.h"

namespace varve::sync {
namespace {

using connectors::StoredFile;
using datasets::Mode;

// Each file's stamp when it was last taken, by path. The commits that took them say.
std::map<std::string, std::string> TakenFiles(const Run& run) {
  std::map<std::string, std::string> taken;
  for (const catalog::CachedCommit& commit :
       CommitsMarked(run.session.workspace.catalog, run.entry.id, datasets::kStampMark)) {
    const datasets::CommitRecord record = datasets::Decode(commit).record;
    if (Position::Of(record.standing).epoch != run.feed.epoch) break;
    for (const datasets::SourceFile& file : record.changesets.front().files)
      taken.try_emplace(file.name, file.stamp);
  }
  return taken;
}

std::vector<StoredFile> DueFiles(Run& run, connectors::FileStore& store, bool takes_changed) {
  const std::map<std::string, std::string> taken = TakenFiles(run);
  std::vector<StoredFile> due;
  std::vector<std::string> passed_over;
  store.List("", connectors::Depth::kAllBelow, [&](const StoredFile& file) {
    if (file.size == 0 || connectors::IsLitter(file.path)) return;
    if (!run.spec.pattern.empty() && !connectors::MatchesPattern(file.path, run.spec.pattern))
      return;
    auto earlier = taken.find(file.path);
    if (earlier == taken.end())
      earlier = taken.find(datasets::ErasedFileName(run.entry.id, file.path));
    if (earlier != taken.end() && earlier->second == file.stamp) return;
    earlier == taken.end() || takes_changed ? due.push_back(file)
                                            : passed_over.push_back(file.path);
  });
  if (!passed_over.empty()) {
    std::ranges::sort(passed_over);
    run.synced.notes.push_back(
        fmt::format("Changed since they were taken, and not taken again, because with no key their "
                    "rows would double: {}. `varve feeds reset` reads all files afresh.",
                    ListSome(passed_over)));
  }
  std::ranges::sort(due, {}, &StoredFile::path);
  return due;
}

formats::Input Download(const Run& run) {
  const std::string url = run.endpoint.location.WebAddress();
  const std::string path = net::WithoutQuery(url);
  formats::Input input{.name = path.ends_with('/') ? path : path.substr(path.rfind('/') + 1),
                       .spool = std::make_shared<ScratchFolder>()};
  input.path = input.spool->path() / "download";
  File file = File::Create(input.path);
  connectors::WebRequest request{
      .outgoing = {.url = url, .quiet_seconds = run.spec.timeout_seconds.value_or(0)}};
  if (run.is_awaited) request.attempts = 1;
  request.outgoing.open_stream = [&](const net::Response&) {
    file = File::Create(input.path);
    return [&](std::string_view bytes) { file.Write(bytes); };
  };
  RequireSuccess(run.endpoint, request);
  input.size = file.Size();
  return input;
}

}  // namespace

void SyncFiles(Run& run) {
  const auto store = OpenFileStore(run.endpoint);
  const datasets::Dataset first = run.Open();
  const Mode usual = run.AddingMode(first, run.spec.key);
  const std::vector<StoredFile> due =
      DueFiles(run, *store, run.spec.mode.value_or(usual) != Mode::kAppend);
  for (size_t start = 0; start < due.size(); start += limits::kFilesPerLoad) {
    std::vector<formats::Input> inputs(std::min(limits::kFilesPerLoad, due.size() - start));
    ForEachInParallel(inputs.size(), [&](size_t i) { inputs[i] = store->Fetch(due[start + i]); });
    const datasets::Dataset dataset = run.Open();
    // The count moves the position, so that files which change no row are still known as taken.
    const Json before = run.Reached(dataset)["files"];
    const Json at =
        Json::Object({{"files", (before.is_null() ? 0 : before.AsInt()) + std::ssize(inputs)}});
    run.Load(dataset, run.Request(dataset, usual), std::move(inputs), at,
             {.repeats = datasets::Repeats::kLaterFileWins});
  }
}

void SyncWebFile(Run& run) {
  const formats::Input input = Download(run);
  const datasets::Dataset dataset = run.Open();
  const Json at = Json::Object({{"checksum", ChecksumOfFile(input.path)}});
  if (run.Reached(dataset) != at)
    run.Load(dataset, run.Request(dataset, Mode::kReplace), {input}, at);
}

}  // namespace varve::sync
