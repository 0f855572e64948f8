// The operations that bring rows in.
#include "datasets/adopt.h"
#include "datasets/edit.h"
#include "datasets/inspect.h"
#include "datasets/load.h"
#include "datasets/sample/fill.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

datasets::Outcome Load(const Context& context, const datasets::LoadRequest& request) {
  return datasets::Load(context.session, request);
}

datasets::Outcome Edit(const Context& context, const datasets::EditRequest& request) {
  return datasets::Edit(context.session, context.resolvers, request);
}

datasets::Inspection Inspect(const Context& context, const datasets::InspectRequest& request) {
  return datasets::Inspect(context.session, request);
}

datasets::Adopted Adopt(const Context& context, const datasets::AdoptRequest& request) {
  return datasets::Adopt(context.session, request);
}

datasets::Filled Fill(const Context& context, const datasets::FillRequest& request) {
  return datasets::Fill(context.session, request);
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
      Define({"files.inspect", "inspect", "Show how files read, and what loading them would do.",
              Permission::kRead},
             Inspect),
      Define({"datasets.adopt", "adopt", "Copy in another engine's Delta table, with its history.",
              Permission::kCreate},
             Adopt),
      Define({"datasets.fill", "fill", "Add made-up rows that keep the structure's rules.",
              Permission::kWrite},
             Fill),
  };
}

}  // namespace varve::operations
