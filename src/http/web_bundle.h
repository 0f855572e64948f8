// The built web app, as it lies in the program.
#pragma once

#include <string_view>

namespace varve::http {

// For each file: its path, a line feed, its size, a line feed, and its bytes. web/vite.config.ts
// writes it.
std::string_view WebBundle();

}  // namespace varve::http
