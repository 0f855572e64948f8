// Which files make a file set. It knows paths alone.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace varve::lake {

struct Candidate {
  std::string_view folder;
  size_t likeness = 0;  // Equal for files of one format and schema, under the same folder keys.
};

struct Group {
  std::string_view root;
  size_t likeness = 0;
  bool is_deep = false;       // It has files in subfolders.
  bool dominates = false;     // It has most of the files where it lies.
  std::vector<size_t> files;  // Positions among the candidates, ascending.
};

// A set is `fewest` files that are alike: in one folder; or in each subfolder of one, to any depth;
// or over all its key=value subfolders together. `deep` are the roots and likenesses of earlier
// deep sets, which also take in a new subfolder that is still short of files.
std::vector<Group> FindGroups(std::span<const Candidate> files, int64_t fewest,
                              const std::set<std::pair<std::string, size_t>>& deep);

}  // namespace varve::lake
