#include "cli/logins.h"

#include <sys/stat.h>

#include "base/binding.h"
#include "base/error.h"
#include "base/file.h"
#include "base/limits.h"
#include "cli/places.h"
#include "net/address.h"

namespace varve::cli {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> FileFor(const std::string& url) {
  const fs::path below = fs::path("varve") / (net::PercentEncoded(url) + ".json");
  if (const auto config = Variable("XDG_CONFIG_HOME")) return *config / below;
  if (const auto home = Variable("HOME")) return *home / (".config" / below);
  return std::nullopt;
}

}  // namespace

std::optional<SavedLogin> FindLogin(const std::string& url) {
  const std::optional<fs::path> path = FileFor(url);
  std::optional<File> file = path ? File::OpenIfPresent(*path) : std::nullopt;
  if (!file) return std::nullopt;
  return FromJson<SavedLogin>(Json::Parse(file->ReadAll(limits::kMiB), path->string()),
                              path->string(), UnknownFields::kIgnore);
}

void SaveLogin(const std::string& url, const SavedLogin& login) {
  const std::optional<fs::path> path = FileFor(url);
  if (!path) throw UsageError("There is nowhere to keep the key.", "Set HOME or XDG_CONFIG_HOME.");
  const mode_t before = umask(S_IRWXG | S_IRWXO);
  MakeFolders(path->parent_path());
  DraftFile draft(*path);
  umask(before);
  draft.Write(ToJson(login).Dump() + "\n");
  draft.Publish();
}

void ForgetLogin(const std::string& url) {
  if (const std::optional<fs::path> path = FileFor(url)) fs::remove(*path);
}

}  // namespace varve::cli
