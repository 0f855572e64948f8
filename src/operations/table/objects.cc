// The operations on the files of an object dataset. `load` adds them.
#include "datasets/objects/objects.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/limits.h"
#include "base/text.h"
#include "datasets/edit.h"
#include "datasets/history/versions.h"
#include "datasets/objects/blobs.h"
#include "datasets/seen.h"
#include "engine/sql_text.h"
#include "operations/define.h"
#include "operations/download.h"
#include "query/page.h"
#include "storage/transfer.h"

namespace varve::operations {
namespace {

struct Object {
  std::string path;
  int64_t size = 0;
  std::string sha256;

  void Fields(this auto& self, auto&& field) {
    field(self.path, {"path", "The file."});
    field(self.size, {"size", "Its size in bytes."});
    field(self.sha256, {"sha256", "The hash of its content."});
  }
};

datasets::Dataset OpenObjects(const Context& context, const VersionRequest& request) {
  const catalog::Entry entry = EntryNamed(context, request.name);
  datasets::Dataset dataset = OpenVersion(context.workspace(), entry, request.at);
  RequireObjects(dataset);
  RequireStructure(dataset);
  RequireWhole(context.asker(), entry, "get its files");
  return dataset;
}

// By path. `comparison` is of the path with `text`.
std::vector<Object> Select(const Context& context, const datasets::Dataset& dataset,
                           std::string_view comparison, const std::string& text, size_t most) {
  const auto rows =
      datasets::Seen(context.session, dataset)
          .Ask(fmt::format(
              "SELECT path, size, sha256 FROM dataset WHERE path {} {} ORDER BY path LIMIT {}",
              comparison, engine::QuoteText(text), most));
  std::vector<Object> objects;
  for (const auto& row : query::FirstPage(*rows, limits::kAnswerRows, SIZE_MAX).rows) {
    objects.push_back({row[0].text(), row[1].AsInt(), row[2].text()});
  }
  return objects;
}

Object RequireObject(const Context& context, const datasets::Dataset& dataset,
                     const std::string& path) {
  std::vector<Object> found = Select(context, dataset, "=", path, 1);
  if (!found.empty()) return std::move(found.front());
  throw Refusal("not_found",
                fmt::format("Version {} of {} has no file {}.", dataset.standing().version,
                            dataset.name(), Shorten(path)),
                fmt::format("`varve objects list {}` shows its files.", dataset.name()));
}

struct ListRequest {
  VersionRequest version;
  Paging paging;

  void Fields(this auto& self, auto&& field) {
    self.version.Fields(field);
    self.paging.Fields(field);
  }
};

struct Objects {
  Version version;
  std::vector<Object> objects;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.version, {"version", "The version that has them."});
    field(self.objects, {"objects", "By path."});
    field(self.next_cursor, kNextCursor);
  }
};

Objects List(const Context& context, const ListRequest& request) {
  const datasets::Dataset dataset = OpenObjects(context, request.version);
  const size_t size = request.paging.Size(limits::kPageItems);
  Objects list{dataset.standing().version,
               Select(context, dataset, ">", request.paging.cursor.value_or(""), size + 1)};
  list.next_cursor = catalog::KeepPage(list.objects, {static_cast<int64_t>(size)}, &Object::path);
  return list;
}

constexpr FieldInfo kPath = {"path", "The file's path in the dataset.", kPositional | kNeeded};

struct GetRequest {
  VersionRequest version;
  std::string path;

  void Fields(this auto& self, auto&& field) {
    self.version.Fields(field);
    field(self.path, kPath);
  }
};

Downloaded Get(const Context& context, const GetRequest& request) {
  const datasets::Dataset dataset = OpenObjects(context, request.version);
  const Object object = RequireObject(context, dataset, request.path);
  return SendFile(context, std::filesystem::path(object.path).filename(),
                  *storage::RequireOpen(context.workspace().storage,
                                        datasets::BlobKey(dataset.entry, object.sha256)));
}

struct RemoveRequest {
  std::string name;
  std::string path;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.path, kPath);
  }
};

datasets::Outcome Remove(const Context& context, const RemoveRequest& request) {
  RequireObject(context, OpenObjects(context, {request.name}), request.path);
  return datasets::Edit(
      context.session, context.resolvers,
      {{"DELETE FROM dataset WHERE path = $path", {request.name}, {"path=" + request.path}}});
}

}  // namespace

std::vector<Operation> ObjectOperations() {
  return {
      Define({"objects.list",
              "objects list",
              "GET /datasets/{name}/objects",
              "List the files of an object dataset, at any version.",
              {Target::kDataset}},
             List),
      Define({"objects.get",
              "objects get",
              "GET /datasets/{name}/objects/content",
              "Download a file of an object dataset, at any version.",
              {Target::kDataset},
              kGivesBytes},
             Get),
      Define({"objects.remove",
              "objects remove",
              "DELETE /datasets/{name}/objects",
              "Make a version without one of the files.",
              {Target::kDataset, Permission::kWrite}},
             Remove),
  };
}

}  // namespace varve::operations
