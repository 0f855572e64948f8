// The operations that find things: by their words, or by what they are built on.
#include "models/search/search.h"

#include "base/text.h"
#include "lake/browse.h"
#include "models/lineage.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

struct Found {
  models::Found named;
  std::vector<lake::Summary> resources;

  void Fields(this auto& self, auto&& field) {
    self.named.Fields(field);
    field(self.resources,
          {"resources", "The first files and tables of sources that have the words.", kSparse});
  }
};

Found Search(const Context& context, const models::SearchRequest& request) {
  Found found{models::Search(context.session, request)};
  if (request.kind || request.collection || Trim(Join(request.words, "")).empty()) return found;
  found.resources =
      lake::Find(context.session, {.words = request.words,
                                   .filter = {.tag = request.tag, .paging = {request.limit}},
                                   .only_in_folders = true})
          .resources;
  return found;
}

models::Lineage Lineage(const Context& context, const NameRequest& request) {
  return models::LineageOf(context.session, EntryNamed(context, request.name));
}

}  // namespace

std::vector<Operation> SearchOperations() {
  return {
      Define({"lineage.show",
              "lineage",
              "GET /lineage/{name}",
              "Show where something comes from, and all that is built on it.",
              {Target::kDataset},
              kForAnyKind},
             Lineage),
      Define({"search.run",
              "search",
              "GET /search",
              "Find anything by its name, alias, description, tags or columns.",
              {Target::kSelf},
              kAsAnother},
             Search),
  };
}

}  // namespace varve::operations
