// Derived datasets: ordinary tables whose rows are a fixed query's answer.
#pragma once

#include <optional>

#include "datasets/dataset.h"
#include "datasets/write/outcome.h"
#include "models/definition.h"

namespace varve::models {

// Builds it if an input has changed, after any derived input, and once however many ask. A build
// that fails leaves the last version and its reason, and is not tried again on the same inputs.
// A live dataset is synced instead, and any other is left alone.
void Refresh(const datasets::Session& session, const catalog::Entry& entry);

// Builds it whatever its inputs are, and throws what that fails with.
datasets::Outcome Rebuild(const datasets::Session& session, const catalog::Entry& entry);

// The first build, which is the approval of the proposal with that number, or 0.
datasets::Outcome BuildFirst(const datasets::Session& session, const datasets::Dataset& dataset,
                             const Stored& stored, int64_t proposal);

// Adds what it was built from and, for its latest state, whether it is behind and why.
void AddBuild(const datasets::Session& session, const catalog::Entry& entry,
              const datasets::Standing& standing, bool is_latest, query::Reading& reading);

// The columns that an answer gives a table.
Columns TableColumns(const Columns& answer);

// Where each of its columns is in the answer. Refuses with `change_refused` if one is not.
std::vector<size_t> PositionsInAnswer(const datasets::Dataset& dataset, const Columns& answer);

// Whether trying again might cure it.
bool IsPassing(const Error& error);

}  // namespace varve::models
