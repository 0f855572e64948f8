#include "http/serve.h"

#include "http/log.h"
#include "http/site.h"
#include "http/stop_signals.h"
#include "operations/service.h"
#include "operations/table.h"

namespace varve::http {
namespace {

void LogFailure(const Error& error) {
  Log("error", "background", {{"code", error.code}, {"message", error.message}});
}

}  // namespace

void Serve(const std::filesystem::path& workspace, Settings settings,
           const std::function<void(const Serving&)>& announce) {
  StopSignals signals;
  Listener listener(settings.listener);
  if (settings.workspace.public_url.empty()) settings.workspace.public_url = listener.url();

  const std::unique_ptr<engine::Runner> pool =
      engine::MakeWorkerPool(std::filesystem::canonical("/proc/self/exe"), settings.queries);
  const std::vector<operations::Operation> table = operations::AllOperations();
  operations::Service service(workspace, settings.workspace, pool.get());
  Site site(settings, service, table);

  announce({.url = listener.url(), .setup_link = service.Start(LogFailure)});
  Log("info", "started", {{"url", listener.url()}, {"version", VARVE_VERSION}});
  listener.Serve(std::bind_front(&Site::Serve, &site), [&] {
    signals.Wait();
    Log("info", "stopping", {});
  });
  service.Stop();
  Log("info", "stopped", {});
}

}  // namespace varve::http
