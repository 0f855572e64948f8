#include "formats/values/look.h"

#include "base/text.h"
#include "formats/values/moment.h"
#include "formats/values/number.h"
#include "formats/values/words.h"

namespace varve::formats {

Look LookOf(const Cell& cell) {
  const std::string_view text = Trim(cell.text());
  if (text.empty()) return Look::kEmpty;
  if (ParseNumber(text, Mark::kPoint) || ParseNumber(text, Mark::kComma)) return Look::kNumber;
  if (ParseMoment(text, {})) return Look::kMoment;
  if (ParseTruth(text)) return Look::kTruth;
  return NullMarkerOf(text) != 0 || ParseNonFinite(text) ? Look::kMarker : Look::kText;
}

}  // namespace varve::formats
