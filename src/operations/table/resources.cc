// The operations that browse, search, read and load what stays where it is.
#include "base/limits.h"
#include "base/range.h"
#include "engine/sql_text.h"
#include "lake/browse.h"
#include "lake/folder.h"
#include "lake/named.h"
#include "lake/scan/scan.h"
#include "operations/asking.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

lake::Listing Refresh(const Context& context, const lake::ResourceRequest& request) {
  const lake::Folder folder =
      lake::OpenFolder(context.catalog(), EntryNamed(context, request.name));
  const lake::BrowseRequest same{request};
  lake::Browse(context.session, same);  // Refuses what is no folder that the asker sees.
  lake::Refresh(context.session, folder.source, lake::Show(context.session, request).summary.path);
  return lake::Browse(context.session, same);
}

struct RowsRequest {
  lake::ResourceRequest resource;
  int64_t limit = 25;
  int64_t offset = 0;

  void Fields(this auto& self, auto&& field) {
    self.resource.Fields(field);
    field(self.limit, {"limit", "How many rows; by default 25."});
    field(self.offset, {"offset", "How many to pass over first."});
  }
};

QueryAnswer Rows(const Context& context, const RowsRequest& request) {
  CheckRange("--limit", request.limit, 0, limits::kAnswerRows - 1);
  CheckRange("--offset", request.offset, 0, INT64_MAX / 4);
  const lake::Address address{request.resource.name, request.resource.path};
  QueryAnswer answer = Ask(context, {.sql = "FROM " + engine::QuoteName(address.ToString()) +
                                            " LIMIT " + std::to_string(request.limit + 1) +
                                            " OFFSET " + std::to_string(request.offset)});
  if (std::ssize(answer.page.rows) > request.limit) {
    answer.page.rows.pop_back();
    answer.page.truncated = true;
  }
  return answer;
}

}  // namespace

std::vector<Operation> ResourceOperations() {
  constexpr unsigned kLooks = kForAnyKind | kAsAnother;
  return {
      Define({"resources.list",
              "resources list",
              "GET /resources/{name}",
              "Browse one folder or database of a source, from the catalog.",
              {Target::kDataset},
              kLooks},
             InSession<lake::Browse, lake::BrowseRequest>),
      Define({"resources.search",
              "resources search",
              "GET /resources",
              "Find resources by their paths, fields and tags.",
              {Target::kDataset},
              kLooks},
             InSession<lake::Find, lake::FindRequest>),
      Define({"resources.show",
              "resources show",
              "GET /resources/{name}/details",
              "Show a resource's fields, with their tags, samples and counts.",
              {Target::kDataset},
              kLooks},
             InSession<lake::Show, lake::ResourceRequest>),
      Define({"resources.rows",
              "resources rows",
              "GET /resources/{name}/rows",
              "Show some of a resource's records, read from where it is.",
              {Target::kDataset},
              kLooks},
             Rows),
      Define({"resources.refresh",
              "resources refresh",
              "POST /resources/{name}/refreshes",
              "List one folder again, without a scan.",
              {Target::kDataset, Permission::kWrite},
              kForAnyKind},
             Refresh),
  };
}

}  // namespace varve::operations
