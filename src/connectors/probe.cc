#include "connectors/probe.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "connectors/database.h"
#include "connectors/file_store.h"
#include "connectors/kafka.h"
#include "connectors/web.h"

namespace varve::connectors {
namespace {

// Ends a transfer or a listing that has shown enough.
struct Enough : std::exception {};

// A base address need not have a page of its own.
std::string ProbeWeb(const Endpoint& endpoint) {
  WebRequest request{.outgoing = {.url = endpoint.location.WebAddress(), .seconds = 30},
                     .attempts = 1};
  request.outgoing.open_stream = [](const net::Response&) -> net::ByteSink { throw Enough(); };
  int status = 200;
  try {
    status = Request(endpoint, request).status;
  } catch (const Enough&) {
    status = 200;
  }
  std::string answer = fmt::format("A web server, which answered with status {}", status);
  if (status == 401 || status == 403)
    throw endpoint.Refused(fmt::format("it answered with status {}", status),
                           "Check the connection's secrets.");
  if (status >= 500) throw endpoint.Unreachable(fmt::format("it answered with status {}", status));
  return answer;
}

void ProbeFiles(const Endpoint& endpoint, Probed& probed) {
  probed.found = "Files";
  try {
    OpenFileStore(endpoint)->List("", Depth::kOneFolder, [&](const StoredFile& file) {
      if (std::ssize(probed.items) == limits::kPageItems) throw Enough();
      probed.items.push_back(file.path + (file.is_folder ? "/" : ""));
    });
  } catch (const Enough&) {
    probed.truncated = true;
  }
  std::ranges::sort(probed.items);
}

}  // namespace

Probed Probe(const Endpoint& endpoint) {
  Probed probed{endpoint.location.protocol};
  if (IsDatabase(probed.protocol)) {
    const auto database = OpenDatabase(endpoint);
    probed.found = database->Product();
    for (const Relation& relation : database->Relations())
      probed.items.push_back(relation.FullName());
  } else if (probed.protocol == Protocol::kKafka) {
    probed.found = "Kafka";
    probed.items = ListTopics(endpoint);
  } else if (probed.protocol == Protocol::kHttp) {
    probed.found = ProbeWeb(endpoint);
  } else {
    ProbeFiles(endpoint, probed);
  }
  probed.truncated |= std::ssize(probed.items) > limits::kPageItems;
  probed.items.resize(std::min<size_t>(probed.items.size(), limits::kPageItems));
  return probed;
}

}  // namespace varve::connectors
