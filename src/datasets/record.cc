#include "datasets/record.h"

#include <fmt/format.h>

#include "base/binding.h"
#include "base/error.h"

namespace varve::datasets {

Json RecordToJson(const CommitRecord& record) { return ToJson(record); }

CommitRecord RecordFromJson(const Json& json) {
  if (json["format"].AsInt() > kRecordFormat) {
    throw Refusal("newer_workspace",
                  fmt::format("{} was written by a newer release of varve: its log has format {}, "
                              "and this release knows {}. Nothing was changed.",
                              json["dataset"].text(), json["format"].text(), kRecordFormat),
                  "Upgrade varve.");
  }
  return FromJson<CommitRecord>(json, "A commit's record", UnknownFields::kIgnore);
}

}  // namespace varve::datasets
