#include "operations/context.h"

#include <fmt/format.h>

#include "datasets/resolver.h"
#include "storage/folder_storage.h"

namespace varve::operations {
namespace {

std::filesystem::path RequireFolder(std::filesystem::path folder) {
  if (!std::filesystem::exists(folder) || std::filesystem::is_directory(folder)) return folder;
  throw Refusal("bad_path", fmt::format("The workspace {} is a file.", folder.string()),
                "Give -w a folder. It is made if it does not exist.");
}

}  // namespace

FolderWorkspace::FolderWorkspace(const std::filesystem::path& folder)
    : storage_(std::make_unique<storage::FolderStorage>(RequireFolder(folder))),
      catalog_(catalog::SqliteFile(storage_->Locate("catalog.db"))),
      workspace_{*storage_, catalog_},
      resolvers_(catalog_) {
  resolvers_.Register(catalog::Kind::kDataset, datasets::DatasetResolver(workspace_));
}

Context FolderWorkspace::ContextFor(access::Principal principal) {
  return {.session = {workspace_, std::move(principal)}, .resolvers = resolvers_};
}

}  // namespace varve::operations
