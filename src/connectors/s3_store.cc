// The objects under a prefix of an S3 bucket, as files.
#include <fmt/format.h>
#include <pugixml.hpp>

#include <cstdlib>

#include "base/text.h"
#include "connectors/remote_file.h"
#include "connectors/web.h"
#include "net/address.h"

namespace varve::connectors {
namespace {

constexpr size_t kMostPageBytes = 16 * limits::kMiB;

// XML cannot hold every key, so the store is asked to escape them as in a form.
std::string Unescaped(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '%' && at + 2 < text.size()) {
      plain +=
          static_cast<char>(std::strtol(std::string(text.substr(at + 1, 2)).c_str(), nullptr, 16));
      at += 2;
    } else {
      plain += text[at] == '+' ? ' ' : text[at];
    }
  }
  return plain;
}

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
      signing_ = {region, location.user, endpoint_.secrets.password};
    } else if (std::string key_id = Machines({"AWS_ACCESS_KEY_ID"}); !key_id.empty()) {
      endpoint_.secrets.password = Machines({"AWS_SECRET_ACCESS_KEY"});
      endpoint_.secrets.token = Machines({"AWS_SESSION_TOKEN"});
      signing_ = {region, std::move(key_id), endpoint_.secrets.password};
    }
    const std::string& bucket = location.server().host;
    const std::string server =
        location.Option("endpoint", Machines({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}));
    if (!server.empty()) {
      bucket_url_ = JoinPath(server, bucket);
    } else if (bucket.contains('.')) {  // No certificate would cover it as a host.
      bucket_url_ = fmt::format("https://s3.{}.amazonaws.com/{}", region, bucket);
    } else {
      bucket_url_ = fmt::format("https://{}.s3.{}.amazonaws.com", bucket, region);
    }
    if (!net::Url::Parse(bucket_url_)) {
      throw Refusal("bad_location", fmt::format("{} is no web address.", Shorten(bucket_url_)),
                    "Give the endpoint as https://HOST:PORT.");
    }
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
    WebRequest request{.outgoing = {.url = bucket_url_ + rest,
                                    .ca_file = endpoint_.location.Option("ca_file"),
                                    .most_bytes = kMostPageBytes,
                                    .open_stream = std::move(open_stream),
                                    .aws = signing_}};
    if (signing_ && !endpoint_.secrets.token.empty())
      request.outgoing.headers.emplace_back("x-amz-security-token", endpoint_.secrets.token);
    WebResponse response = Request(endpoint_, request);
    if (response.status == 200) return response;
    pugi::xml_document body;
    body.load_buffer(response.body.data(), response.body.size());
    const pugi::xml_node error = body.child("Error");
    const std::string why = fmt::format("{} {} {}", response.status, error.child_value("Code"),
                                        Shorten(error.child_value("Message"), 300));
    if (response.status >= 500 || response.status == 429) throw endpoint_.Unreachable(Trim(why));
    throw endpoint_.Refused(Trim(why), "Check the bucket, its region and the keys.");
  }

  // Gives the token of the next page, or nothing after the last.
  std::string ListPage(net::Query query,
                       const std::function<void(const StoredFile&)>& visit) const {
    query.insert(query.end(), {{"list-type", "2"}, {"encoding-type", "url"}});
    std::ranges::sort(query);
    const WebResponse response = Get("/?" + net::QueryText(query));
    pugi::xml_document body;
    const bool parsed = body.load_buffer(response.body.data(), response.body.size());
    const pugi::xml_node page = body.child("ListBucketResult");
    if (!parsed || !page)
      throw endpoint_.Refused("its answer is no listing", "Check the endpoint.");
    const bool is_escaped = std::string_view(page.child_value("EncodingType")) == "url";
    const auto path_of = [&](const char* text) {
      const std::string key = is_escaped ? Unescaped(text) : text;
      // No address can name a key that has . or .. as a part.
      const std::string parts = "/" + key + "/";
      const bool is_inside =
          key.starts_with(prefix_) && !parts.contains("/../") && !parts.contains("/./");
      return is_inside ? key.substr(prefix_.size()) : "";
    };
    for (const pugi::xml_node object : page.children("Contents")) {
      const std::string path = path_of(object.child_value("Key"));
      if (path.empty() || path.ends_with('/')) continue;  // It marks a folder.
      visit({.path = path,
             .size = object.child("Size").text().as_ullong(),
             .modified_at = Instant::Parse(object.child_value("LastModified")),
             .stamp = StampOf(object.child_value("ETag"))});
    }
    for (const pugi::xml_node folder : page.children("CommonPrefixes")) {
      const std::string path = path_of(folder.child_value("Prefix"));
      if (path.size() > 1) visit({.path = path.substr(0, path.size() - 1), .is_folder = true});
    }
    std::string token = page.child_value("NextContinuationToken");
    if (!page.child("IsTruncated").text().as_bool()) return "";
    if (token.empty()) throw endpoint_.Unreachable("its listing breaks off");
    return token;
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
