#include "datasets/export.h"

#include <arrow/record_batch.h>

#include "datasets/history/versions.h"
#include "datasets/output_file.h"
#include "datasets/seen.h"
#include "datasets/write/transaction.h"

namespace varve::datasets {

Exported Export(const Session& session, const ExportRequest& request) {
  Workspace& workspace = session.workspace;
  const formats::Format format = OutputFormat(request.file, request.format);
  const Dataset dataset =
      OpenVersion(workspace, catalog::RequireLive(workspace.catalog, request.name), request.at);
  RequireStructure(dataset);
  const Seen seen(session, dataset);
  const Columns columns = seen.layout().Stored();
  const RowFiles files = dataset.Files();
  OutputFile output(request.file, {format, request.for_spreadsheet}, columns);
  int64_t rows = 0;
  const auto write = [&](const Batch& batch, Place) {
    StopIfCancelled(session);
    output.Write(batch);
    rows += batch->num_rows();
  };
  if (seen.is_whole()) {
    for (size_t file = 0; file < files.size(); ++file) ScanFile(files, file, columns, write);
  } else {
    const auto answer = seen.Read(files);
    while (const Batch batch = answer->Next()) write(batch, {});
  }
  return {.dataset = dataset.name(),
          .file = request.file,
          .format = format,
          .reading = request.at ? ReadingOf(dataset.standing(), workspace.clock())
                                : LatestReading(session, dataset.entry, dataset.standing()),
          .rows = rows,
          .bytes = output.Publish()};
}

}  // namespace varve::datasets
