#include "storage/s3/bucket.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <thread>

#include "base/clock.h"
#include "base/text.h"
#include "net/fetch.h"
#include "storage/s3/aws.h"
#include "storage/s3/protocol.h"

namespace varve::storage::s3 {
namespace {

using std::chrono::milliseconds;

constexpr int64_t kQuietSeconds = 30;
constexpr milliseconds kFirstPause{50};
constexpr milliseconds kLongestPause{5'000};

// 409 is for a conditional write that met another which had not ended.
constexpr std::array kPassingStatuses = {0, 408, 409, 429, 500, 502, 503, 504};

std::string Encoded(std::string_view key) {
  std::vector<std::string> parts = Split(key, '/');
  // The address would lead out of the prefix.
  Invariant(!std::ranges::contains(parts, ".."), "a key never climbs");
  for (std::string& part : parts) part = net::PercentEncoded(part);
  return Join(parts, "/");
}

bool MayPass(const Reply& reply) {
  return std::ranges::contains(kPassingStatuses, reply.status) ||
         (reply.status == 400 && ParseFault(reply.body).code == "RequestTimeout");
}

Reply Attempt(net::Outgoing& outgoing) {
  int times_sent = 0;
  outgoing.times_sent = &times_sent;
  Reply reply;
  try {
    reply = {net::Fetch(outgoing)};
  } catch (const Error& error) {
    reply = {{.status = 0}, error.message};
  }
  outgoing.times_sent = nullptr;
  // Copying, completing and removing answer 200 before they know.
  if (reply.status == 200 && outgoing.method != "GET" && !ParseFault(reply.body).code.empty())
    reply.status = 500;
  const bool was_answered = reply.status != 0 && reply.status < 500;
  reply.is_in_doubt = times_sent > (was_answered ? 1 : 0);
  return reply;
}

std::string HintFor(const Reply& reply) {
  const std::string_view region = net::HeaderValue(reply.headers, "x-amz-bucket-region");
  if (!region.empty() && region != MachinesAwsSettings().region)
    return fmt::format("The bucket is in {0}. Set AWS_REGION={0}.", Shorten(region));
  const std::string code = ParseFault(reply.body).code;
  if (code == "NoSuchBucket") return "Check the bucket's name. varve does not make buckets.";
  if (code == "RequestTimeTooSkewed") return "Set this machine's clock.";
  if (reply.status == 401 || reply.status == 403)
    return "Check the keys, and that they may list, get, put and delete under the prefix.";
  if (reply.status == 404) return "Run `varve verify` to look for damage.";
  return "Check the bucket, its region and AWS_ENDPOINT_URL.";
}

}  // namespace

bool Reply::IsAbsent() const { return status == 404 && ParseFault(body).code != "NoSuchBucket"; }

Reply Bucket::Try(Request request) const {
  const AwsSettings& settings = MachinesAwsSettings();
  net::Outgoing outgoing{
      .method = std::move(request.method),
      .url = fmt::format("{}/{}{}{}", BucketUrl(settings.endpoint, settings.region, name_),
                         Encoded(request.key), request.query.empty() ? "" : "?",
                         net::QueryText(request.query)),
      .headers = std::move(request.headers),
      .body = std::move(request.body),
      .ca_file = settings.ca_file,
      .most_bytes = SIZE_MAX,
      .quiet_seconds = kQuietSeconds,
      .aws = MachinesAwsSigning(),
      .keeps_alive = true};
  if (outgoing.body) {
    // An empty header keeps libcurl from sending its own.
    outgoing.headers.insert(outgoing.headers.end(),
                            {{"Content-Type", "application/octet-stream"}, {"Expect", ""}});
  }
  bool is_in_doubt = false;
  milliseconds pause = kFirstPause;
  for (int attempt = 1;; ++attempt) {
    Reply reply = Attempt(outgoing);
    is_in_doubt |= reply.is_in_doubt;
    reply.is_in_doubt = is_in_doubt;
    if (attempt == settings.attempts || !MayPass(reply)) return reply;
    // Those who were turned away together do not come back together.
    std::this_thread::sleep_for(pause / 2 + milliseconds(SystemRandom() % (pause.count() / 2)));
    pause = std::min(2 * pause, kLongestPause);
  }
}

Reply Bucket::Send(Request request) const {
  const std::string key = request.key;
  Reply reply = Try(std::move(request));
  if (!reply.Succeeded()) throw Failure(reply, key);
  return reply;
}

Error Bucket::Failure(const Reply& reply, std::string_view key) const {
  std::string why =
      reply.status == 0 ? reply.silence : ParseFault(reply.body).Describe(reply.status);
  if (!why.ends_with('.')) why += '.';
  if (MayPass(reply) || reply.status > 501) {
    return MachineFailure("storage_failed",
                          fmt::format("The store failed on {}: {}", Locate(key), why),
                          "Check that the store is running and can be reached, and try again.");
  }
  return MachineFailure("storage_refused",
                        fmt::format("The store refused a request for {}: {}", Locate(key), why),
                        HintFor(reply));
}

void Bucket::ReadRange(const std::string& key, uint64_t offset, std::span<char> buffer,
                       const std::string& entity_tag) const {
  if (buffer.empty()) return;
  Request request{
      .key = key,
      .headers = {{"Range", fmt::format("bytes={}-{}", offset, offset + buffer.size() - 1)}}};
  if (!entity_tag.empty()) request.headers.emplace_back("If-Match", entity_tag);
  const Reply reply = Send(std::move(request));
  if (reply.body.size() != buffer.size() || (reply.status != 206 && offset != 0)) {
    throw MachineFailure("storage_failed",
                         fmt::format("The store gave {} of {}, when asked for {}.",
                                     Counted(std::ssize(reply.body), "byte"), Locate(key),
                                     Grouped(std::ssize(buffer))),
                         "Run `varve verify` to look for damage.");
  }
  std::ranges::copy(reply.body, buffer.begin());
}

std::optional<Reply> Bucket::Head(const std::string& key) const {
  Reply reply = Try({.method = "HEAD", .key = key});
  if (reply.Succeeded()) return reply;
  if (reply.IsAbsent()) return std::nullopt;
  throw Failure(reply, key);
}

uint64_t Bucket::SizeOf(const std::string& key) const {
  const Reply reply = Send({.method = "HEAD", .key = key});
  return ParseInt(net::HeaderValue(reply.headers, "Content-Length")).value_or(0);
}

std::string Bucket::PathOf(std::string_view key) const {
  return fmt::format("/{}/{}", name_, Encoded(key));
}

std::string Bucket::Locate(std::string_view key) const {
  return fmt::format("s3://{}{}{}", name_, key.empty() ? "" : "/", key);
}

}  // namespace varve::storage::s3
