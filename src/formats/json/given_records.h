// JSON records that came one by one, as the messages of a stream do, and not in a file.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "formats/input.h"
#include "formats/json/parse_records.h"

namespace varve::formats {

// Gives some thousands of records at a time, and nothing at the end. None is empty text.
using RecordsStream = std::move_only_function<std::optional<RecordTexts>()>;

// `open` may be called several times. A record that is not valid JSON is a fault of its own, and
// does not refuse the rest.
Input GivenRecords(std::string name, std::function<RecordsStream()> open);

}  // namespace varve::formats
