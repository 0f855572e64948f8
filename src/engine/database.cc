#include "engine/database.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <duckdb/common/local_file_system.hpp>
#include <duckdb/common/virtual_file_system.hpp>
#include <duckdb/main/client_context.hpp>
#include <duckdb/main/connection.hpp>
#include <duckdb/main/database.hpp>
#include <filesystem>
#include <thread>

#include "base/clock.h"

namespace varve::engine {
namespace {

// Each thread has a stack, and buffers that cannot spill.
constexpr size_t kBytesPerThread = size_t{256} << 20U;

// Takes a path as it is written, never as a pattern, and keeps spilled rows from other users.
class ExactFileSystem : public duckdb::LocalFileSystem {
 public:
  duckdb::vector<duckdb::OpenFileInfo> Glob(const std::string& path, duckdb::FileOpener*) override {
    return {duckdb::OpenFileInfo(path)};
  }

  void CreateDirectory(const std::string& path,
                       duckdb::optional_ptr<duckdb::FileOpener> opener) override {
    LocalFileSystem::CreateDirectory(path, opener);
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  }
};

// DuckDB gets half of what the machine or this process's cap allows, since its limit is not hard
// and whoever takes the rows needs memory too.
void FitToMemory(duckdb::DBConfig& config) {
  size_t bytes = duckdb::DBConfig::GetSystemAvailableMemory(*config.file_system);
  if (rlimit cap{}; getrlimit(RLIMIT_DATA, &cap) == 0) bytes = std::min(bytes, cap.rlim_cur);
  config.options.maximum_memory = bytes / 2;
  config.options.maximum_threads = std::clamp<size_t>(
      bytes / kBytesPerThread, 1, duckdb::DBConfig::GetSystemMaxThreads(*config.file_system));
}

std::string SpillPrefix() {
  const char* parent = std::getenv("TMPDIR");
  return fmt::format("{}/varve-spill-", parent != nullptr && *parent != '\0' ? parent : "/tmp");
}

duckdb::DuckDB Start(const std::string& spill_folder) {
  duckdb::DBConfig config;
  config.file_system =
      duckdb::make_uniq<duckdb::VirtualFileSystem>(duckdb::make_uniq<ExactFileSystem>());
  duckdb::DBConfigOptions& options = config.options;
  options.enable_external_access = false;
  options.autoload_known_extensions = false;
  options.autoinstall_known_extensions = false;
  options.enable_external_file_cache = false;
  options.temporary_directory = spill_folder;
  FitToMemory(config);
  config.AddAllowedDirectory(spill_folder);

  duckdb::DuckDB database(nullptr, &config);
  duckdb::Connection connection(database);
  for (const char* step : {"SET GLOBAL TimeZone = 'UTC'", "SET GLOBAL Calendar = 'gregorian'",
                           "SET GLOBAL lock_configuration = true"}) {
    if (const auto result = connection.Query(step); result->HasError()) result->ThrowError();
  }
  return database;
}

}  // namespace

struct Database::Started {
  std::string spill_folder = SpillPrefix() + NewUuid(SystemRandom);
  duckdb::DuckDB database = Start(spill_folder);
};

// The spare is never ended, since a process that exits has no need to.
std::unique_ptr<Database::Started> Database::Swap(std::unique_ptr<Started> spare) {
  static std::atomic<Started*> kept = nullptr;
  return std::unique_ptr<Started>(kept.exchange(spare.release()));
}

Database::Database(std::span<const std::string> readable_paths) : started_(Swap(nullptr)) {
  if (!started_ || !started_->spill_folder.starts_with(SpillPrefix())) {
    started_ = std::make_unique<Started>();
  }
  duckdb::DBConfig& config = started_->database.instance->config;
  config.options.allowed_paths.clear();
  for (const std::string& path : readable_paths) config.AddAllowedPath(path);
  connection_ = std::make_unique<duckdb::Connection>(started_->database);
  connection_->BeginTransaction();
}

// One of DuckDB's own threads may still be letting go of a policy's connection. If it were the last
// to hold the database, it would have to join itself, and the process would abort.
Database::~Database() {
  constexpr int kMostPauses = 100'000;
  connection_->Interrupt();
  connection_.reset();
  const auto& instance = started_->database.instance;
  for (int pauses = 0; instance.use_count() > 1 && pauses < kMostPauses; ++pauses) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  std::error_code unknown;
  const bool has_spilled = std::filesystem::exists(started_->spill_folder, unknown);
  if (is_reusable_ && !has_spilled && instance.use_count() == 1 &&
      !duckdb::ValidChecker::IsInvalidated(*instance.get())) {
    Swap(std::move(started_));
  }
}

const std::string& Database::spill_folder() const { return started_->spill_folder; }

}  // namespace varve::engine
