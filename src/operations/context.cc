#include "operations/context.h"

#include "lake/resolving.h"
#include "models/resolving.h"
#include "sync/syncing.h"

namespace varve::operations {

Connection::Connection(storage::Storage& storage, catalog::Catalog::Connect connect, Shared& shared,
                       engine::Runner& runner, Clock clock)
    : catalog_(std::move(connect)),
      workspace_{storage, catalog_, std::move(clock)},
      resolvers_(catalog_),
      shared_(shared),
      runner_(runner) {
  workspace_.source_roots = shared.settings.source_roots;
  workspace_.folder = shared.folder;
  workspace_.open_datasets = shared.open_datasets.get();
  workspace_.trino = shared.trino.get();
  workspace_.sync_if_live = [&shared](const datasets::Session& session,
                                      const catalog::Entry& entry) {
    sync::SyncIfLive(session, entry, [&] { shared.quota.CheckWritten(); });
  };
  models::RegisterKinds(workspace_, resolvers_);
  lake::RegisterKinds(workspace_, resolvers_);
}

Context Connection::ContextFor(const Call& call) {
  Context context{
      .session = {workspace_, call.principal, call.progress, &runner_, {call.abandoned}},
      .resolvers = resolvers_,
      .call = call,
      .shared = shared_};
  if (context.IsRemote()) {
    context.session.gather = [uploads = context.uploads(), &call](auto ids) mutable {
      return uploads.Gather(call.principal, ids);
    };
  }
  return context;
}

}  // namespace varve::operations
