// The objects under a prefix of an S3 bucket, as files.
#include <fmt/format.h>

#include <cstdlib>

#include "base/text.h"
#include "connectors/remote_file.h"
#include "connectors/web.h"
#include "net/address.h"
#include "storage/s3/protocol.h"

namespace varve::connectors {
namespace {

constexpr size_t kMostPageBytes = 16 * limits::kMiB;

std::string StampOf(std::string_view entity_tag) {
  std::string stamp(entity_tag);
  std::erase(stamp, '"');
  return stamp;
}

class S3Store final : public FileStore {
 public:
  explicit S3Store(Endpoint endpoint) : endpoint_(std::move(endpoint)) {
    const Location& location = endpoint_.location;
    std::string region = location.Option("region", Machines({"AWS_REGION", "AWS_DEFAULT_REGION"}));
    if (region.empty()) region = "us-east-1";
    if (!location.user.empty()) {
      signing_ = {region, location.user, endpoint_.secrets.password, endpoint_.secrets.token};
    } else if (std::string key_id = Machines({"AWS_ACCESS_KEY_ID"}); !key_id.empty()) {
      endpoint_.secrets.password = Machines({"AWS_SECRET_ACCESS_KEY"});
      endpoint_.secrets.token = Machines({"AWS_SESSION_TOKEN"});
      signing_ = {region, std::move(key_id), endpoint_.secrets.password, endpoint_.secrets.token};
    }
    bucket_url_ = storage::s3::BucketUrl(
        location.Option("endpoint", Machines({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"})), region,
        location.server().host);
    prefix_ = location.path;
    if (!prefix_.empty() && !prefix_.ends_with('/')) prefix_ += '/';
  }

  void List(const std::string& folder, Depth depth,
            const std::function<void(const StoredFile&)>& visit) override {
    net::Query query = {{"prefix", prefix_ + folder + (folder.empty() ? "" : "/")}};
    if (depth == Depth::kOneFolder) query.emplace_back("delimiter", "/");
    std::string token = ListPage(query, visit);
    query.emplace_back("continuation-token", "");
    while (!token.empty()) {
      if (token == query.back().second) throw endpoint_.Unreachable("its listing does not advance");
      query.back().second = token;
      token = ListPage(query, visit);
    }
  }

  // A key is the first of those that start with it.
  std::optional<StoredFile> Find(const std::string& path) override {
    std::optional<StoredFile> found;
    ListPage({{"prefix", prefix_ + path}, {"max-keys", "1"}}, [&](const StoredFile& file) {
      if (file.path == path) found = file;
    });
    return found;
  }

  formats::Input Fetch(const StoredFile& file) override {
    RemoteFile copy(file);
    const WebResponse response = Get("/" + EncodedPath(prefix_ + file.path),
                                     [&](const net::Response&) { return copy.Begin(); });
    const std::string_view entity_tag = net::HeaderValue(response.headers, "ETag");
    if (!entity_tag.empty()) copy.input.stamp = StampOf(entity_tag);
    return copy.input;
  }

 private:
  // The first of these variables that is set, for the operator alone.
  std::string Machines(std::initializer_list<const char*> names) const {
    for (const char* name : names) {
      const char* value = endpoint_.is_operators ? std::getenv(name) : nullptr;
      if (value != nullptr && *value != '\0') return value;
    }
    return "";
  }

  WebResponse Get(const std::string& rest,
                  std::function<net::ByteSink(const net::Response&)> open_stream = {}) const {
    const WebRequest request{.outgoing = {.url = bucket_url_ + rest,
                                          .ca_file = endpoint_.location.Option("ca_file"),
                                          .most_bytes = kMostPageBytes,
                                          .open_stream = std::move(open_stream),
                                          .aws = signing_}};
    WebResponse response = Request(endpoint_, request);
    if (response.status == 200) return response;
    const std::string why = storage::s3::ParseFault(response.body).Describe(response.status);
    if (response.status >= 500 || response.status == 429) throw endpoint_.Unreachable(why);
    throw endpoint_.Refused(why, "Check the bucket, its region and the keys.");
  }

  // Gives the token of the next page, or nothing after the last.
  std::string ListPage(net::Query query,
                       const std::function<void(const StoredFile&)>& visit) const {
    const std::optional<storage::s3::Page> page = storage::s3::ParsePage(
        Get("/?" + net::QueryText(storage::s3::ListingQuery(std::move(query)))).body);
    if (!page) throw endpoint_.Refused("its answer is no listing", "Check the endpoint.");
    const auto path_of = [&](const std::string& key) {
      // No address can name a key that has . or .. as a part.
      const std::string parts = "/" + key + "/";
      const bool is_inside =
          key.starts_with(prefix_) && !parts.contains("/../") && !parts.contains("/./");
      return is_inside ? key.substr(prefix_.size()) : "";
    };
    for (const storage::s3::Listed& object : page->objects) {
      const std::string path = path_of(object.key);
      if (path.empty() || path.ends_with('/')) continue;  // It marks a folder.
      visit({.path = path,
             .size = object.size,
             .modified_at = object.modified,
             .stamp = StampOf(object.entity_tag)});
    }
    for (const std::string& folder : page->folders) {
      const std::string path = path_of(folder);
      if (path.size() > 1) visit({.path = path.substr(0, path.size() - 1), .is_folder = true});
    }
    if (page->is_last) return "";
    if (page->next_token.empty()) throw endpoint_.Unreachable("its listing breaks off");
    return page->next_token;
  }

  Endpoint endpoint_;
  std::optional<net::AwsSigning> signing_;  // None for a public bucket.
  std::string bucket_url_;
  std::string prefix_;  // Empty, or it ends with a slash.
};

}  // namespace

std::unique_ptr<FileStore> OpenS3Store(const Endpoint& endpoint) {
  return std::make_unique<S3Store>(endpoint);
}

}  // namespace varve::connectors
