#include "access/throttle.h"

#include "base/calendar.h"
#include "base/checksum.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace varve::access {
namespace {

constexpr int64_t kWindowMicros = 60 * kMicrosPerSecond;

// What was typed as a name may have been a password, so only a little of its hash is kept.
std::string NameKey(std::string_view name) {
  return "name " + Checksum(Lower(name.substr(0, limits::kLabelBytes))).substr(0, 13);
}

std::string AddressKey(std::string_view address) { return "address " + Checksum(address); }

void Count(catalog::Catalog& catalog, const std::string& guesser, int64_t most, Instant now) {
  const auto counted = catalog.Run(
      "INSERT INTO failed_sign_ins VALUES ($1, $2, 1) ON CONFLICT (guesser) DO UPDATE SET "
      "failures = failed_sign_ins.failures + 1 RETURNING failures",
      {guesser, now.micros});
  if (counted.front().Integer(0) <= most) return;
  throw Refusal("throttled", "There have been too many failed attempts to sign in.",
                "Wait a minute, then try again.");
}

}  // namespace

void CountSignIn(catalog::Catalog& catalog, std::string_view name, std::string_view address,
                 Instant now) {
  catalog.Transact([&] {
    catalog.Run("DELETE FROM failed_sign_ins WHERE first_at <= $1", {now.micros - kWindowMicros});
    Count(catalog, AddressKey(address), limits::kFailedSignInsPerAddress, now);
    Count(catalog, NameKey(name), limits::kFailedSignInsPerName, now);
  });
}

void ForgiveSignIn(catalog::Catalog& catalog, std::string_view name, std::string_view address) {
  catalog.Transact([&] {
    catalog.Run("DELETE FROM failed_sign_ins WHERE guesser = $1", {NameKey(name)});
    catalog.Run(
        "UPDATE failed_sign_ins SET failures = failures - 1 WHERE guesser = $1 AND failures > 0",
        {AddressKey(address)});
  });
}

}  // namespace varve::access
