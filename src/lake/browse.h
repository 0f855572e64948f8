// What the catalog says of resources. None of it touches a source.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/paging.h"
#include "lake/field_report.h"
#include "lake/resource_kind.h"

namespace varve::lake {

struct Summary {
  std::string name;
  std::string path;
  ResourceKind kind = ResourceKind::kFile;
  std::string format;
  std::optional<int64_t> fields;
  std::optional<int64_t> records;
  std::optional<int64_t> bytes;
  std::optional<int64_t> members;
  std::vector<std::string> tags;
  std::vector<std::string> field_tags;
  std::optional<Instant> modified_at;
  std::optional<Instant> seen_at;
  std::string member_of;
  std::string misfit_of;
  std::string failure;
  bool pending = false;
  bool restricted = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The source, virtual folder, linked dataset or data object."});
    field(self.path, {"path", "Its path in there. SQL names it as \"NAME/PATH\"."});
    field(self.kind, {"kind", "What it is."});
    field(self.format, {"format", "The format of its files.", kSparse});
    field(self.fields, {"fields", "How many fields it has, if it holds records."});
    field(self.records, {"records", "How many records, unless a policy filters them."});
    field(self.bytes, {"bytes", "The size of its files."});
    field(self.members, {"members", "How many members it has, if it has any."});
    field(self.tags, {"tags", "Its own tags."});
    field(self.field_tags, {"field_tags", "Those of its fields."});
    field(self.modified_at, {"modified_at", "When it last changed in the source."});
    field(self.seen_at, {"seen_at", "When it was last seen there."});
    field(self.member_of, {"member_of", "The file set that it belongs to.", kSparse});
    field(self.misfit_of,
          {"misfit_of", "The file set that it lies in, and does not fit.", kSparse});
    field(self.failure, {"failure", "Why it cannot be read.", kSparse});
    field(self.pending, {"pending", "It is new or changed, and awaits a scan.", kSparse});
    field(self.restricted, {"restricted", "A data policy limits what the asker sees.", kSparse});
  }
};

struct Filter {
  std::optional<ResourceKind> kind;
  std::optional<std::string> format;
  std::optional<std::string> tag;
  bool troubled = false;
  catalog::Paging paging;

  void Fields(this auto& self, auto&& field) {
    field(self.kind, {"kind", "Only this kind."});
    field(self.format, {"format", "Only files and sets of this format.", 0, "FORMAT"});
    field(self.tag, {"tag", "Only those with this tag, or a field that has it.", 0, "TAG"});
    field(self.troubled, {"troubled", "Only those that cannot be read, or do not fit a set."});
    self.paging.Fields(field);
  }
};

struct Listing {
  std::vector<Summary> resources;
  catalog::NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.resources, {"resources", "By name and path; by default 100."});
    field(self.next_cursor, catalog::kNextCursor);
  }
};

struct ResourceRequest {
  std::string name;
  std::string path;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "A source, virtual folder, linked dataset or data object.",
                      kPositional | kNeeded});
    field(self.path, {"path", "A path in it.", kPositional});
  }
};

struct BrowseRequest {
  ResourceRequest place;
  bool members = false;
  Filter filter;

  void Fields(this auto& self, auto&& field) {
    self.place.Fields(field);
    field(self.members, {"members", "View a file set as the list of its members."});
    self.filter.Fields(field);
  }
};

// What lies directly in a folder or database, or in a file set's folder without belonging to it.
// Of a linked dataset, its members.
Listing Browse(const datasets::Session& session, const BrowseRequest& request);

struct FindRequest {
  std::vector<std::string> words;
  std::optional<std::string> name;
  Filter filter;
  bool only_in_folders = false;  // Then it leaves out linked datasets and data objects.

  void Fields(this auto& self, auto&& field) {
    field(self.words, {"words", "Each must be part of its path, a field's name or a tag.",
                       kPositional | kPrivate});
    field(self.name, {"name", "Only in this source or virtual folder.", 0, "NAME"});
    self.filter.Fields(field);
  }
};

// At any depth, with linked datasets and data objects, and without folders or the members of sets.
Listing Find(const datasets::Session& session, const FindRequest& request);

struct Details {
  Summary summary;
  std::string sql_name;
  bool profiled = false;
  std::vector<FieldReport> schema;
  std::vector<std::string> misfits;

  void Fields(this auto& self, auto&& field) {
    self.summary.Fields(field);
    field(self.sql_name, {"sql_name", "How SQL names it, if it holds records."});
    field(self.profiled, {"profiled", "Whether a scan has read all of it, as last listed."});
    field(self.schema, {"schema", "Its fields."});
    field(self.misfits, {"misfits", "The first files that lie among its own, and do not fit."});
  }
};

Details Show(const datasets::Session& session, const ResourceRequest& request);

}  // namespace varve::lake
