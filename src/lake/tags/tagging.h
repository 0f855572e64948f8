// Tags on resources and fields, and people's decisions about them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/paging.h"
#include "catalog/taggings.h"
#include "datasets/workspace.h"

namespace varve::lake {

struct TagRequest {
  std::string name;
  std::string tag;
  std::string path;
  std::string column;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "A dataset, source, virtual folder, linked dataset or data object.",
                      kPositional | kNeeded});
    field(self.tag, {"tag", "A tag of the glossary.", kPositional | kNeeded});
    field(self.path, {"path", "A resource in that source or folder.", 0, "PATH"});
    field(self.column, {"field", "One of its fields; by default it as a whole.", 0, "FIELD"});
  }
};

struct Tagged {
  std::string name;
  catalog::Tagging tagging;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "What has the tag, or holds the resource that has it."});
    field(self.tagging.path, {"path", "That resource."});
    field(self.tagging.column, {"field", "The field; empty for the whole."});
    field(self.tagging.tag, {"tag", "The tag."});
    field(self.tagging.verdict, {"state", "Whether someone has decided, and how."});
    field(self.tagging.confidence, {"confidence", "From 1 to 100, if it was suggested.", kSparse});
    field(self.tagging.reason, {"reason", "Why it was.", kSparse});
    field(self.tagging.author, {"author", "Who decided.", kSparse});
  }
};

// A field of a set's member is tagged on the set, and one of a data object on its member. Taking
// off a tag that a policy names needs `restrict`.
Tagged Decide(const datasets::Session& session, const TagRequest& request,
              catalog::Verdict verdict);

struct TaggedRequest {
  std::optional<std::string> name;
  std::optional<std::string> path;
  std::optional<std::string> tag;
  std::optional<catalog::Verdict> verdict;
  catalog::Paging paging;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "Only those on or in this.", kPositional});
    field(self.path, {"path", "Only those of this resource.", kPositional});
    field(self.tag, {"tag", "Only this tag.", 0, "TAG"});
    field(self.verdict, {"state", "Only those in this state; by default all but the rejected."});
    self.paging.Fields(field);
  }
};

struct TaggedListing {
  std::vector<Tagged> tagged;
  catalog::NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.tagged, {"tagged", "By name, path, field and tag; by default 100."});
    field(self.next_cursor, catalog::kNextCursor);
  }
};

TaggedListing ListTagged(const datasets::Session& session, const TaggedRequest& request);

// Does for a dataset's first rows what a scan does for a resource.
void SuggestForDataset(const datasets::Session& session, const catalog::Entry& entry);

}  // namespace varve::lake
