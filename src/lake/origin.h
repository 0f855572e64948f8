// A source that has been opened: the one place where files and tables look alike.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "connectors/database.h"
#include "connectors/file_store.h"
#include "formats/reader.h"
#include "lake/resource.h"
#include "lake/source.h"

namespace varve::lake {

struct Listed {
  std::string path;
  ResourceKind kind = ResourceKind::kFile;
  int64_t bytes = 0;
  std::optional<Instant> modified_at;
  std::string stamp;
};

// Of files, safe from several threads.
class Origin {
 public:
  // Refuses with `wrong_kind` what holds neither files nor tables.
  Origin(const Session& session, const connectors::Endpoint& endpoint);
  Origin(const Session& session, const Source& source);

  bool holds_files() const { return files_ != nullptr; }

  void CheckAnswers();

  // Whether it is the source as a whole or this machine that has failed, and not one resource. To
  // tell, it may ask the source again, and refuse as that does.
  bool StopsScan(const Error& error);

  // Without litter or the workspace's own files. A Delta table is one table, which Fetch refuses.
  // A database's table is SCHEMA/NAME, and its stamp comes from its columns and its row count.
  std::vector<Listed> List(const std::string& folder, connectors::Depth depth);

  // Gives these files, which are sorted by path, today's stamps and sizes. Refuses with
  // `source_changed` if one has gone.
  void Restamp(std::span<Resource> files);

  formats::Input Fetch(const Resource& resource);
  int64_t CountRecords(const std::string& table_path);

 private:
  std::vector<Listed> ListFiles(const std::string& folder, connectors::Depth depth);
  std::vector<Listed> ListTables(const std::string& folder, connectors::Depth depth);
  std::string From(const std::string& table_path);

  std::unique_ptr<connectors::FileStore> files_;
  std::shared_ptr<connectors::Database> database_;
  std::vector<std::string> own_folders_;  // Of the workspace, that lie in it. With a last slash.
};

// Gives each batch to `take` until that gives false, on the calling thread. Refuses a record that
// does not fit, as a load would, and throws formats::Surprise as the reader does.
void ReadExactly(formats::Reader& reader, const Columns& columns, const std::string& name,
                 const std::function<bool(const Batch&)>& take);

// Refuses options with which no file could be read.
void CheckReadOptions(const formats::ReadOptions& options);

Error SourceChanged(std::string_view what);

}  // namespace varve::lake
