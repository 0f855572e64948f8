#include "delta/refusals.h"

#include <fmt/format.h>

namespace varve::delta {

Error Damaged(std::string_view what, std::string_view fault) {
  return Refusal("damaged_table",
                 fmt::format("{} {}{}", what, fault, fault.ends_with('.') ? "" : "."),
                 "Put the table's files back from a backup.");
}

bool IsDamage(const Error& error) { return error.code == "damaged_table"; }

Error Unsupported(std::string_view verb, std::string_view feature) {
  return Refusal("unsupported_feature",
                 fmt::format("varve cannot {} a Delta table that uses {}.", verb, feature),
                 "Drop that feature with the engine that added it, or have that engine write the "
                 "rows as Parquet and load those.");
}

}  // namespace varve::delta
