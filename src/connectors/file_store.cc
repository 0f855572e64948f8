#include "connectors/file_store.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "connectors/remote_file.h"
#include "net/address.h"

namespace varve::connectors {
namespace {

// Keeps every place in the path that the pattern so far can reach, so nothing is tried twice.
bool Matches(std::string_view path, std::string_view pattern) {
  std::string reached(path.size() + 1, 0);
  reached[0] = 1;
  while (!pattern.empty()) {
    const size_t stars = std::min(pattern.find_first_not_of('*'), pattern.size());
    const bool takes_folders = stars > 1 && pattern.substr(stars).starts_with('/');
    std::string next(reached.size(), 0);
    bool running = false;
    for (size_t at = 0; at <= path.size(); ++at) {
      const bool after_slash = at > 0 && path[at - 1] == '/';
      if (stars > 0) {
        running = reached[at] != 0 || (running && (stars > 1 || !after_slash));
        next[at] =
            static_cast<char>(running && (!takes_folders || after_slash || reached[at] != 0));
      } else if (reached[at] != 0 && at < path.size() && pattern[0] == '?' && path[at] != '/') {
        size_t end = at + 1;
        while (end < path.size() && (path[end] & 0xC0) == 0x80) ++end;
        next[end] = 1;
      } else if (reached[at] != 0 && at < path.size() && pattern[0] == path[at]) {
        next[at + 1] = 1;
      }
    }
    if (!next.contains('\1')) return false;
    reached = std::move(next);
    pattern.remove_prefix(std::max<size_t>(stars, 1) + (takes_folders ? 1 : 0));
  }
  return reached.back() != 0;
}

std::string_view NameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

std::unique_ptr<FileStore> OpenFileStore(const Endpoint& endpoint) {
  switch (endpoint.location.protocol) {
    case Protocol::kFolder:
      return OpenFolderStore(endpoint);
    case Protocol::kS3:
      return OpenS3Store(endpoint);
    case Protocol::kWebHdfs:
      return OpenHdfsStore(endpoint);
    default:
      throw Refusal("wrong_kind",
                    fmt::format("A connection of the kind {} holds no files.",
                                Spelling(endpoint.location.protocol)),
                    "Give a folder, or an s3:// or webhdfs:// address.");
  }
}

bool MatchesPattern(std::string_view path, std::string_view pattern) {
  if (!pattern.contains('/')) return Matches(NameOf(path), pattern);
  return Matches(path, pattern.substr(pattern.starts_with('/') ? 1 : 0));
}

bool IsLitter(std::string_view path) {
  static constexpr auto kEndings =
      Spelled(".tmp", ".part", ".partial", ".crdownload", ".crc", "._COPYING_", "_$folder$", "~");
  const std::string_view name = NameOf(path);
  if (name == "Thumbs.db" || name == "desktop.ini" || name.starts_with("~$")) return true;
  if (std::ranges::any_of(kEndings, [&](auto ending) { return name.ends_with(ending); }))
    return true;
  for (std::string_view rest = path;; rest.remove_prefix(rest.find('/') + 1)) {
    const std::string_view part = rest.substr(0, rest.find('/'));
    if (part.starts_with('.') || (part.starts_with('_') && !part.contains('='))) return true;
    if (part.size() == rest.size()) return false;
  }
}

std::string JoinPath(std::string_view folder, std::string_view name) {
  if (folder.empty() || name.empty()) return std::string(folder.empty() ? name : folder);
  std::string path(folder);
  if (!path.ends_with('/')) path += '/';
  return path += name;
}

std::string WebOrigin(const Location& location) {
  const std::string tls = location.Option("tls", "false");
  return net::Url{tls != "false" && tls != "0", location.server().host, location.server().port}
      .Origin();
}

std::string EncodedPath(std::string_view path) {
  std::vector<std::string> parts = Split(path, '/');
  for (std::string& part : parts) part = net::PercentEncoded(part);
  return Join(parts, "/");
}

RemoteFile::RemoteFile(const StoredFile& file)
    : input{.name = file.path, .spool = std::make_shared<ScratchFolder>(), .stamp = file.stamp} {
  input.path = input.spool->path() / "input";
}

net::ByteSink RemoteFile::Begin() {
  input.size = 0;
  return [this, copy = std::make_shared<File>(File::Create(input.path))](std::string_view bytes) {
    copy->Write(bytes);
    input.size += bytes.size();
  };
}

}  // namespace varve::connectors
