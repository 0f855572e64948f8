// The words by which each named thing is found. They lie in the catalog, and are brought up to
// date, for those things that have changed, before each search.
#pragma once

#include <string>
#include <vector>

#include "datasets/workspace.h"

namespace varve::models {

// Where a word was found, best first.
enum class Part { kName, kAlias, kTag, kColumn, kDescription };
constexpr auto Spellings(Part) { return Spelled("name", "alias", "tag", "column", "description"); }

// In lowercase ASCII, whatever the script: "Währung" gives wahrung, and "CustomerId" customerid,
// customer and id.
std::vector<std::string> WordsOf(std::string_view text, bool splits_camel_case);

// The word, and if it is long enough to have a typo, itself without each letter in turn. Two words
// that are one typo apart share one of these.
std::vector<std::string> VariantsOf(const std::string& word);

// Gives how many it has indexed, up to `most`.
size_t UpdateIndex(datasets::Workspace& workspace, size_t most = SIZE_MAX);

}  // namespace varve::models
