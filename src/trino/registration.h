// The tables of one query, registered with Trino's Delta connector for as long as it runs.
//
// Each is a log of one commit, under trino/ID/NAME/, that lists the files of one version where they
// lie. So Trino needs no time travel. The log has no statistics by which Trino could misjudge a
// file, and declares timestamps zoneless, since Trino cuts the others to milliseconds.
#pragma once

#include <string>
#include <vector>

#include "base/clock.h"
#include "engine/select.h"
#include "storage/storage.h"
#include "trino/cluster.h"

namespace varve::trino {

// What a query needs of a workspace.
struct Setting {
  const Cluster& cluster;
  storage::Storage& storage;
  Clock clock;
  Random random;
};

class Registration {
 public:
  explicit Registration(Setting setting);
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;

  // Removes it all. What it cannot is left for RemoveLeftovers.
  ~Registration();

  // What Trino calls the table once it is registered, as SQL.
  std::string NameOf(const std::string& table) const;

  // Once. The bindings are of datasets' files. `abandoned` may be empty.
  void Register(const std::vector<std::string>& tables, const engine::Bindings& bindings,
                const std::function<bool()>& abandoned);

 private:
  void WriteLog(const std::string& table, const engine::Binding& binding);

  Setting setting_;
  std::string id_;
  std::vector<std::string> tables_;
};

// Removes the registrations that a crash or an outage left over a day ago. It passes over any that
// Trino will not let go of now.
void RemoveLeftovers(const Setting& setting);

// What Trino says of an error, on one line and without the place of the workspace's storage.
std::string WordsOf(const Json& error, const storage::Storage& storage);

}  // namespace varve::trino
