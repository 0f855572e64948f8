// The operations that bring rows in.
#include "datasets/edit.h"
#include "datasets/load.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

datasets::Outcome Load(const Context& context, const datasets::LoadRequest& request) {
  return datasets::Load(context.session, request);
}

datasets::Outcome Edit(const Context& context, const datasets::EditRequest& request) {
  return datasets::Edit(context.session, context.resolvers, request);
}

}  // namespace

std::vector<Operation> WritingOperations() {
  return {
      Define({"datasets.load", "load", "Load files into a dataset, as one version.",
              Permission::kWrite},
             Load),
      Define({"datasets.edit", "edit", "Change rows with one INSERT, UPDATE, DELETE or MERGE.",
              Permission::kWrite},
             Edit),
  };
}

}  // namespace varve::operations
