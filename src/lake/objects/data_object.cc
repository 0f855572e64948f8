#include "lake/objects/data_object.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/range.h"
#include "base/text.h"
#include "catalog/dependencies.h"
#include "datasets/seen.h"
#include "engine/sql_text.h"
#include "lake/objects/suggest_joins.h"
#include "lake/selecting.h"
#include "query/page.h"

namespace varve::lake {
namespace {

using engine::QuoteName;

constexpr int64_t kMostMembers = 16;
constexpr int64_t kMostConditions = 64;
constexpr int64_t kRecordsProfiled = 1'000'000;

// By the members' aliases.
using Fields = std::map<std::string, std::vector<FieldReport>>;

Fields FieldsByMember(const Session& session, const DataObject& object) {
  Fields fields;
  for (const Member& member : object.members)
    fields[member.alias] = FieldsAt(session, member.address);
  return fields;
}

Error BadJoin(std::string message) {
  return Refusal("bad_join", std::move(message),
                 "Give --join A.X=B.Y for each pair, where A and B are members' aliases. "
                 "`varve data-objects suggest` offers some.");
}

// An alias, and the exact name of one of its fields.
std::pair<std::string, std::string> SideOf(const DataObject& object, const Fields& fields,
                                           std::string_view text) {
  const size_t dot = text.find('.');
  if (dot == std::string_view::npos)
    throw BadJoin(fmt::format("\"{}\" is not ALIAS.FIELD.", Shorten(text)));
  const std::string& alias = MemberCalled(object, text.substr(0, dot)).alias;
  Columns columns;
  for (const FieldReport& field : fields.at(alias)) columns.push_back({.name = field.name});
  return {alias, columns[RequireColumn(columns, text.substr(dot + 1), "--join")].name};
}

JoinOn ParseJoin(const DataObject& object, const Fields& fields, const std::string& text) {
  JoinOn join;
  const std::vector<std::string> conditions = Split(text, ',');
  CheckRange("The number of a join's conditions", std::ssize(conditions), 1, kMostConditions);
  for (const std::string& condition : conditions) {
    const std::vector<std::string> sides = Split(condition, '=');
    if (sides.size() != 2) throw BadJoin(fmt::format("\"{}\" is not A.X=B.Y.", Shorten(condition)));
    auto from = SideOf(object, fields, Trim(sides[0]));
    auto to = SideOf(object, fields, Trim(sides[1]));
    if (join.from.empty()) join = {from.first, {}, to.first, {}};
    if (from.first == join.to) std::swap(from, to);
    if (from.first != join.from || to.first != join.to || join.from == join.to) {
      throw BadJoin(
          fmt::format("\"{}\" does not join two members. To join something to itself, "
                      "make it a member twice.",
                      Shorten(text)));
    }
    join.from_fields.push_back(from.second);
    join.to_fields.push_back(to.second);
  }
  return join;
}

// The likeliest joins that connect the members, with no circle.
std::vector<JoinOn> Likeliest(const JoinGraph& graph) {
  std::map<std::string, std::string> island;
  for (const Member& member : graph.members) island[member.alias] = member.alias;
  std::vector<JoinOn> joins;
  for (const SuggestedJoin& suggested : graph.joins) {
    const std::string from = island[suggested.join.from];
    const std::string to = island[suggested.join.to];
    if (from == to) continue;
    joins.push_back(suggested.join);
    for (auto& [alias, own] : island) own = own == from ? to : own;
  }
  return joins;
}

const Type& TypeOf(const Fields& fields, const std::string& alias, const std::string& name) {
  const auto field = std::ranges::find(fields.at(alias), name, &FieldReport::name);
  if (field != fields.at(alias).end()) return field->type;
  throw Refusal("bad_join",
                fmt::format("It joins on a field of {} that is gone, or hidden from you.", alias),
                "Ask its owner to set its joins again.");
}

// Values of unlike types are compared as text, so that a wrong join matches nothing and never
// fails.
std::string ConditionSql(const Fields& fields, const JoinOn& join) {
  std::vector<std::string> conditions;
  for (size_t i = 0; i < join.from_fields.size(); ++i) {
    const Type& from = TypeOf(fields, join.from, join.from_fields[i]);
    const Type& to = TypeOf(fields, join.to, join.to_fields[i]);
    conditions.push_back(
        fmt::format("{0}.{1}{4} = {2}.{3}{4}", QuoteName(join.from), QuoteName(join.from_fields[i]),
                    QuoteName(join.to), QuoteName(join.to_fields[i]),
                    from == to || (from.is_number() && to.is_number()) ? "" : "::VARCHAR"));
  }
  return Join(conditions, " AND ");
}

std::string TableSql(const Member& member) {
  return QuoteName(member.address) + " AS " + QuoteName(member.alias);
}

std::string SelectSql(const DataObject& object, const Fields& fields) {
  std::set<std::string> placed = {object.members.front().alias};
  std::string from = TableSql(object.members.front());
  for (size_t round = 1; round < object.members.size(); ++round) {
    for (const Member& member : object.members) {
      std::vector<std::string> conditions;
      for (const JoinOn& join : object.joins) {
        if (!placed.contains(member.alias) &&
            ((join.from == member.alias && placed.contains(join.to)) ||
             (join.to == member.alias && placed.contains(join.from)))) {
          conditions.push_back(ConditionSql(fields, join));
        }
      }
      if (conditions.empty()) continue;
      from += fmt::format(" {}JOIN {} ON {}", object.keep_unmatched ? "LEFT " : "",
                          TableSql(member), Join(conditions, " AND "));
      placed.insert(member.alias);
    }
  }
  std::vector<std::string> selected;
  for (const Member& member : object.members) {
    if (!placed.contains(member.alias))
      throw BadJoin(
          fmt::format("No join connects {} with {}.", member.alias, object.members.front().alias));
    selected.push_back(
        fmt::format(R"(COLUMNS({}.*) AS "{}.\0")", QuoteName(member.alias), member.alias));
  }
  return fmt::format("SELECT {} FROM {}", Join(selected), from);
}

std::vector<catalog::Need> NeedsOf(catalog::Catalog& catalog, const DataObject& object) {
  std::vector<catalog::Need> needs;
  for (const Member& member : object.members) {
    const catalog::Entry entry = catalog::RequireLive(catalog, Address::Parse(member.address).name);
    needs.push_back({entry.id});
    for (const JoinOn& join : object.joins) {
      if (entry.StaysInPlace() || (join.from != member.alias && join.to != member.alias)) continue;
      for (const std::string& name : join.from == member.alias ? join.from_fields : join.to_fields)
        needs.push_back({entry.id, name});
    }
  }
  return needs;
}

}  // namespace

std::string JoinOn::Condition() const {
  std::vector<std::string> conditions;
  conditions.reserve(from_fields.size());
  for (size_t i = 0; i < from_fields.size(); ++i)
    conditions.push_back(fmt::format("{}.{}={}.{}", from, from_fields[i], to, to_fields[i]));
  return Join(conditions, ",");
}

std::vector<Member> ParseMembers(std::span<const std::string> texts) {
  UniqueNames aliases;
  std::vector<Member> members;
  for (const std::string& text : texts) {
    const size_t equals = text.find('=');
    const bool has_alias = equals < text.find('/');
    const std::string address = Address::Parse(text.substr(has_alias ? equals + 1 : 0)).ToString();
    const std::string stem = address.substr(0, address.find("/*."));
    const std::string name = stem.substr(stem.rfind('/') + 1);
    const std::string wanted = has_alias
                                   ? DatasetName::Parse(Lower(text.substr(0, equals))).ToString()
                                   : DatasetNameFor(name.substr(0, name.find('.')));
    members.push_back({aliases.Claim(wanted), address});
    if (has_alias && members.back().alias != wanted)
      throw BadJoin(fmt::format("Two members have the alias {}.", wanted));
  }
  return members;
}

const Member& MemberCalled(const DataObject& object, std::string_view alias) {
  std::vector<std::string> aliases;
  for (const Member& member : object.members) {
    if (EqualIgnoringCase(member.alias, alias)) return member;
    aliases.push_back(member.alias);
  }
  throw BadJoin(
      fmt::format("No member has the alias \"{}\". They are: {}.", Shorten(alias), Join(aliases)));
}

std::vector<FieldReport> FieldsAt(const Session& session, const std::string& text) {
  Lens lens(session);
  const Address address = Address::Parse(text);
  const catalog::Entry entry = access::RequireLive(lens.catalog(), session.principal, address.name,
                                                   access::Permission::kRead);
  if (IsFolder(entry) || entry.kind == catalog::Kind::kLinked) {
    const Selection selection = SelectAt(lens, entry, address.path);
    RequireRecords(selection);
    return FieldsOf(lens, selection);
  }
  if (!address.path.empty()) RequireKind(entry, catalog::Kind::kSource);
  const datasets::Dataset dataset = OpenStructured(session.workspace, address.name);
  const datasets::Seen seen(session, dataset);
  const std::vector<catalog::Tagging> tags = TagsAt(lens.catalog(), entry.id, "");
  std::vector<FieldReport> fields;
  for (const Column& column : seen.layout().structure.columns) {
    FieldReport& field = fields.emplace_back(column.name, column.type, column.name, column.type);
    field.masked = !seen.ShowsPlainly(column.name);
    AddTags(field, tags, seen.is_whole());
  }
  return fields;
}

void SaveDataObject(const Session& session, const catalog::Entry& entry, const Joining& joining) {
  catalog::Catalog& catalog = session.workspace.catalog;
  CheckRange("The number of members", std::ssize(joining.members), 2, kMostMembers);
  CheckRange("The number of joins", std::ssize(joining.joins), 0, kMostConditions);
  DataObject object{ParseMembers(joining.members), {}, joining.keep_unmatched};
  const Fields fields = FieldsByMember(session, object);
  if (joining.joins.empty()) object.joins = Likeliest(SuggestJoins(session, joining.members));
  for (const std::string& join : joining.joins)
    object.joins.push_back(ParseJoin(object, fields, join));
  SelectSql(object, fields);
  SaveEntry(session, entry, [&] {
    const std::vector<catalog::Need> needs = NeedsOf(catalog, object);
    if (catalog::Reaches(catalog, needs, entry.id)) {
      throw Refusal("cycle", fmt::format("{} would be built on itself.", entry.name),
                    "Leave out whatever is derived from it.");
    }
    catalog::SetNeeds(catalog, entry.id, needs);
    StoreOutline(catalog, entry, ToJson(object));
  });
}

DataObject OpenDataObject(catalog::Catalog& catalog, const catalog::Entry& entry) {
  RequireKind(entry, catalog::Kind::kDataObject);
  return FromJson<DataObject>(OutlineOf(catalog, entry), "A data object");
}

std::string SqlOf(const Session& session, const DataObject& object) {
  return SelectSql(object, FieldsByMember(session, object));
}

std::vector<FieldReport> FieldsOf(const Session& session, const DataObject& object) {
  Fields fields = FieldsByMember(session, object);
  for (const JoinOn& join : object.joins) ConditionSql(fields, join);
  std::vector<FieldReport> all;
  for (const Member& member : object.members) {
    for (FieldReport& field : fields.at(member.alias)) {
      field.name = member.alias + "." + field.name;
      all.push_back(std::move(field));
    }
  }
  return all;
}

DataObjectProfile ProfileOf(const Session& session, const DataObject& object) {
  const Fields fields = FieldsByMember(session, object);
  const engine::Select whole(SelectSql(object, fields));
  const query::BoundNames bound = session.workspace.resolvers->Bind(session.Asking(), whole, {});
  const auto count = [&](const std::string& rest) {
    const auto rows = session.runner->Run(engine::Select("SELECT count(*) FROM " + rest),
                                          bound.bindings, {}, session.watch);
    return query::FirstPage(*rows, 1, SIZE_MAX).rows.front().front().AsInt();
  };
  DataObjectProfile profile{.records = count("(" + whole.sql() + ")"),
                            .schema = FieldsOf(session, object)};
  for (const JoinOn& join : object.joins) {
    const std::string from = TableSql(MemberCalled(object, join.from));
    const int64_t records = count(from);
    const int64_t matched =
        count(fmt::format("{} WHERE EXISTS (FROM {} WHERE {})", from,
                          TableSql(MemberCalled(object, join.to)), ConditionSql(fields, join)));
    profile.joins.push_back(
        {join, records, matched, matched == 0 ? 0 : std::max<int64_t>(1, 100 * matched / records)});
  }
  const auto rows =
      session.runner->Run(engine::Select(fmt::format("{} LIMIT {}", whole.sql(), kRecordsProfiled)),
                          bound.bindings, {}, session.watch);
  Profiler profiler(rows->columns());
  while (const Batch batch = rows->Next()) profiler.Add(batch);
  Profile figures = profiler.Finish();
  for (FieldReport& field : profile.schema) {
    AddFigures(field, figures[field.name]);
    field.estimated |= profile.records > kRecordsProfiled;
  }
  return profile;
}

}  // namespace varve::lake
