// The operations that bring rows in.
#include "datasets/adopt.h"
#include "datasets/edit.h"
#include "datasets/inspect.h"
#include "datasets/load.h"
#include "datasets/sample/fill.h"
#include "operations/define.h"
#include "operations/job_report.h"

namespace varve::operations {
namespace {

datasets::Inspection Inspect(const Context& context, const datasets::InspectRequest& request) {
  try {
    return datasets::Inspect(context.session, request);
  } catch (const Error& error) {
    // A load may have taken the upload meanwhile, and then this says so.
    if (error.blame == Blame::kMachine && context.IsRemote()) context.session.gather(request.files);
    throw;
  }
}

datasets::Outcome Load(const Context& context, const datasets::LoadRequest& request) {
  return datasets::Load(context.session, request);
}

datasets::Outcome Edit(const Context& context, const datasets::EditRequest& request) {
  return datasets::Edit(context.session, context.resolvers, request);
}

}  // namespace

std::vector<Operation> WritingOperations() {
  return {
      Define({kLoadOperation,
              "load",
              "POST /datasets/{name}/loads",
              "Load files into a dataset, as one version.",
              {Target::kDatasetOrNew, Permission::kWrite},
              kAsJob | kForPushKeys},
             Load),
      Define({"datasets.edit",
              "edit",
              "POST /edits",
              "Change rows with one INSERT, UPDATE, DELETE or MERGE.",
              {Target::kStatement, Permission::kWrite}},
             Edit),
      Define({"files.inspect",
              "inspect",
              "POST /inspections",
              "Show how files read, and what loading them would do.",
              {Target::kSelf},
              kOnlyReads},
             Inspect),
      Define({"datasets.adopt",
              "adopt",
              "POST /datasets/{name}/adoption",
              "Copy in another engine's Delta table, with its history.",
              {Target::kDatasetOrNew, Permission::kCreate},
              kFolderOnly},
             InSession<datasets::Adopt, datasets::AdoptRequest>),
      Define({"datasets.fill",
              "fill",
              "POST /datasets/{name}/sample-rows",
              "Add made-up rows that keep the structure's rules.",
              {Target::kDataset, Permission::kWrite}},
             InSession<datasets::Fill, datasets::FillRequest>),
  };
}

}  // namespace varve::operations
