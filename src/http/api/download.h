// The answer of an operation that gives a file, or a query's rows as one.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "http/wire/message.h"
#include "operations/call.h"

namespace varve::http {

constexpr std::string_view kReadingsHeader = "Varve-Datasets";

struct RowFormat {
  std::string_view name;  // As a request's `format` spells it.
  std::string_view media_type;
};
constexpr auto kRowFormats = std::to_array<RowFormat>({
    {"csv", "text/csv"},
    {"jsonl", "application/x-ndjson"},
    {"arrow", "application/vnd.apache.arrow.stream"},
});

// Whether a request's `format` is one of those.
bool AsksForStream(const Json& request);

// The first of those that an Accept header names, unless it names JSON before it.
std::optional<std::string_view> AcceptedFormat(std::string_view accept);

// Holds back the first bytes, so that an early failure still gets its own status.
class DownloadAnswer {
 public:
  explicit DownloadAnswer(Exchange& exchange) : exchange_(exchange) {}

  // For Call::open_stream.
  ByteSink Open(const operations::Download& download);

  bool opened() const { return start_.has_value(); }
  void Finish();

 private:
  Exchange& exchange_;
  std::optional<Response> start_;
  ByteSink stream_;
};

}  // namespace varve::http
