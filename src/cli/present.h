// How answers and refusals look to a person. It is all that the command line adds to an operation.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/json.h"
#include "cli/terminal.h"

namespace varve::cli {

using Presenter = std::string (*)(const Json& answer);
using Presenters = std::map<std::string_view, Presenter>;  // By operation name.

// An operation with no presenter is shown by PresentFields.
std::string Present(std::string_view operation, const Json& answer);

// `command` is the whole command that would cure it, or empty.
std::string PresentError(const Error& error, std::string_view command);

// Each is one file.
Presenters WritingPresenters();
Presenters ReadingPresenters();
Presenters HistoryPresenters();
Presenters StructurePresenters();
Presenters UpkeepPresenters();
Presenters ModelPresenters();
Presenters ExploringPresenters();
Presenters PeoplePresenters();
Presenters JobPresenters();
Presenters FeedPresenters();
Presenters SourcePresenters();

// Any answer: its plain fields one to a line, then each list of objects as a table. What is empty
// is left out.
std::string PresentFields(const Json& answer);

// How to get the next page, if there is one.
std::string PresentMore(const Json& answer);

// Parts that several answers share. Each ends its lines.
std::string PresentPage(const Json& page);
std::string PresentColumns(const Json& columns);
std::string PresentRelationships(const Json& reports);
std::string PresentJobs(const Json& jobs);
std::string PresentResources(const Json& resources);
std::string PresentLines(std::string_view prefix, const Json& sentences);

// Those of its alias, description, tags and collection that it has.
void AddMetadata(const Json& dataset, Table& facts);

// "Read orders at version 3, up to date."
std::string PresentVersionsRead(const Json& readings);

// Of a derived dataset: "customers at 2, orders at 3".
std::string PresentInputs(const Json& reading);

// "up to date", or "out of date: 3 days old". Empty if it is unknown.
std::string PresentFreshness(const Json& reading);

// "3 added, 1 updated, 0 removed".
std::string PresentCounts(const Json& counts);

}  // namespace varve::cli
