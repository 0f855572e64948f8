// The operations on sources and their virtual folders.
#include "connectors/connections.h"
#include "datasets/begin.h"
#include "lake/folder.h"
#include "lake/named.h"
#include "lake/scan/scan.h"
#include "operations/define.h"
#include "operations/labelling.h"

namespace varve::operations {
namespace {

using catalog::Kind;

struct SourceReport {
  lake::Heading heading;
  connectors::Protocol protocol = connectors::Protocol::kFolder;
  std::string location;
  std::optional<std::string> connection;
  lake::Source source;

  void Fields(this auto& self, auto&& field) {
    self.heading.Fields(field);
    field(self.protocol, {"protocol", "What kind of store it is."});
    field(self.location, {"location", "Its address, for those who maintain it.", kSparse});
    field(self.connection, {"connection", "The named connection that it uses, for them too."});
    self.source.options.Fields(field);
    self.source.counts.Fields(field);
    field(self.source.listed_at, {"seen_at", "When it was last listed whole."});
    field(self.source.next_scan_at, {"next_scan_at", "When its schedule is next due."});
    field(self.source.job, {"job", "The job of its last scan.", kSparse});
    field(self.source.stages, {"stages", "How far that scan has come."});
    field(self.source.failure, {"failure", "Why it did not finish.", kSparse});
  }
};

SourceReport ReportOnSource(const Context& context, const catalog::Entry& entry) {
  SourceReport report{.heading = lake::HeadingOf(context.session, entry),
                      .source = lake::SourceById(context.catalog(), entry.id)};
  const connectors::Connection connection =
      connectors::ConnectionById(context.catalog(), report.source.connection_id);
  report.protocol = connection.protocol;
  if (HeldOn(context.asker(), entry).Has(Permission::kMaintain)) {
    report.location = connection.url;
    report.connection = connection.name;
  } else if (!report.source.failure.empty()) {
    report.source.failure = "Its last scan did not finish.";
  }
  return report;
}

catalog::Entry SourceNamed(const Context& context, const std::string& name) {
  catalog::Entry entry = EntryNamed(context, name);
  RequireKind(entry, Kind::kSource);
  return entry;
}

constexpr std::string_view kLocationHelp =
    "A folder, a connection's name, or a URL: s3, webhdfs, trino or a database's.";

struct AddRequest {
  DatasetName name;
  std::string location;
  connectors::Secrets secrets;
  std::string collection;
  Labelling labelling;
  lake::SourceOptions options;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The new source.", kPositional | kNeeded});
    field(self.location, {"location", kLocationHelp, kPositional | kNeeded | kPrivate});
    field(self.secrets, connectors::kSecretsField);
    field(self.collection, kPlaceField);
    self.labelling.Fields(field);
    self.options.Fields(field);
  }
};

SourceReport Add(const Context& context, const AddRequest& request) {
  catalog::Entry entry =
      datasets::BeginUnlessTaken(context.session, request.name, request.collection).entry;
  entry.kind = Kind::kSource;
  return request.labelling.Save(
      context, entry,
      [&] {
        lake::AddSource(context.session, entry, request.location, request.secrets, request.options);
      },
      ReportOnSource);
}

struct UpdateRequest {
  std::string name;
  std::optional<std::string> location;
  connectors::Secrets secrets;
  lake::SourceOptions options;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The source.", kPositional | kNeeded});
    field(self.location, {"location", kLocationHelp, kPrivate, "LOCATION"});
    field(self.secrets, connectors::kSecretsField);
    self.options.Fields(field);
  }
};

SourceReport Update(const Context& context, const UpdateRequest& request) {
  const catalog::Entry entry = SourceNamed(context, request.name);
  if (!request.location && request.secrets != connectors::Secrets()) {
    throw UsageError("New secrets come with the address that they are for.", "Give --location.");
  }
  lake::SetOptions(context.session, entry, request.options);
  if (request.location)
    lake::MoveSource(context.session, entry, *request.location, request.secrets);
  return ReportOnSource(context, entry);
}

struct Sources {
  std::vector<SourceReport> sources;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.sources, {"sources", "By name."});
    field(self.next_cursor, kNextCursor);
  }
};

Sources List(const Context& context, const lake::Shelving& request) {
  Sources list;
  for (const catalog::Entry& entry :
       lake::PageOfEntries(context.session, request, list.next_cursor,
                           [](const catalog::Entry& each) { return each.kind == Kind::kSource; })) {
    list.sources.push_back(ReportOnSource(context, entry));
  }
  return list;
}

