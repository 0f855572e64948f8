// All of the outside world that datasets touch, and who is touching it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "access/principal.h"
#include "base/clock.h"
#include "catalog/catalog.h"
#include "connectors/setting.h"
#include "engine/runner.h"
#include "formats/input.h"
#include "query/resolvers.h"
#include "storage/storage.h"

namespace varve::trino {
class Cluster;
}  // namespace varve::trino

namespace varve::datasets {

class OpenDatasets;
struct Session;

// Something that a change would break.
struct Breakage {
  catalog::Entry entry;
  std::string why;
};

struct Workspace {
  storage::Storage& storage;
  catalog::Catalog& catalog;
  Clock clock = SystemTime;
  Random random = SystemRandom;

  // On this machine. It is `storage` itself, unless that is a bucket.
  std::filesystem::path folder;

  OpenDatasets* open_datasets = nullptr;  // Null in a process that runs one command.
  const trino::Cluster* trino = nullptr;  // Null unless the settings name one.

  // The layers above supply these, for the kinds of named thing that they add.
  const query::Resolvers* resolvers = nullptr;
  std::function<std::vector<Breakage>(const Session&, const catalog::Entry&,
                                      const std::optional<query::Supposition>&)>
      find_breakage;
  std::function<void(const Session&, const catalog::Entry&)> sync_if_live;

  std::vector<std::string> source_roots;  // The folders that connections made on a server may read.
};

// Told, one call at a time, how far a long write has come: in bytes of its input, and in rows.
using Progress = std::function<void(uint64_t bytes, uint64_t total_bytes, int64_t rows)>;

// One person's request to a workspace.
struct Session {
  Workspace& workspace;
  access::Principal principal;
  Progress progress;  // May be empty.

  // Where the asker's SQL runs, and what tells it to stop. A job's write stops too, until it lands.
  engine::Runner* runner = &engine::InProcess();
  engine::Watch watch;

  // From the names in a request to files. On a server they name uploads, and never paths.
  std::function<std::vector<formats::Input>(std::span<const std::string>)> gather =
      formats::GatherInputs;

  // Set in a job. Its load takes this id, lands at most once, and may wait for an approval.
  std::string job_id;

  query::Asking Asking() const { return {principal, runner, watch}; }

  connectors::Setting Connecting() const {
    return {workspace.catalog, workspace.storage, workspace.source_roots, watch.abandoned,
            workspace.folder};
  }
};

}  // namespace varve::datasets
