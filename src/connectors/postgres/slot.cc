#include "connectors/postgres/slot.h"

#include <fmt/format.h>

#include <thread>

#include "base/text.h"

namespace varve::connectors::postgres {

CapturedTable InspectTable(Link& link, const Relation& relation) {
  const std::string name = QuoteName(relation.schema) + "." + QuoteName(relation.name);
  const std::string id = QuoteText(name) + "::regclass";
  const TextRow facts =
      link.Run(fmt::format("SELECT current_setting('wal_level'), relkind, relreplident, "
                           "relpersistence, row_security_active(oid) FROM pg_class WHERE oid = {}",
                           id))
          .at(0);
  if (facts[0] != "logical") {
    throw Refusal("wrong_wal_level",
                  fmt::format("The server's wal_level is {}, and capturing changes needs logical.",
                              *facts[0]),
                  "Run `ALTER SYSTEM SET wal_level = logical` there, and restart it.");
  }
  if ((facts[1] != "r" && facts[1] != "p") || facts[3] != "p") {
    throw Refusal("source_refused",
                  fmt::format("{} is a view or is not logged, so it sends no changes.", name),
                  "Sync it on a schedule instead.");
  }
  if (facts[4] == "t") {
    throw Refusal(
        "source_refused",
        fmt::format(
            "Row security hides rows of {} from this user, and would not hide their changes.",
            name),
        "Connect as a user with BYPASSRLS, or sync the table on a schedule.");
  }
  CapturedTable table{.from = (facts[1] == "r" ? "ONLY " : "") + name,
                      .sends_whole_rows = facts[2] == "f"};
  // Publishing a table that lacks one would make the source refuse its own updates.
  for (const TextRow& part : link.Run(fmt::format(R"sql(
      SELECT oid::regclass, relreplident = 'f', pg_get_replica_identity_index(oid), relfilenode FROM pg_class
      WHERE oid = {0} OR oid IN (SELECT relid FROM pg_partition_tree({0}) WHERE isleaf) ORDER BY oid)sql",
                                                  id))) {
    if (part[1] == "f" && !part[2]) {
      throw Refusal(
          "no_replica_identity",
          fmt::format(
              "{} has no replica identity, so its updates and deletes do not say which row.",
              *part[0]),
          fmt::format("Give it a primary key; or run `ALTER TABLE {} REPLICA IDENTITY FULL`, and "
                      "give --key.",
                      *part[0]));
    }
    table.sends_whole_rows &= part[1] == "t";
    if (facts[1] == "p") table.partitions += *part[3] + " ";
  }
  if (table.sends_whole_rows &&
      !link
           .Run(fmt::format(
               "SELECT 1 FROM pg_index WHERE indrelid = {} AND indisprimary AND NOT indimmediate",
               id))
           .empty()) {
    throw Refusal(
        "source_refused",
        fmt::format("The primary key of {} is deferrable, so two rows can share it as they change.",
                    name),
        "Make it NOT DEFERRABLE, or sync the table on a schedule.");
  }
  table.key = FirstColumn(link.Run(fmt::format(R"sql(
      SELECT attname FROM pg_index, unnest(indkey::int2[]) WITH ORDINALITY k (number, place), pg_attribute
      WHERE indrelid = {0} AND coalesce(indexrelid = pg_get_replica_identity_index({0}), indisprimary)
        AND place <= indnkeyatts AND attrelid = indrelid AND attnum = number ORDER BY place)sql",
                                               id)));
  const std::vector<TextRow> columns = link.Run(fmt::format(R"sql(
      SELECT attname, concat_ws(' ', attrelid, attnum, atttypid, atttypmod) FROM pg_attribute
      WHERE attrelid = {} AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum)sql",
                                                            id));
  // An answer's description sees through domains.
  for (Field& field : link.Describe("SELECT * FROM " + table.from)) {
    const auto found =
        std::ranges::find_if(columns, [&](const TextRow& row) { return row[0] == field.name; });
    if (found != columns.end()) table.columns.push_back({std::move(field), *(*found)[1]});
  }
  return table;
}

NewSlot::NewSlot(Link& link, const std::string& name, const CapturedTable& table)
    : holder_(link.endpoint(), Link::Purpose::kReplication) {
  DropSlot(link, name);
  link.Run(fmt::format("CREATE PUBLICATION {} FOR TABLE {} WITH (publish_via_partition_root)", name,
                       table.from));
  const TextRow made =
      holder_.Run(fmt::format("CREATE_REPLICATION_SLOT {} LOGICAL pgoutput EXPORT_SNAPSHOT", name))
          .at(0);
  start = Lsn::Parse(made.at(1).value());
  snapshot = made.at(2).value();
}

bool ClaimSlot(Link& link, const std::string& name) {
  constexpr int kAttempts = 100;
  for (int attempt = 1;; ++attempt) {
    const std::vector<TextRow> slots =
        link.Run(fmt::format("SELECT wal_status, pg_terminate_backend(active_pid) FROM "
                             "pg_replication_slots WHERE slot_name = {}",
                             QuoteText(name)));
    if (slots.empty()) return false;
    if (!slots[0][1] || attempt == kAttempts) return slots[0][0] != "lost";
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

bool HasPublication(Link& link, const std::string& name) {
  return !link.Run("SELECT 1 FROM pg_publication_tables WHERE pubname = " + QuoteText(name))
              .empty();
}

void DropSlot(Link& link, const std::string& name) {
  ClaimSlot(link, name);
  link.Run(fmt::format(
      "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = {}",
      QuoteText(name)));
  link.Run("DROP PUBLICATION IF EXISTS " + name);
}

}  // namespace varve::connectors::postgres
