// The words that stand for values: truths, missing values and the floats that are no numbers.
// Case and padding never matter.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace varve::formats {

// true, false, yes or no.
std::optional<bool> ParseTruth(std::string_view text);

// t, f, y, n, 1 or 0, which only a column that is known to be bool takes.
std::optional<bool> ParseShortTruth(std::string_view text);

// What people write for a missing value. NaN is one only where it cannot be a float.
constexpr std::array<std::string_view, 16> kNullMarkers = {
    "NaN", "NA", "N/A", "#N/A", "n.a.", "null", "none", "\\N",
    "-",   "--", "–",   "—",    ".",    "..",   "...",  ":"};
constexpr uint16_t kNanMarker = 1;

// A bit for the text's place in kNullMarkers, or 0.
uint16_t NullMarkerOf(std::string_view text);

// NaN, or inf or infinity with any sign.
std::optional<double> ParseNonFinite(std::string_view text);

}  // namespace varve::formats
