// What an operator can set about a workspace, whichever door serves it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/fields.h"

namespace varve::operations {

struct Settings {
  std::string storage;
  std::string catalog;
  int64_t lease_seconds = 15;
  std::string trino_url;
  std::string trino_catalog = "delta";
  std::string trino_password;
  std::string public_url;
  int64_t quota_mb = 0;
  int64_t cache_mb = 256;
  int64_t job_workers = 2;
  int64_t session_hours = 168;
  int64_t export_days = 7;
  std::string exports_folder;
  std::vector<std::string> source_roots;
  std::string model_url;
  std::string model_name;
  std::string model_key;
  bool model_sees_values = false;
  int64_t model_seconds = 60;

  void Fields(this auto& self, auto&& field) {
    field(self.storage, {"storage", "A bucket for the tables, in place of the folder.", 0, "URL"});
    field(self.catalog, {"catalog", "A PostgreSQL database for the catalog, in place of a file.",
                         kPrivate, "URL"});
    field(self.lease_seconds, {"lease_seconds", "How long a silent node keeps its work."});
    field(self.trino_url, {"trino_url", "A Trino coordinator, for --engine trino.", 0, "URL"});
    field(self.trino_catalog, {"trino_catalog", "Its Delta Lake catalog.", 0, "NAME"});
    field(self.trino_password, {"trino_password", "The password of its user.", kPrivate});
    field(self.public_url, {"public_url", "The address that people use, for links."});
    field(self.quota_mb, {"quota_mb", "The most that the workspace may hold; 0 for no limit."});
    field(self.cache_mb, {"cache_mb", "Memory for cached previews, profiles and answers."});
    field(self.job_workers, {"job_workers", "How many jobs run at once."});
    field(self.session_hours, {"session_hours", "How long a sign-in lasts."});
    field(self.export_days, {"export_days", "How long an export is kept."});
    field(self.exports_folder,
          {"exports_folder", "Where exports are kept; by default in the workspace.", 0, "DIR"});
    field(
        self.source_roots,
        {"source_roots", "The folders of this machine that connections may read.", kCommas, "A,B"});
    field(self.model_url,
          {"model_url", "An OpenAI-compatible endpoint, for suggestions.", 0, "URL"});
    field(self.model_name, {"model_name", "The model to ask there.", 0, "NAME"});
    field(self.model_key, {"model_key", "Its API key.", kPrivate});
    field(self.model_sees_values,
          {"model_sees_values", "Let the model see sample values that the asker may see."});
    field(self.model_seconds, {"model_seconds", "How long to wait for the model."});
  }
};

}  // namespace varve::operations
