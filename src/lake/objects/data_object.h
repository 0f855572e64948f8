// Data objects: resources and datasets, joined. As with a view, each member is read with the
// asker's own rights.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lake/field_report.h"
#include "lake/named.h"

namespace varve::lake {

struct Member {
  std::string alias;
  std::string address;

  void Fields(this auto& self, auto&& field) {
    field(self.alias, {"alias", "What its fields' names start with."});
    field(self.address, {"address", "A dataset, a linked dataset, or FOLDER/PATH."});
  }
};

struct JoinOn {
  std::string from;
  std::vector<std::string> from_fields;
  std::string to;
  std::vector<std::string> to_fields;

  // As a request states it.
  std::string Condition() const;

  void Fields(this auto& self, auto&& field) {
    field(self.from, {"from", "One member's alias."});
    field(self.from_fields, {"from_fields", "Its fields."});
    field(self.to, {"to", "The other's alias."});
    field(self.to_fields, {"to_fields", "The fields that they must equal."});
  }
};

struct DataObject {
  std::vector<Member> members;
  std::vector<JoinOn> joins;
  bool keep_unmatched = false;

  void Fields(this auto& self, auto&& field) {
    field(self.members, {"members", "What is joined."});
    field(self.joins, {"joins", "How."});
    field(self.keep_unmatched, {"keep_unmatched", "Every record of the first member is kept."});
  }
};

constexpr FieldInfo kMembersField = {
    "members", "Datasets, linked datasets and resources, each as [ALIAS=]NAME[/PATH].",
    kPositional | kNeeded};

struct Joining {
  std::vector<std::string> members;
  std::vector<std::string> joins;
  bool keep_unmatched = false;

  void Fields(this auto& self, auto&& field) {
    field(self.members, kMembersField);
    field(self.joins, {"join",
                       "A condition; commas part those of a composite one. By default, "
                       "the likeliest suggestions.",
                       0, "A.X=B.Y"});
    field(self.keep_unmatched, {"keep_unmatched", "Keep every record of the first member."});
  }
};

// With no alias given, one is made from the name.
std::vector<Member> ParseMembers(std::span<const std::string> texts);

// Refuses with `bad_join`.
const Member& MemberCalled(const DataObject& object, std::string_view alias);

// The fields that the asker sees of a dataset, a linked dataset or FOLDER/PATH.
std::vector<FieldReport> FieldsAt(const datasets::Session& session, const std::string& text);

// Refuses with `bad_join` joins that leave a member unconnected.
void SaveDataObject(const datasets::Session& session, const catalog::Entry& entry,
                    const Joining& joining);

DataObject OpenDataObject(catalog::Catalog& catalog, const catalog::Entry& entry);

// Its SELECT, over the fields that the asker sees. Each is called ALIAS.FIELD.
std::string SqlOf(const datasets::Session& session, const DataObject& object);

// Those fields, with their members' tags.
std::vector<FieldReport> FieldsOf(const datasets::Session& session, const DataObject& object);

struct DataObjectReport {
  Heading heading;
  DataObject object;
  std::vector<FieldReport> schema;

  void Fields(this auto& self, auto&& field) {
    self.heading.Fields(field);
    self.object.Fields(field);
    field(self.schema, {"schema", "Its fields."});
  }
};

struct JoinProfile {
  JoinOn join;
  int64_t records = 0;
  int64_t matched = 0;
  int64_t match_rate = 0;

  void Fields(this auto& self, auto&& field) {
    self.join.Fields(field);
    field(self.records, {"records", "How many records `from` has."});
    field(self.matched, {"matched", "How many of them find one in `to`."});
    field(self.match_rate, {"match_rate", "In percent; 0 only for none, and 100 only for all."});
  }
};

struct DataObjectProfile {
  int64_t records = 0;
  std::vector<JoinProfile> joins;
  std::vector<FieldReport> schema;

  void Fields(this auto& self, auto&& field) {
    field(self.records, {"records", "How many records the joins give."});
    field(self.joins, {"joins", "Each join, by itself."});
    field(self.schema, {"schema", "Its fields, with their figures."});
  }
};

DataObjectProfile ProfileOf(const datasets::Session& session, const DataObject& object);

}  // namespace varve::lake
