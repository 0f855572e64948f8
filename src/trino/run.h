// Answering a SELECT on Trino.
#pragma once

#include <memory>

#include "engine/runner.h"
#include "trino/registration.h"
#include "trino/select.h"

namespace varve::trino {

// As engine::Runner::Run, for bindings of datasets' files. Trino's refusals have the codes of the
// embedded engine's, and places in the asker's SQL. Dropping the answer stops the query.
std::unique_ptr<engine::Answer> Run(const Setting& setting, const Select& select,
                                    const engine::Bindings& bindings,
                                    const engine::Parameters& parameters,
                                    const engine::Watch& watch);

// The columns of its answer, for which no row is read.
Columns Describe(const Setting& setting, const Select& select, engine::Bindings bindings,
                 const engine::Watch& watch);

}  // namespace varve::trino
