// Checksums, for finding damaged or repeated files. They are no defence against forgery.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace varve {

// "xxh3:" and the 128-bit XXH3 hash in hexadecimal.
std::string Checksum(std::string_view bytes);
std::string ChecksumOfFile(const std::filesystem::path& path);

}  // namespace varve
