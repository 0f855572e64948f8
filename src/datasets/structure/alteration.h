// A change of structure given as flags, with no JSON file.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "datasets/structure/structure.h"

namespace varve::datasets {

struct Alteration {
  std::vector<std::string> add;
  std::vector<std::string> drop;
  std::map<std::string, Type> types;
  std::vector<std::string> optional;
  std::vector<std::string> order;
  std::map<std::string, std::string> aliases;
  std::map<std::string, std::string> descriptions;
  std::map<std::string, std::string> zones;
  std::vector<std::string> key;
  std::vector<std::string> checks;
  std::vector<std::string> drop_checks;
  std::vector<std::string> relationships;
  std::vector<std::string> drop_relationships;
  std::optional<Mode> mode;
  std::optional<Refresh> refresh;
  bool drop_refresh = false;
  std::optional<bool> keep_extra;
  std::optional<bool> deletion_vectors;

  void Fields(this auto& self, auto&& field) {
    field(self.add, {"add", "Add a column; with no type, it is text.", 0, "COLUMN=TYPE"});
    field(self.drop, {"drop", "Remove columns.", kCommas, "A,B"});
    field(self.types, {"type", "State or change a column's type.", 0, "COLUMN=TYPE"});
    field(self.optional, {"optional", "Allow blanks in required columns.", kCommas, "A,B"});
    field(self.order, {"order", "Put these columns first, in this order.", kCommas, "A,B"});
    field(self.aliases, {"alias", "Set a column's alias.", 0, "COLUMN=TEXT"});
    field(self.descriptions, {"describe", "Set a column's description.", 0, "COLUMN=TEXT"});
    field(self.zones, {"zone", "Set a timestamp column's zone.", 0, "COLUMN=ZONE"});
    field(self.key, {"key", "Set the key, where there is none.", kCommas, "A,B"});
    field(self.checks,
          {"check", "Add not_blank:A,B or unique:A,B, or set one_of:A=X,Y.", kPrivate, "CHECK"});
    field(self.drop_checks, {"drop_check", "Remove a check, such as one_of:status.", 0, "CHECK"});
    field(self.relationships,
          {"relationship", "Point columns at a dataset's key.", 0, "COLUMNS=DATASET"});
    field(self.drop_relationships,
          {"drop_relationship", "Remove the relationships to a dataset.", 0, "[COLUMNS=]DATASET"});
    field(self.mode, {"mode", "Set the default mode."});
    field(self.refresh, {"refresh", "Set how often new data is expected."});
    field(self.drop_refresh, {"drop_refresh", "Expect new data on no schedule."});
    field(self.keep_extra, {"keep_extra", "Whether to keep fields that have no column."});
    field(self.deletion_vectors, {"deletion_vectors",
                                  "Whether to mark changed rows instead of rewriting their files. "
                                  "It shuts out older Delta readers for good."});
  }
};

// Refuses a flag that is malformed, or that names something which the structure lacks.
Structure Altered(Structure structure, const Alteration& alteration);

}  // namespace varve::datasets
