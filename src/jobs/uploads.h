// Files that callers have sent, which wait in staging/ to be reviewed or loaded.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "access/principal.h"
#include "base/calendar.h"
#include "base/clock.h"
#include "catalog/catalog.h"
#include "formats/input.h"
#include "storage/storage.h"

namespace varve::jobs {

// For one that no unfinished job needs.
constexpr int64_t kUploadLifeMicros = kMicrosPerDay;

struct Upload {
  static constexpr std::string_view kTable = "uploads";

  std::string id;
  std::string name;  // The caller's text. It is never a path here.
  int64_t bytes = 0;
  Instant created_at;
  std::string keeper_id;  // Who may use it.
  std::string job_id;     // The last job that was given it.

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id"});
    field(self.name, {"name"});
    field(self.bytes, {"bytes"});
    field(self.created_at, {"created_at"});
    field(self.keeper_id, {"keeper_id"});
    field(self.job_id, {"job_id"});
  }
};

using storage::Sink;

// Refuses with `bad_text` one that is blank or too long.
void CheckUploadName(const std::string& name);

// What `fill` gives its sink, as a file in the workspace's own folder that lasts as long as this.
class PassingFile {
 public:
  PassingFile(const std::filesystem::path& folder, const std::string& id, std::string name,
              const std::function<void(const Sink&)>& fill);
  PassingFile(const PassingFile&) = delete;
  PassingFile& operator=(const PassingFile&) = delete;
  ~PassingFile();

  const formats::Input& input() const { return input_; }

  // Removes those that a crash has left, where the folder's staging/ holds nothing else.
  static void RemoveOlder(const std::filesystem::path& folder, Instant before);

 private:
  explicit PassingFile(formats::Input input) : input_(std::move(input)) {}

  formats::Input input_;
};

class Uploads {
 public:
  Uploads(storage::Storage& storage, catalog::Catalog& catalog)
      : storage_(storage), catalog_(catalog) {}

  // Stores what `fill` gives its sink, and sets `bytes` and `keeper_id`. It is durable on return.
  void Add(const access::Principal& sender, Upload& upload,
           const std::function<void(const Sink&)>& fill);

  // Each refuses with `not_found` an id that is not of the sender's own upload. The last two refuse
  // with `conflict` one that another job has. What lies in a bucket is gathered into scratch files.
  std::vector<formats::Input> Gather(const access::Principal& sender,
                                     std::span<const std::string> ids);
  void GiveToJob(const access::Principal& sender, const std::string& id, const std::string& job_id);
  void Remove(const access::Principal& sender, const std::string& id);

  void RemoveThoseOfJob(const std::string& job_id);

  // Also removes the files, older than `strays_before`, of uploads that never ended.
  void RemoveExpired(Instant now, Instant strays_before);

 private:
  Upload Require(const access::Principal& sender, const std::string& id);
  void CheckFree(const Upload& upload);
  void Remove(const Upload& upload);

  storage::Storage& storage_;
  catalog::Catalog& catalog_;
};

}  // namespace varve::jobs
