// What an operation gets besides its request.
#pragma once

#include <string>

#include "datasets/workspace.h"
#include "jobs/exports.h"
#include "jobs/uploads.h"
#include "operations/call.h"
#include "operations/shared.h"
#include "query/resolvers.h"

namespace varve::operations {

struct Context {
  datasets::Session session;  // Its principal is not the call's where an admin looks as another.
  const query::Resolvers& resolvers;
  const Call& call;
  Shared& shared;

  datasets::Workspace& workspace() const { return session.workspace; }
  catalog::Catalog& catalog() const { return workspace().catalog; }
  const access::Principal& asker() const { return session.principal; }
  Instant Now() const { return workspace().clock(); }
  std::string NewId() const { return NewUuid(workspace().random); }
  jobs::Uploads uploads() const { return {workspace().storage, catalog()}; }
  jobs::Exports exports() const { return {workspace().storage, catalog()}; }

  // Whether the caller is anyone but the folder's owner, and so has no files on this machine.
  bool IsRemote() const { return !call.principal.Is(access::Means::kFolder); }
};

// One thread's way into a workspace, with each kind of named thing registered.
class Connection {
 public:
  Connection(storage::Storage& storage, catalog::Catalog::Connect connect, Shared& shared,
             engine::Runner& runner, Clock clock = SystemTime);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  // The call must outlive it.
  Context ContextFor(const Call& call);

  catalog::Catalog& catalog() { return catalog_; }

 private:
  catalog::Catalog catalog_;
  datasets::Workspace workspace_;
  query::Resolvers resolvers_;
  Shared& shared_;
  engine::Runner& runner_;
};

}  // namespace varve::operations
