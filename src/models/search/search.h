// Finding things by their names, aliases, descriptions, tags and columns.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "datasets/metadata.h"
#include "models/search/index.h"

namespace varve::models {

constexpr int64_t kMostMatches = 200;

struct SearchRequest {
  std::vector<std::string> words;
  std::optional<std::string> kind;
  std::optional<std::string> tag;
  std::optional<std::string> collection;
  int64_t limit = 20;

  void Fields(this auto& self, auto&& field) {
    field(self.words, {"words", "Each must be found: whole, as a start, or with one typo.",
                       kPositional | kNeeded | kPrivate});
    field(self.kind, {"kind", "Only this kind, as the answer spells it.", 0, "KIND"});
    field(self.tag, {"tag", "Only those with this tag.", 0, "TAG"});
    field(self.collection,
          {"collection", "Only those directly in this collection or folder.", 0, "PATH"});
    field(self.limit, {"limit", "How many to show: up to 200; by default 20."});
  }
};

struct Hit {
  std::string name;
  std::string kind;
  datasets::Metadata metadata;
  std::string collection;
  std::vector<Part> found_in;
  std::vector<std::string> columns;
  int64_t score = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "What was found."});
    field(self.kind,
          {"kind", "Such as dataset, derived, view, metric, source, linked or data_object."});
    self.metadata.Fields(field);
    field(self.collection, {"collection", "The path of the collection that holds it."});
    field(self.found_in, {"found_in", "Where the words were found."});
    field(self.columns, {"columns", "The columns in which they were."});
    field(self.score, {"score", "Higher is better."});
  }
};

struct Found {
  std::vector<Hit> hits;
  int64_t matches = 0;
  bool more = false;
  std::map<std::string, int64_t> kinds;
  std::map<std::string, int64_t> tags;
  std::map<std::string, int64_t> collections;

  void Fields(this auto& self, auto&& field) {
    field(self.hits, {"hits", "The best first."});
    field(self.matches, {"matches", "How many were found, of which the facets tell."});
    field(self.more, {"more", "It stopped at the 200 likeliest."});
    field(self.kinds, {"kinds", "How many are of each kind."});
    field(self.tags, {"tags", "How many have each tag."});
    field(self.collections, {"collections", "How many are in each collection."});
  }
};

// Its time depends on how many it looks at, and not on how many there are. What the asker does not
// see, hidden columns too, is neither found nor counted.
Found Search(const datasets::Session& session, const SearchRequest& request);

// As a hit spells it.
std::string KindWord(const catalog::Entry& entry);

}  // namespace varve::models
