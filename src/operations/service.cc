#include "operations/service.h"

#include <fmt/format.h>

#include <thread>

#include "access/credentials.h"
#include "access/grants.h"
#include "base/file.h"
#include "catalog/facts.h"

#include "jobs/nodes.h"
#include "operations/accounts.h"
#include "operations/housekeeping.h"
#include "operations/pairing.h"
#include "operations/perform.h"
#include "operations/run_job.h"
#include "operations/streams.h"

#include "custody/hold.h"
#include "sync/capture/slots.h"
#include "sync/webhooks.h"

namespace varve::operations {
namespace {

constexpr std::chrono::milliseconds kTendingStep{500};
constexpr std::chrono::minutes kExpiryStep{1};

std::filesystem::path RequireFolder(std::filesystem::path folder) {
  if (!std::filesystem::exists(folder) || std::filesystem::is_directory(folder)) return folder;
  throw Refusal("bad_path", fmt::format("The workspace {} is a file.", folder.string()),
                "Give -w a folder. It is made if it does not exist.");
}

// Nothing is read or written before the catalog is opened, so that is where the folder is held.
catalog::Catalog::Connect CatalogOf(const Shared& shared) {
  const Settings& settings = shared.settings;
  const custody::Places places{shared.folder, settings.storage, settings.catalog};
  return [places, hold = std::make_shared<custody::Hold>(places),
          connect = custody::CatalogAt(places, std::chrono::seconds(settings.lease_seconds))](
             bool create) {
    if (create && places.catalog.empty()) MakeFolders(places.folder);
    hold->Share();
    return connect(create);
  };
}

Call ServersOwnCall() {
  return {.principal = {.name = "varve", .identity = {.means = access::Means::kFolder}}};
}

}  // namespace

class Service::Parts {
 public:
  Parts(const std::filesystem::path& folder, Settings settings, engine::Runner& runner)
      : shared(folder, std::move(settings)),
        storage_(custody::StorageAt({RequireFolder(folder), shared.settings.storage})),
        connect_(CatalogOf(shared)),
        runner_(runner) {}

  ~Parts() { StopThreads(); }

  // It goes back to the idle ones when the last copy is dropped.
  std::shared_ptr<Connection> Borrow() {
    std::unique_ptr<Connection> connection;
    if (const std::lock_guard lock(mutex_); !idle_.empty()) {
      connection = std::move(idle_.back());
      idle_.pop_back();
    }
    if (!connection) {
      connection = std::make_unique<Connection>(*storage_, connect_, shared, runner_);
    }
    return {connection.release(), [this](Connection* used) {
              const std::lock_guard lock(mutex_);
              idle_.emplace_back(used);
            }};
  }

  void Join() { membership_.emplace(connect_, NewUuid(SystemRandom), SystemTime()); }

  void StartThreads(const FailureLog& log) {
    for (int64_t i = 0; i < shared.settings.job_workers; ++i) Repeat(log, {}, [this] { Work(); });
    const auto chore = [this](void (*function)(const Context&)) {
      return [this, function] { function(Borrow()->ContextFor(ServersOwnCall())); };
    };
    Repeat(log, kTendingStep, [this] { membership_->Keep(); });
    Repeat(log, kTendingStep, chore(TendJobs));
    Repeat(log, kExpiryStep, chore(RemoveExpired));
    const auto as_server = [this, log](const std::function<bool()>& abandoned,
                                       const std::function<void(const Context&)>& work) {
      Call call = ServersOwnCall();
      call.abandoned = [&] { return shared.stopping || (abandoned && abandoned()); };
      try {
        work(Borrow()->ContextFor(call));
      } catch (const std::exception&) {
        if (log) log(CurrentError());
      }
    };
    Repeat(log, kTendingStep, [this, streams = std::make_shared<Streams>(as_server)] {
      streams->Tend(Borrow()->ContextFor(ServersOwnCall()));
    });
    // These wait on other servers, so each has a thread to itself.
    Repeat(log, kTendingStep, [as_server] {
      as_server({}, [](const Context& context) {
        InTurn(context, "webhooks", [&] { sync::DeliverWebhooks(context.session); });
      });
    });
    Repeat(log, kExpiryStep, [as_server] {
      as_server({}, [](const Context& context) {
        InTurn(context, "slots", [&] { sync::ReleaseSlots(context.session); });
      });
    });
  }

  void StopThreads() {
    shared.stopping = true;
    shared.board.Announce();
    threads_.clear();
  }

  Shared shared;
  Pairing pairing;

