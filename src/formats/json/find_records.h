// Where the records lie in a JSON file that starts with an object.
#pragma once

#include <optional>
#include <string>

#include "formats/json/scanner.h"
#include "formats/known_fields.h"

namespace varve::formats {

struct RecordsPlace {
  bool many_objects = false;        // Others follow the first, as in JSON Lines.
  std::optional<std::string> path;  // Nothing if the objects are themselves the records.
};

// Reads the first object. If it is alone, holds a list of objects, and does not itself look like a
// row of the known columns, the records are that list. Refuses with `ambiguous_records` if there
// are several such lists.
RecordsPlace FindRecords(JsonScanner& scanner, const KnownFields& known);

}  // namespace varve::formats
