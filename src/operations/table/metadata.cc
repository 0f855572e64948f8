// The operations on what people say about a dataset, and on its history.
#include "datasets/metadata.h"

#include "access/rights.h"
#include "datasets/history/structures.h"
#include "datasets/structure/proposals.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

using datasets::Metadata;
using datasets::MetadataRevision;

struct DescribeRequest {
  std::string name;
  std::optional<std::string> alias;
  std::optional<std::string> description;
  std::optional<std::vector<std::string>> tags;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.alias, {"alias", "A name for people, in any script.", 0, "TEXT"});
    field(self.description, {"description", "What it holds.", 0, "TEXT"});
    field(self.tags, {"tags", "All of its tags.", kCommas, "A,B"});
  }
};

MetadataRevision Describe(const Context& context, const DescribeRequest& request) {
  return ReviseMetadata(context.session, EntryNamed(context, request.name),
                        [&](Metadata& metadata) {
                          metadata = {request.alias.value_or(metadata.alias),
                                      request.description.value_or(metadata.description),
                                      request.tags.value_or(metadata.tags)};
                        });
}

struct History {
  std::vector<MetadataRevision> revisions;
  std::vector<datasets::PastStructure> structures;

  void Fields(this auto& self, auto&& field) {
    field(self.revisions, {"revisions", "Its alias, description and tags, newest first."});
    field(self.structures, {"structures", "Its structures, newest first."});
  }
};

History ListHistory(const Context& context, const NameRequest& request) {
  const catalog::Entry entry = EntryNamed(context, request.name);
  return {MetadataHistory(context.workspace(), entry), StructureHistory(context.session, entry)};
}

struct PastRequest {
  std::string name;
  std::optional<int64_t> revision;
  std::optional<StructureVersion> structure_version;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.revision, {"revision", "A revision of its alias, description and tags."});
    field(self.structure_version, {"structure_version", "A version of its structure."});
  }
};

struct Past {
  MetadataRevision metadata;
  std::optional<datasets::Structure> structure;

  void Fields(this auto& self, auto&& field) {
    self.metadata.Fields(field);
    field(self.structure, {"structure", "That structure, if one was asked for."});
  }
};

Past ShowPast(const Context& context, const PastRequest& request) {
  const catalog::Entry entry = EntryNamed(context, request.name);
  Past past{MetadataOf(context.workspace(), entry, request.revision)};
  if (request.structure_version)
    past.structure = StructureAt(context.session, entry, *request.structure_version);
  return past;
}

struct Restored {
  MetadataRevision metadata;
  std::optional<datasets::Proposal> proposal;

  void Fields(this auto& self, auto&& field) {
    self.metadata.Fields(field);
    field(self.proposal,
          {"proposal", "The proposal of the old structure, which waits for approval."});
  }
};

Restored Restore(const Context& context, const PastRequest& request) {
  if (!request.revision && !request.structure_version) {
    throw UsageError("Nothing says what to restore.",
                     "Give --revision, --structure-version or both.");
  }
  const catalog::Entry entry = EntryNamed(context, request.name);
  const Past past = ShowPast(context, request);
  Restored restored;
  if (past.structure) {
    access::Require(context.asker(), entry, Permission::kPropose);
    // Even an owner's waits, since an old structure may drop columns.
    restored.proposal = Propose(
        context.session, request.name, [&](const auto&) { return *past.structure; },
        datasets::Approval::kWait);
  }
  restored.metadata = ReviseMetadata(context.session, entry, [&](Metadata& metadata) {
    if (request.revision) metadata = past.metadata.metadata;
  });
  return restored;
}

}  // namespace

std::vector<Operation> MetadataOperations() {
  return {
      Define({"metadata.update",
              "describe",
              "PATCH /datasets/{name}",
              "Set a dataset's alias, description or tags.",
              {Target::kDataset, Permission::kDescribe},
              kForAnyKind},
             Describe),
      Define({"metadata.history",
              "metadata history",
              "GET /datasets/{name}/metadata/history",
              "List the changes to a dataset's metadata and structure.",
              {Target::kDataset},
              kForAnyKind},
             ListHistory),
      Define({"metadata.show",
              "metadata show",
              "GET /datasets/{name}/metadata",
              "Show a dataset's metadata or structure as it once was.",
              {Target::kDataset},
              kForAnyKind},
             ShowPast),
      Define({"metadata.restore",
              "metadata restore",
              "POST /datasets/{name}/metadata/restore",
              "Bring back old metadata, or propose an old structure.",
              {Target::kDataset, Permission::kDescribe},
              kForAnyKind},
             Restore),
  };
}

}  // namespace varve::operations