 private:
  void Repeat(const FailureLog& log, std::chrono::milliseconds pause, std::function<void()> step) {
    threads_.emplace_back([this, log, pause, step = std::move(step)](const std::stop_token& stop) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      while (!shared.stopping) {
        std::chrono::milliseconds rest = pause;
        try {
          step();
        } catch (const std::exception&) {
          if (log) log(CurrentError());
          rest = std::max(pause, kTendingStep);
        }
        std::condition_variable_any().wait_for(lock, stop, rest, [] { return false; });
      }
    });
  }

  void Work() {
    const uint64_t news = shared.board.news();
    const std::shared_ptr<Connection> connection = Borrow();
    std::optional<jobs::Claim> claim =
        jobs::ClaimNext(connection->catalog(), membership_->id(), SystemTime());
    if (!claim) return shared.board.Wait(news);
    const std::string& id = claim->job.id;
    shared.board.Report(id, {});
    const std::shared_ptr<void> on_leaving(nullptr, [&](void*) { shared.board.Announce(id); });
    RunJob(*connection, shared, *claim);
  }

  std::unique_ptr<storage::Storage> storage_;
  catalog::Catalog::Connect connect_;
  engine::Runner& runner_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::optional<jobs::Membership> membership_;
  std::vector<std::jthread> threads_;
};

Service::Service(const std::filesystem::path& folder, Settings settings, engine::Runner* runner) {
  // One command has no use for a cache.
  if (runner == nullptr) settings.cache_mb = 0;
  parts_ = std::make_unique<Parts>(folder, std::move(settings),
                                   runner != nullptr ? *runner : engine::InProcess());
}

Service::~Service() = default;

Json Service::Perform(const Operation& operation, const Call& call, const Json& request) {
  const std::shared_ptr<Connection> connection = parts_->Borrow();
  const Context context = connection->ContextFor(call);
  operation.description.Writes() ? parts_->pairing.Pair(context) : parts_->pairing.Check(context);
  try {
    return operations::Perform(operation, context, request);
  } catch (Error& error) {
    HintAtLostCatalog(context, error);
    throw;
  }
}

access::Principal Service::ByKey(std::string_view secret) {
  return access::KeyHolder(parts_->Borrow()->catalog(), secret, SystemTime());
}

access::Principal Service::BySession(std::string_view secret) {
  return access::SessionHolder(parts_->Borrow()->catalog(), secret, SystemTime());
}

void Service::SignIn(const Vouched& person, const Call& call) {
  SignInVouched(parts_->Borrow()->ContextFor(call), person);
}

std::optional<std::string> Service::Start(const FailureLog& log) {
  const std::shared_ptr<Connection> connection = parts_->Borrow();
  const Call call = ServersOwnCall();
  const Context context = connection->ContextFor(call);
  context.catalog().Establish();
  parts_->pairing.Pair(context);
  parts_->Join();
  SetFact(context.catalog(), catalog::Fact::kServedUrl, parts_->shared.settings.public_url);
  const std::string& exports = parts_->shared.settings.exports_folder;
  if (!exports.empty()) MakeFolders(exports);
  SetFact(context.catalog(), catalog::Fact::kExportsFolder,
          exports.empty() ? "" : std::filesystem::absolute(exports).string());
  TidyAfterCrash(context);
  parts_->StartThreads(log);
  if (access::HasOwner(context.catalog())) return std::nullopt;
  return Invite(context, "").link;
}

void Service::Stop() { parts_->StopThreads(); }

void Service::CheckHealth() {
  parts_->Borrow()->catalog().Run("SELECT max(number) FROM migrations");
}

std::map<std::string, int64_t> Service::Figures() {
  const query::Cache::Figures cache = parts_->shared.cache.figures();
  std::map<std::string, int64_t> figures = {{"varve_cache_hits_total", cache.hits},
                                            {"varve_cache_misses_total", cache.misses},
                                            {"varve_cache_bytes", cache.bytes}};
  const std::shared_ptr<Connection> connection = parts_->Borrow();
  for (const jobs::State state :
       {jobs::State::kQueued, jobs::State::kRunning, jobs::State::kWaiting, jobs::State::kFailed}) {
    figures[fmt::format("varve_jobs_{}", Spelling(state))] =
        CountJobs(connection->catalog(), state);
  }
  return figures;
}

Error CurrentError() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return MachineFailure("out_of_memory",
                          "The machine ran out of memory. Nothing was half written.",
                          "Free some memory and try again.");
  } catch (const std::filesystem::filesystem_error& error) {
    return SystemFailure("use " + error.path1().string(), error.code().value());
  } catch (const std::exception& error) {
    return MachineFailure(
        "internal", std::string("varve failed: ") + error.what(),
        "This is a fault in varve. Please report it with the command that you ran.");
  }
}

}  // namespace varve::operations
