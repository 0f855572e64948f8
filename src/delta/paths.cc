#include "delta/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace varve::delta {
namespace {

Error OutsideTable(const Table& table, std::string_view path) {
  return Refusal("path_outside_table",
                 fmt::format("The Delta table at {} names a file outside its own folder: {}",
                             table.storage->Locate(table.folder), Shorten(path, 300)),
                 "varve reads only what is inside a table's folder. If this is a shallow clone, "
                 "make a deep one.");
}

bool IsUnreserved(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view("-._~/=").contains(c);
}

// Engines spell one place in several ways.
std::string UsualSpelling(std::string location) {
  if (location.starts_with("file:///")) return location.substr(7);
  if (location.starts_with("file:/")) return location.substr(5);
  if (location.starts_with("s3a://")) location.erase(2, 1);
  return location;
}

}  // namespace

std::string PercentEncode(std::string_view path) {
  std::string encoded;
  for (const char c : path) {
    if (IsUnreserved(c)) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return encoded;
}

std::string PercentDecode(std::string_view path) {
  std::string decoded;
  decoded.reserve(path.size());
  for (size_t at = 0; at < path.size(); ++at) {
    unsigned char byte = 0;
    const char* const here = path.data() + at;
    if (*here == '%' && at + 2 < path.size() &&
        std::from_chars(here + 1, here + 3, byte, 16).ptr == here + 3) {
      decoded += static_cast<char>(byte);
      at += 2;
    } else {
      decoded += *here;
    }
  }
  return decoded;
}

bool IsAbsolute(std::string_view logged) {
  const size_t slash = logged.find('/');
  return slash != std::string_view::npos && (slash == 0 || logged[slash - 1] == ':');
}

std::string KeyOf(const Table& table, std::string_view path) {
  if (path.empty() || path.starts_with('/') || path.contains('\0') ||
      std::ranges::contains(Split(path, '/'), "..")) {
    throw OutsideTable(table, path);
  }
  return table.folder.empty() ? std::string(path) : fmt::format("{}/{}", table.folder, path);
}

std::string KeyOfLogged(const Table& table, std::string_view logged, std::string_view base) {
  if (!IsAbsolute(logged)) return KeyOf(table, std::string(base) + PercentDecode(logged));
  const std::string location = UsualSpelling(PercentDecode(logged));
  std::string folder = table.storage->Locate(table.folder);
  if (!folder.ends_with('/')) folder += '/';
  if (!location.starts_with(folder)) throw OutsideTable(table, location);
  return KeyOf(table, std::string_view(location).substr(folder.size()));
}

// Decoded, because some engines respell a path's escapes when they remove the file.
std::string DataFile::Identity() const {
  std::string identity = PercentDecode(path);
  if (deletion_vector) {
    identity += '\0' + deletion_vector->storage_type + deletion_vector->path_or_inline;
    if (deletion_vector->offset) identity += fmt::format("@{}", *deletion_vector->offset);
  }
  return identity;
}

}  // namespace varve::delta
