#include "lake/scan/grouping.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "lake/resource.h"

namespace varve::lake {
namespace {

struct Node {
  std::vector<size_t> files;  // Directly in it.
  std::vector<std::string_view> subfolders;
  size_t total = 0;
  bool is_whole = false;  // All its files, at any depth, could be one set.
};

// By folder, so a folder comes before those in it.
using Tree = std::map<std::string_view, Node>;

void Add(Tree& tree, std::string_view folder, size_t file) {
  tree[folder].files.push_back(file);
  for (;; folder = ParentOf(folder)) {
    const bool is_new = tree[folder].total++ == 0;
    if (folder.empty()) return;
    if (is_new) tree[ParentOf(folder)].subfolders.push_back(folder);
  }
}

bool IsKeyed(std::string_view folder) { return folder.substr(folder.rfind('/') + 1).contains('='); }

// Finds the sets among the files of one likeness.
struct Finder {
  const Tree& all;
  Tree& alike;
  size_t likeness;
  size_t fewest;
  const std::set<std::pair<std::string, size_t>>& deep;
  std::vector<Group>& groups;

  bool Dominates(std::string_view folder) const {
    return 2 * alike.at(folder).total > all.at(folder).total;
  }

  bool IsWhole(std::string_view folder, const Node& node) const {
    if (node.total < fewest) return false;
    if (std::ranges::all_of(node.subfolders, IsKeyed)) return true;
    if (deep.contains({std::string(folder), likeness})) return true;
    return Dominates(folder) && node.subfolders.size() == all.at(folder).subfolders.size() &&
           std::ranges::all_of(node.subfolders, [&](std::string_view subfolder) {
             return alike.at(subfolder).is_whole && Dominates(subfolder);
           });
  }

  Group GroupAt(std::string_view root, bool is_deep) const {
    Group group{root, likeness, is_deep};
    for (std::vector<std::string_view> left = {root}; !left.empty();) {
      const Node& node = alike.at(left.back());
      left.pop_back();
      group.files.insert(group.files.end(), node.files.begin(), node.files.end());
      if (is_deep) left.insert(left.end(), node.subfolders.begin(), node.subfolders.end());
    }
    std::ranges::sort(group.files);
    group.dominates = 2 * group.files.size() > all.at(root).total;
    return group;
  }

  void Run() const {
    for (auto& [folder, node] : std::views::reverse(alike)) node.is_whole = IsWhole(folder, node);
    for (std::vector<std::string_view> left = {""}; !left.empty();) {
      const std::string_view folder = left.back();
      left.pop_back();
      const Node& node = alike.at(folder);
      const bool only_leads_on = node.files.empty() && node.subfolders.size() == 1 &&
                                 !IsKeyed(node.subfolders.front()) &&
                                 !deep.contains({std::string(folder), likeness});
      if (node.is_whole && !only_leads_on) {
        groups.push_back(GroupAt(folder, !node.subfolders.empty()));
        continue;
      }
      if (node.files.size() >= fewest) groups.push_back(GroupAt(folder, false));
      left.insert(left.end(), node.subfolders.begin(), node.subfolders.end());
    }
  }
};

}  // namespace

std::vector<Group> FindGroups(std::span<const Candidate> files, int64_t fewest,
                              const std::set<std::pair<std::string, size_t>>& deep) {
  Tree all;
  std::map<size_t, Tree> trees;
  for (size_t i = 0; i < files.size(); ++i) {
    Add(all, files[i].folder, i);
    Add(trees[files[i].likeness], files[i].folder, i);
  }
  std::vector<Group> groups;
  for (auto& [likeness, tree] : trees)
    Finder{all, tree, likeness, static_cast<size_t>(fewest), deep, groups}.Run();
  return groups;
}

}  // namespace varve::lake
