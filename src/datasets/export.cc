#include "datasets/export.h"

#include "datasets/history/versions.h"
#include "datasets/output_file.h"

namespace varve::datasets {

Exported Export(Workspace& workspace, const ExportRequest& request) {
  const formats::Format format = OutputFormat(request.file, request.format);
  const Dataset dataset =
      OpenVersion(workspace, catalog::RequireLive(workspace.catalog, request.name), request.at);
  RequireStructure(dataset);
  const Columns columns = dataset.layout.Stored();
  const RowFiles files = dataset.Files();
  OutputFile output(request.file, {format, request.for_spreadsheet}, columns);
  for (size_t file = 0; file < files.size(); ++file) {
    ScanFile(files, file, columns, [&](const Batch& batch, Place) { output.Write(batch); });
  }
  return {.dataset = dataset.name(),
          .file = request.file,
          .format = format,
          .reading = ReadingOf(dataset.standing(), workspace.clock()),
          .rows = CountRows(files),
          .bytes = output.Publish()};
}

}  // namespace varve::datasets
