// From the paths that a person gives to files that can be read more than once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/file.h"

namespace varve::formats {

struct Input {
  std::string name;  // As messages and history show it.
  std::filesystem::path path;
  uint64_t size = 0;
  std::shared_ptr<const ScratchFolder> spool;  // Holds the file, if it is a copy of a stream.
};

// A folder gives the data files below it and a glob its matches, sorted by name. Standard input
// ("-") and pipes are copied to a scratch file. Refuses with `file_not_found` a path that gives
// no file.
std::vector<Input> GatherInputs(std::span<const std::string> paths);

}  // namespace varve::formats
