// From the paths that a log holds to keys in storage.
#pragma once

#include <string>
#include <string_view>

#include "delta/table.h"

namespace varve::delta {

std::string PercentEncode(std::string_view path);

// `+` stays, and so does a `%` that starts no escape.
std::string PercentDecode(std::string_view path);

// Whether a path as the log spells it starts at a root or a scheme.
bool IsAbsolute(std::string_view logged);

// The key of a plain path within the table's folder. Refuses, with `path_outside_table`, one that
// could lead out of it.
std::string KeyOf(const Table& table, std::string_view path);

// The same for a path as the log spells it: percent-encoded, and either absolute or relative to
// `base`, which is empty or ends with a slash.
std::string KeyOfLogged(const Table& table, std::string_view logged, std::string_view base = "");

}  // namespace varve::delta