struct SourceRequest {
  std::string name;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The source.", kPositional | kNeeded});
  }
};

SourceReport Show(const Context& context, const SourceRequest& request) {
  return ReportOnSource(context, SourceNamed(context, request.name));
}

struct FolderReport {
  lake::Heading heading;
  std::string source;
  bool root = false;
  lake::Patterns patterns;

  void Fields(this auto& self, auto&& field) {
    self.heading.Fields(field);
    field(self.source, {"source", "Its source, if the asker sees that."});
    field(self.root, {"root", "It is the source itself, and holds all of it."});
    self.patterns.Fields(field);
  }
};

FolderReport ReportOnFolder(const Context& context, const catalog::Entry& entry) {
  lake::Folder folder = lake::OpenFolder(context.catalog(), entry);
  return {lake::HeadingOf(context.session, entry),
          Sees(context.asker(), folder.source) ? folder.source.name.ToString() : "",
          entry.kind == Kind::kSource, std::move(folder.patterns)};
}

struct FolderRequest {
  DatasetName name;
  std::string source;
  lake::Patterns patterns;
  std::string collection;
  Labelling labelling;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "Its name; one that exists is replaced.", kPositional | kNeeded});
    field(self.source, {"source", "Its source.", kPositional | kNeeded});
    self.patterns.Fields(field);
    field(self.collection, kPlaceField);
    self.labelling.Fields(field);
  }
};

FolderReport SetFolder(const Context& context, const FolderRequest& request) {
  const catalog::Entry source =
      RequireLive(context.catalog(), context.asker(), request.source, Permission::kShare);
  const catalog::Entry entry =
      lake::EntryToSave(context.session, request.name, request.collection, Kind::kVirtualFolder);
  return request.labelling.Save(
      context, entry, [&] { lake::SaveFolder(context.session, {entry, source, request.patterns}); },
      ReportOnFolder);
}

struct FoldersRequest {
  std::optional<std::string> name;
  lake::Shelving shelving;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "Only those of this source.", kPositional});
    self.shelving.Fields(field);
  }
};

struct Folders {
  std::vector<FolderReport> folders;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.folders, {"folders", "By name."});
    field(self.next_cursor, kNextCursor);
  }
};

Folders ListFolders(const Context& context, const FoldersRequest& request) {
  const auto is_wanted = [&](const catalog::Entry& entry) {
    return lake::IsFolder(entry) &&
           (!request.name ||
            lake::OpenFolder(context.catalog(), entry).source.name.ToString() == request.name);
  };
  Folders list;
  for (const catalog::Entry& entry :
       lake::PageOfEntries(context.session, request.shelving, list.next_cursor, is_wanted)) {
    list.folders.push_back(ReportOnFolder(context, entry));
  }
  return list;
}

}  // namespace

std::vector<Operation> SourceOperations() {
  return {
      Define({"sources.add",
              "sources add",
              "POST /sources",
              "Add a folder, bucket or database, to be cataloged where it is.",
              {Target::kDatasetOrNew, Permission::kCreate},
              kCreates},
             Add),
      Define({"sources.scan",
              "sources scan",
              "POST /sources/{name}/scans",
              "List a source, and read and profile what has changed.",
              {Target::kDataset, Permission::kWrite},
              kAsJob | kForAnyKind},
             InSession<lake::Scan, lake::ScanRequest>),
      Define({"sources.list",
              "sources list",
              "GET /sources",
              "List the sources.",
              {Target::kSelf},
              kAsAnother},
             List),
      Define({"sources.show",
              "sources show",
              "GET /sources/{name}",
              "Show a source, and how its last scan went.",
              {Target::kDataset},
              kForAnyKind},
             Show),
      Define({"sources.update",
              "sources set",
              "PATCH /sources/{name}",
              "Change a source's schedule, its address or how it is read.",
              {Target::kDataset, Permission::kMaintain},
              kForAnyKind},
             Update),
      Define({"virtual_folders.set",
              "virtual-folders set",
              "PUT /virtual-folders/{name}",
              "Name a part of a source, on which roles can be granted.",
              {Target::kDatasetOrNew, Permission::kWrite}},
             SetFolder),
      Define({"virtual_folders.list",
              "virtual-folders list",
              "GET /virtual-folders",
              "List the virtual folders, with each source's root one.",
              {Target::kDataset},
              kForAnyKind | kAsAnother},
             ListFolders),
  };
}

}  // namespace varve::operations
