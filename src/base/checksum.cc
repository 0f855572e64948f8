#include "base/checksum.h"

#include <fmt/format.h>
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "base/file.h"
#include "base/limits.h"

namespace varve {
namespace {

std::string Spell(XXH128_hash_t hash) {
  return fmt::format("xxh3:{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string Checksum(std::string_view bytes) {
  return Spell(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string ChecksumOfFile(const std::filesystem::path& path) {
  File file = File::Open(path);
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  std::string buffer(256 * limits::kKiB, '\0');
  while (const size_t size = file.Read(buffer)) XXH3_128bits_update(&state, buffer.data(), size);
  return Spell(XXH3_128bits_digest(&state));
}

}  // namespace varve
