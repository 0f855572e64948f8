// What capturing a table needs on the server: a fit table, a publication and a replication slot.
#pragma once

#include <string>
#include <vector>

#include "connectors/database.h"
#include "connectors/postgres/changes.h"

namespace varve::connectors::postgres {

struct CapturedColumn {
  Field field;
  std::string identity;  // Differs once the column has been made anew or given another type.
};

struct CapturedTable {
  std::string from;                     // For SELECT and for the publication.
  std::vector<CapturedColumn> columns;  // Without generated ones, which are never sent.
  std::vector<std::string> key;         // The replica identity's index, or else the primary key.
  bool sends_whole_rows = false;
  std::string
      partitions;  // Differs once one has come, gone or been emptied, none of which is sent.
};

// Refuses, with the cure, a wrong `wal_level`, a view, and a table with no replica identity.
CapturedTable InspectTable(Link& link, const Relation& relation);

// A new slot. Its snapshot can be imported for as long as this lives.
class NewSlot {
 public:
  // Also makes the publication, and replaces any of that name.
  NewSlot(Link& link, const std::string& name, const CapturedTable& table);

  Lsn start;
  std::string snapshot;

 private:
  Link holder_;
};

// Whether it exists and has lost no changes. It is taken from whoever still holds it.
bool ClaimSlot(Link& link, const std::string& name);

// Without it, a newer server passes over changes with only a warning.
bool HasPublication(Link& link, const std::string& name);

// With its publication. Neither need exist.
void DropSlot(Link& link, const std::string& name);

}  // namespace varve::connectors::postgres
