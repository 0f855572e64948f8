// What a door hands to an operation besides its request.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "datasets/workspace.h"
#include "query/resolvers.h"

namespace varve::operations {

struct Context {
  datasets::Session session;
  const query::Resolvers& resolvers;

  // Takes an answer's rows as they come, if the door can show them so.
  std::function<void(std::string_view)> stream;

  datasets::Workspace& workspace() const { return session.workspace; }
};

// A workspace in a folder, with each kind of named thing registered. Opening one makes nothing.
class FolderWorkspace {
 public:
  explicit FolderWorkspace(const std::filesystem::path& folder);

  Context ContextFor(access::Principal principal);

 private:
  std::unique_ptr<storage::Storage> storage_;
  catalog::Catalog catalog_;
  datasets::Workspace workspace_;
  query::Resolvers resolvers_;
};

}  // namespace varve::operations
