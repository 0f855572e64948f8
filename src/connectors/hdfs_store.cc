// The files under a path of HDFS, through WebHDFS.
#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "connectors/remote_file.h"
#include "connectors/web.h"
#include "net/address.h"

namespace varve::connectors {
namespace {

// A gateway gives a whole folder as one batch.
constexpr size_t kMostListingBytes = 256 * limits::kMiB;

StoredFile Describe(std::string path, const Json& status) {
  return {.path = std::move(path),
          .is_folder = status["type"].text() == "DIRECTORY",
          .size = static_cast<uint64_t>(status["length"].AsInt()),
          .modified_at = {status["modificationTime"].AsInt() * 1000},
          .stamp = fmt::format("{}-{}-{}", status["length"].text(),
                               status["modificationTime"].text(), status["fileId"].text())};
}

class HdfsStore final : public FileStore {
 public:
  explicit HdfsStore(const Endpoint& endpoint) : endpoint_(endpoint) {}

  void List(const std::string& folder, Depth depth,
            const std::function<void(const StoredFile&)>& visit) override {
    for (std::vector<std::string> left = {folder}; !left.empty();) {
      const std::string next = std::move(left.back());
      left.pop_back();
      const WebResponse last = ListOne(next, [&](StoredFile file) {
        if (!file.is_folder || depth == Depth::kOneFolder) return visit(file);
        left.push_back(std::move(file.path));
      });
      if (last.status == 200 || (last.status == 404 && !next.empty())) continue;
      if (last.status != 403 || next == folder) Refuse(last);
      visit({.path = next});
    }
  }

  std::optional<StoredFile> Find(const std::string& path) override {
    const WebResponse response = Get(path, {{"op", "GETFILESTATUS"}});
    if (response.status == 404) return std::nullopt;
    if (response.status != 200) Refuse(response);
    const Json body = Json::Parse(response.body, "The answer of HDFS");
    if (body["FileStatus"]["type"].text() != "FILE") return std::nullopt;
    return Describe(path, body["FileStatus"]);
  }

  formats::Input Fetch(const StoredFile& file) override {
    RemoteFile copy(file);
    const WebResponse response =
        Get(file.path, {{"op", "OPEN"}}, [&](const net::Response&) { return copy.Begin(); });
    if (response.status != 200) Refuse(response);
    // A data node that fails may just end its answer.
    if (copy.input.size < file.size) {
      const std::optional<StoredFile> now = Find(file.path);
      if (now && now->size != copy.input.size)
        throw endpoint_.Unreachable(fmt::format("it sent only a part of {}", file.path));
    }
    return copy.input;
  }

 private:
  WebResponse Get(const std::string& path, net::Query query,
                  std::function<net::ByteSink(const net::Response&)> open_stream = {}) const {
    const Location& location = endpoint_.location;
    if (!location.user.empty()) query.emplace_back("user.name", location.user);
    if (!endpoint_.secrets.token.empty()) query.emplace_back("delegation", endpoint_.secrets.token);
    return Request(endpoint_,
                   {.outgoing = {.url = fmt::format("{}/webhdfs/v1/{}?{}", WebOrigin(location),
                                                    EncodedPath(JoinPath(location.path, path)),
                                                    net::QueryText(query)),
                                 .ca_file = location.Option("ca_file"),
                                 .most_bytes = kMostListingBytes,
                                 .open_stream = std::move(open_stream)}});
  }

  // Gives the response with which it ended.
  WebResponse ListOne(const std::string& folder,
                      const std::function<void(StoredFile)>& take) const {
    net::Query query = {{"op", "LISTSTATUS_BATCH"}};
    while (true) {
      WebResponse response = Get(folder, query);
      if (response.status != 200) return response;
      const Json body = Json::Parse(response.body, "The answer of HDFS");
      const Json& listing = body["DirectoryListing"];
      const std::vector<Json>& batch =
          listing["partialListing"]["FileStatuses"]["FileStatus"].items();
      for (const Json& status : batch) {
        const std::string& name = status["pathSuffix"].text();
        if (name.empty() || status["type"].text() == "SYMLINK") continue;
        take(Describe(JoinPath(folder, name), status));
      }
      if (listing["remainingEntries"].AsInt() == 0) return response;
      if (batch.empty() || batch.back()["pathSuffix"].text() == query.back().second)
        throw endpoint_.Unreachable("its listing does not advance");
      query.resize(1);
      query.emplace_back("startAfter", batch.back()["pathSuffix"].text());
    }
  }

  [[noreturn]] void Refuse(const WebResponse& response) const {
    std::string why = fmt::format("status {}", response.status);
    if (response.body.starts_with("{\"RemoteException\"")) {
      const Json body = Json::Parse(response.body, "The answer of HDFS");
      why = Shorten(Split(body["RemoteException"]["message"].text(), '\n').front(), 300);
    }
    if (response.status >= 500) throw endpoint_.Unreachable(why);
    throw endpoint_.Refused(why, "Check the path, and that the user may read it.");
  }

  const Endpoint endpoint_;
};

}  // namespace

std::unique_ptr<FileStore> OpenHdfsStore(const Endpoint& endpoint) {
  return std::make_unique<HdfsStore>(endpoint);
}

}  // namespace varve::connectors
