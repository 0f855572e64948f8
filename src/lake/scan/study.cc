#include "lake/scan/study.h"

#include "base/text.h"
#include "datasets/write/transaction.h"

namespace varve::lake {
namespace {

constexpr int64_t kTableRowsProfiled = 1'000'000;

bool IsDocument(const std::string& lower_path) {
  constexpr std::string_view kEndings =
      " md rst html htm pdf doc docx ppt pptx odt rtf png jpg jpeg gif svg webp tif tiff mp3 wav "
      "mp4 mov avi mkv py sql sh js ipynb ";
  const size_t dot = lower_path.rfind('.');
  return dot != std::string::npos && kEndings.contains(" " + lower_path.substr(dot + 1) + " ");
}

void Read(const Session& session, Origin& origin, formats::Reader& reader, Study& study) {
  Resource& resource = study.resource;
  study.schema.columns = reader.findings().unknown;
  if (study.schema.columns.empty())
    throw Refusal("no_columns", resource.path + " has no fields.", "");
  Profiler profiler(study.schema.columns);
  bool is_whole = true;
  ReadExactly(reader, study.schema.columns, resource.path, [&](const Batch& batch) {
    StopIfCancelled(session);
    profiler.Add(batch);
    is_whole = origin.holds_files() || profiler.records() < kTableRowsProfiled;
    return is_whole;
  });
  resource.records = is_whole ? profiler.records() : origin.CountRecords(resource.path);
  study.profile = profiler.Finish();
  for (auto& [name, figures] : study.profile) figures.estimated |= !is_whole;
  if (!origin.holds_files()) return;
  resource.format = Spelling(reader.findings().files.front().format);
  study.schema.habits = reader.memory();
}

// They count only once the file is in a set, which it may join without being read again.
void AddPartitions(Study& study) {
  for (const Partition& partition : PartitionsOf(study.resource.folder)) {
    Tally tally(1'000);
    if (partition.value) tally.Add(*partition.value, study.resource.records);
    study.profile.try_emplace(partition.column, tally.Finish());
  }
}

}  // namespace

Study StudyResource(const Session& session, Origin& origin, const formats::ReadOptions& options,
                    Resource resource) {
  resource.pending = false;
  resource.format = resource.schema_id = resource.failure = "";
  resource.records = 0;
  if (origin.holds_files() && IsDocument(resource.lower_path)) return {std::move(resource)};
  try {
    Study study{resource};
    formats::Reader reader({origin.Fetch(resource)},
                           origin.holds_files() ? options : formats::ReadOptions(), {}, {});
    try {
      Read(session, origin, reader, study);
    } catch (const formats::Surprise&) {
      reader.StudyEverything();
      Read(session, origin, reader, study);
    }
    if (origin.holds_files()) AddPartitions(study);
    return study;
  } catch (const Error& error) {
    if (origin.StopsScan(error)) throw;
    const bool is_machines = error.blame == Blame::kMachine;
    resource.failure = is_machines ? "Reading it failed (" + error.code + ")."
                                   : std::string(Trim(error.message + " " + error.hint));
    if (is_machines || error.code.starts_with("source_")) resource.stamp.clear();
    return {std::move(resource)};
  }
}

}  // namespace varve::lake
