// What the stores that lie behind HTTP share.
#pragma once

#include <string>
#include <string_view>

#include "connectors/file_store.h"
#include "net/response.h"

namespace varve::connectors {

// "https://HOST:PORT", or with http unless the location asks for TLS.
std::string WebOrigin(const Location& location);

// Escapes each part, and keeps the slashes.
std::string EncodedPath(std::string_view path);

// A file that is being downloaded to a scratch folder.
struct RemoteFile {
  explicit RemoteFile(const StoredFile& file);

  // Starts it afresh. This must outlive the sink.
  net::ByteSink Begin();

  formats::Input input;
};

}  // namespace varve::connectors
