// From the paths that a person gives to files that can be read more than once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/file.h"

namespace varve::formats {

class Source;
struct SourceContext;

struct Input {
  std::string name;  // As messages and history show it.
  std::filesystem::path path;
  uint64_t size = 0;
  std::shared_ptr<const ScratchFolder> spool;  // Holds the file, if it is a copy of a stream.
  std::string stamp;  // Differs once the file has changed where it came from. May be empty.

  // In place of a path, for rows that lie in no file.
  std::function<std::unique_ptr<Source>(const SourceContext&)> open;
};

// A folder gives the data files below it and a glob its matches, sorted by name. Standard input
// ("-") and pipes are copied to a scratch file. Refuses with `file_not_found` a path that gives
// no file. A path that exists is never read as a glob.
std::vector<Input> GatherInputs(std::span<const std::string> paths);

// Copies a stream to a scratch file. `read` gives the number of bytes that it read, 0 at the end.
Input Spool(std::string name, const std::function<size_t(std::span<char>)>& read);

}  // namespace varve::formats
