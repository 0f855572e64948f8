// Events and logs as their senders shape them, made into records.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "datasets/structure/structure.h"

namespace varve::sync {

enum class EventShape {
  kSegment,  // One event, a list of them, or {"batch": [...]}.
  kOtlp,     // OpenTelemetry's logs, in JSON.
  kLines,    // JSON Lines.
};

struct Arrival {
  EventShape shape = EventShape::kLines;
  std::string_view type;  // Of Segment events that name none.
  Instant received_at;
  Random random;
};

// Refuses a body that does not have the shape at all. A single record that is at fault is kept as
// it is, for the load to find.
std::vector<std::string> RecordsIn(std::string_view body, const Arrival& arrival);

// For a dataset that has no columns yet. Nothing if the records are to give them.
std::optional<datasets::Structure> UsualStructure(EventShape shape);

// What a batch shares is copied into each record. Refuses with `too_large` if that comes to too
// much.
void CheckRecordBytes(size_t bytes);

// It is in otlp.cc.
std::vector<std::string> LogRecordsIn(const Json& request, Instant received_at);

}  // namespace varve::sync
