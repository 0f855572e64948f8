// The catalog of sources, as one asker may see it. Whatever shows or reads a resource comes through
// here. A policy on a source, on a tag, or on any virtual folder that holds a file applies to that
// file by whichever name it is reached.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "access/policies.h"
#include "catalog/taggings.h"
#include "lake/folder.h"
#include "lake/resource.h"
#include "lake/schema.h"
#include "lake/source.h"

namespace varve::lake {

// Files or tables that are read as one.
struct Selection {
  catalog::Entry entry;              // The folder or linked dataset through which they are reached.
  std::optional<Resource> resource;  // Nothing for a linked dataset as a whole.
  std::vector<Resource> pieces;  // Each source's by path. A whole set's are left out if unasked.
  std::vector<std::string> folders;  // In a linked dataset, the folder of each piece.
  std::vector<std::string> misfits;
  Schema schema;    // As discovered.
  Columns columns;  // The same, with the types in which they are read. Policies name these.
  std::map<std::string, std::string> renames;
  std::optional<engine::Restriction> restriction;

  bool Hides(const std::string& column) const;
  bool Masks(const std::string& column) const;
  bool HidesRows() const { return restriction && !restriction->filters.empty(); }
  const std::string& Reported(const std::string& column) const;
};

// The refusal of whatever may quote what a policy withholds.
constexpr std::string_view kFailureUnderPolicy = "It cannot be read as it is.";

class Lens {
 public:
  explicit Lens(const Session& session) : session_(session), schemas_(catalog()) {}

  const Session& session() const { return session_; }
  catalog::Catalog& catalog() const { return session_.workspace.catalog; }
  const Source& SourceOf(const std::string& id);
  const Folder& FolderOf(const catalog::Entry& entry);

  // The file's own, and with the columns of its folders if it belongs to a set.
  const Schema& OwnSchemaOf(const Resource& resource);
  const Schema& SchemaOf(const Resource& resource);

  // Whether the folder holds it, or any of it, and the asker may know its path.
  bool Shows(const Folder& folder, const Resource& resource);

  // Whether its path spells, in a key=value folder, what one of the asker's policies withholds.
  bool IsVeiled(const Resource& resource, const std::string& linked_id = "");

  // In any case, if only one has that path. SQL has lost the case, so there `exactly` is false.
  // Refuses with `not_found`.
  Resource Require(const Folder& folder, const std::string& path, bool exactly = true);

  // The files or tables that it stands for in this folder.
  std::vector<Resource> PiecesOf(const Folder& folder, const Resource& resource);

  // A set's counts are those of the members that the folder holds.
  Selection Select(const Folder& folder, Resource resource);

  // Sets `restriction` from the pieces and columns.
  void Restrict(Selection& selection);

  // On it, and for a set's member also those on the set's fields. None that were rejected.
  std::vector<catalog::Tagging> TagsOf(const Resource& resource);

 private:
  std::vector<const access::Policy*> PoliciesNear(const std::string& source_id,
                                                  const std::string& linked_id);
  const Folder* VirtualFolder(const std::string& id);

  const Session& session_;
  Schemas schemas_;
  std::map<std::string, Source> sources_;
  std::map<std::string, std::optional<Folder>> folders_;
  std::map<std::pair<std::string, std::string>, std::string> set_schema_ids_;
};

std::vector<catalog::Tagging> TagsAt(catalog::Catalog& catalog, const std::string& subject_id,
                                     const std::string& path);

}  // namespace varve::lake
