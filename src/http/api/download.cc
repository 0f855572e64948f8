#include "http/api/download.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "net/address.h"

namespace varve::http {
namespace {

constexpr size_t kHeldBytes = 64 * limits::kKiB;

// The name is a user's text: escaped for browsers, and made plain for clients that know no escapes.
std::string Disposition(std::string_view name) {
  const std::string file = RepairUtf8(name.substr(name.rfind('/') + 1));
  if (file.empty()) return "attachment";
  std::string plain = file;
  std::ranges::replace_if(
      plain, [](char c) { return net::PercentEncoded({&c, 1}).size() > 1; }, '_');
  return fmt::format("attachment; filename=\"{}\"; filename*=UTF-8''{}", plain,
                     net::PercentEncoded(file));
}

}  // namespace

bool AsksForStream(const Json& request) {
  return std::ranges::contains(kRowFormats, request["format"].text(), &RowFormat::name);
}

std::optional<std::string_view> AcceptedFormat(std::string_view accept) {
  for (const std::string& entry : Split(accept, ',')) {
    const std::string type = Lower(Trim(std::string_view(entry).substr(0, entry.find(';'))));
    if (type == "application/json") break;
    const auto* const format = std::ranges::find(kRowFormats, type, &RowFormat::media_type);
    if (format != kRowFormats.end()) return format->name;
  }
  return std::nullopt;
}

ByteSink DownloadAnswer::Open(const operations::Download& download) {
  const std::string& type = download.media_type;
  start_ = Response{.headers = {{"Content-Type", type.empty() ? "application/octet-stream" : type},
                                {"Content-Disposition", Disposition(download.name)},
                                {"Content-Security-Policy", "sandbox; default-src 'none'"}}};
  if (!download.readings.is_null()) {
    start_->headers.emplace_back(kReadingsHeader, download.readings.Dump());
  }
  return [this](std::string_view bytes) {
    if (!stream_ && start_->body.size() + bytes.size() > kHeldBytes) {
      stream_ = exchange_.BeginStream(*start_);
    }
    if (stream_) return stream_(bytes);
    start_->body += bytes;
  };
}

void DownloadAnswer::Finish() { stream_ ? exchange_.EndStream() : exchange_.Answer(*start_); }

}  // namespace varve::http
