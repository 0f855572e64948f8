// Which resources and fields have which tags. They are kept by path, so that a file which goes
// and comes back has its tags, and the masks that follow from them.
#pragma once

#include <string>

#include "catalog/catalog.h"

namespace varve::catalog {

enum class Verdict { kSuggested, kAccepted, kRejected };
constexpr auto Spellings(Verdict) { return Spelled("suggested", "accepted", "rejected"); }

struct Tagging {
  static constexpr std::string_view kTable = "taggings";

  std::string subject_id;  // A dataset, a linked dataset or a source.
  std::string path;        // In a source.
  std::string column;      // Empty for the resource as a whole.
  std::string tag;
  Verdict verdict = Verdict::kSuggested;
  int64_t confidence = 0;
  std::string reason;
  std::string author;
  std::string sketch;  // Of an accepted field's values, by which others like it are known.

  void Fields(this auto& self, auto&& field) {
    field(self.subject_id, {"subject_id"});
    field(self.path, {"path"});
    field(self.column, {"column_name"});
    field(self.tag, {"tag"});
    field(self.verdict, {"verdict"});
    field(self.confidence, {"confidence"});
    field(self.reason, {"reason"});
    field(self.author, {"author"});
    field(self.sketch, {"sketch"});
  }
};

}  // namespace varve::catalog
