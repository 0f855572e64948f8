#include "http/log.h"

#include <cstdio>

#include "base/clock.h"

namespace varve::http {

void Log(std::string_view level, std::string_view event, const std::vector<Json::Member>& facts) {
  Json entry =
      Json::Object({{"time", SystemTime().ToString()}, {"level", level}, {"event", event}});
  for (const auto& [name, value] : facts) {
    if (!value.text().empty()) entry.Set(name, value);
  }
  // The stream's lock keeps lines whole, and it has no buffer.
  const std::string line = entry.Dump() + "\n";
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace varve::http
