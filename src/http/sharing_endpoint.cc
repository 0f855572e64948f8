#include "http/sharing_endpoint.h"

#include <fmt/format.h>

#include "access/rights.h"
#include "base/limits.h"
#include "base/text.h"
#include "http/sign_in/credentials.h"
#include "http/wire/body.h"
#include "http/wire/statuses.h"
#include "operations/table.h"

namespace varve::http {
namespace {

constexpr const char* kShare = "varve";
constexpr const char* kSchema = "datasets";
constexpr const char* kCapabilitiesHeader = "delta-sharing-capabilities";
constexpr const char* kVersionHeader = "Delta-Table-Version";
constexpr size_t kQueryBytes = 4 * limits::kMiB;

// No dataset's name sorts before it.
constexpr const char* kFirstPageToken = "0";

Error BadField(std::string_view field, std::string_view wanted) {
  return Refusal("bad_field", fmt::format("{} must be {}.", field, wanted), "Correct it.");
}

std::optional<int64_t> CountIn(std::string_view text, std::string_view field) {
  if (text.empty()) return std::nullopt;
  const std::optional<int64_t> count = ParseInt(text);
  if (count.value_or(-1) < 0) throw BadField(field, "a whole number, and not negative");
  return count;
}

Error NoChanges() {
  return Refusal("bad_request", "varve shares versions, and not the changes between them.",
                 "Read the table at a version or a timestamp.");
}

// HTTP lets a server ignore any but one well-formed range.
void AddRange(std::string_view header, Json& request) {
  constexpr std::string_view kUnit = "bytes=";
  if (!header.starts_with(kUnit)) return;
  const std::vector<std::string> ends = Split(header.substr(kUnit.size()), '-');
  if (ends.size() != 2) return;
  const std::optional<int64_t> first = ParseInt(ends[0]);
  const std::optional<int64_t> last = ParseInt(ends[1]);
  if ((!first && !ends[0].empty()) || (!last && !ends[1].empty()) || (last && first > last)) return;
  if (first) request.Set("first", *first);
  if (last) request.Set("last", *last);
}

class SharingVisit {
 public:
  SharingVisit(operations::Service& service, Visit& visit)
      : service_(service),
        visit_(visit),
        call_{.address = visit.address, .abandoned = [&] { return visit.exchange.ClientLeft(); }},
        path_(visit.target.segments.begin() + 1, visit.target.segments.end()) {
    visit.route = operations::kSharingRoot;
    for (std::string& segment : path_) {
      if (path_.front() != "files") segment = Lower(segment);
    }
  }

  void Serve() {
    const bool is_query = Is({"shares", kShare, "schemas", kSchema, "tables", "*", "query"});
    const std::string method = is_query ? "POST" : "GET";
    if (visit_.method() != method) visit_.RefuseMethod(method);
    if (Is({"files", "*"})) return SendFile();
    SignIn();
    const Json share = Json::Object({{"name", kShare}});
    if (Is({"shares"})) return ListOne(share);
    if (Is({"shares", kShare})) return Answer(Json::Object({{"share", share}}));
    if (Is({"shares", kShare, "schemas"}))
      return ListOne(Json::Object({{"name", kSchema}, {"share", kShare}}));
    if (Is({"shares", kShare, "all-tables"}) ||
        Is({"shares", kShare, "schemas", kSchema, "tables"}))
      return ListTables();
    if (Is({"shares", kShare, "schemas", kSchema, "tables", "*"})) return SendVersion();
    if (Is({"shares", kShare, "schemas", kSchema, "tables", "*", "*"})) {
      if (is_query) return SendLines("sharing.read", QueryRequest());
      if (path_.back() == "version") return SendVersion();
      if (path_.back() == "changes") throw NoChanges();
      if (path_.back() == "metadata") {
        return SendLines("sharing.describe",
                         TableRequest(Parameter("version"), Parameter("timestamp")));
      }
    }
    throw Refusal("not_found", "There is no such share, schema or call.",
                  fmt::format("Tables are called {}.{}.NAME.", kShare, kSchema));
  }

 private:
  bool Is(std::initializer_list<std::string_view> pattern) const {
    return std::ranges::equal(pattern, path_, [](std::string_view wanted, std::string_view given) {
      return wanted == "*" || wanted == given;
    });
  }

  std::string_view Parameter(std::string_view name) const { return visit_.target.Parameter(name); }
  void Answer(const Json& json) { visit_.exchange.Answer(JsonResponse(200, json)); }

  // A file's address ends with the key that asked for it, so a browser's session will not do.
  void SignIn() {
    call_.principal = Authenticate(service_, visit_, true);
    visit_.user = call_.principal.name;
    if (!call_.principal.Is(access::Means::kPersonal) &&
        !call_.principal.Is(access::Means::kAssistant)) {
      throw Refusal("unauthenticated", "Delta Sharing needs an API key that reads.",
                    "Make a profile with `varve share profile NAME`.");
    }
  }

  Json Perform(std::string_view name, const Json& request) {
    visit_.operation = name;
    return service_.Perform(operations::OperationNamed(name), call_, request);
  }

  std::optional<int64_t> PageSize() const { return CountIn(Parameter("maxResults"), "maxResults"); }

  void AnswerPage(std::vector<Json> items, std::string_view next) {
    Json page = Json::Object({{"items", Json::Array(std::move(items))}});
    if (!next.empty()) page.Set("nextPageToken", next);
    Answer(page);
  }

  void ListOne(const Json& item) {
    PageSize() == 0 ? AnswerPage({}, kFirstPageToken) : AnswerPage({item}, "");
  }

  void ListTables() {
    const std::string_view token = Parameter("pageToken");
    const int64_t size = std::min(PageSize().value_or(limits::kPageItems), limits::kPageItems);
    if (size == 0) return AnswerPage({}, token.empty() ? kFirstPageToken : token);
    const Json page = Perform("sharing.tables", Json::Object({{"limit", size}, {"cursor", token}}));
    std::vector<Json> tables = page["tables"].items();
    for (Json& table : tables) {
      table.Set("schema", kSchema);
      table.Set("share", kShare);
    }
    AnswerPage(std::move(tables), page["next_cursor"].text());
  }

  Json TableRequest(std::string_view version, std::string_view timestamp) const {
    constexpr size_t kTableSegment = 5;
    Json request = Json::Object({{"name", path_[kTableSegment]},
                                 {"capabilities", visit_.request().Header(kCapabilitiesHeader)}});
    if (!version.empty() && !timestamp.empty()) throw BadField("version or timestamp", "left out");
    if (CountIn(version, "version")) request.Set("at", version);
    if (!timestamp.empty()) request.Set("at", Instant::Parse(timestamp).ToString());
    return request;
  }

  // Predicates are hints, and are not used. A limit holds only after them, so then it is not
  // either.
  Json QueryRequest() const {
    const std::string text = WholeBody(visit_.exchange, kQueryBytes);
    const Json query = text.empty() ? Json::Object() : Json::Parse(text, "The request");
    if (query.kind() != Json::Kind::kObject) throw BadField("The request", "a JSON object");
    for (const char* field : {"version", "timestamp", "limitHint"}) {
      if (!query[field].is_null() && query[field].text().empty())
        throw BadField(field, "one value");
    }
    if (!query["startingVersion"].is_null()) throw NoChanges();
    Json request = TableRequest(query["version"].text(), query["timestamp"].text());
    const std::optional<int64_t> limit = CountIn(query["limitHint"].text(), "limitHint");
    if (limit && query["predicateHints"].items().empty() && query["jsonPredicateHints"].is_null())
      request.Set("row_limit", *limit);
    return request;
  }

  void SendVersion() {
    Json request = TableRequest("", "");
    if (const std::string_view since = Parameter("startingTimestamp"); !since.empty())
      request.Set("since", since);
    const Json answer = Perform("sharing.version", request);
    visit_.exchange.Answer({.headers = {{kVersionHeader, answer["version"].text()}}});
  }

  void SendLines(std::string_view operation, const Json& request) {
    call_.open_stream = [&](const operations::Download& lines) {
      return visit_.exchange.BeginStream(
          {.headers = {
               {"Content-Type", lines.media_type},
               {kVersionHeader, lines.readings["version"].text()},
               {kCapabilitiesHeader, "responseformat=" + lines.readings["format"].text()}}});
    };
    Perform(operation, request);
    visit_.exchange.EndStream();
  }

  void SendFile() {
    const bool is_head = visit_.request().method == "HEAD";
    Json request = Json::Object({{"token", path_.back()}, {"only_size", is_head}});
    if (!is_head) AddRange(visit_.request().Header("Range"), request);
    call_.open_stream = [&](const operations::Download& part) {
      const auto size = static_cast<int64_t>(part.size.value());
      Response start{.headers = {{"Content-Type", part.media_type},
                                 {"Content-Length", std::to_string(size)},
                                 {"Accept-Ranges", "bytes"}}};
      if (!request["first"].is_null() || !request["last"].is_null()) {
        const int64_t first = part.readings["first"].AsInt();
        start.status = 206;
        start.headers.emplace_back(
            "Content-Range",
            fmt::format("bytes {}-{}/{}", first, first + size - 1, part.readings["of"].text()));
      }
      return visit_.exchange.BeginStream(start);
    };
    Perform("sharing.file", request);
    visit_.exchange.EndStream();
  }

  operations::Service& service_;
  Visit& visit_;
  operations::Call call_;
  std::vector<std::string> path_;
};

}  // namespace

bool IsSharingAddress(std::string_view target) {
  return target.starts_with(operations::kSharingRoot) &&
         target.substr(operations::kSharingRoot.size()).starts_with('/');
}

void ServeSharing(operations::Service& service, Visit& visit) {
  SharingVisit(service, visit).Serve();
}

Response SharingErrorResponse(const Error& error) {
  const Error shown = ForCallers(error);
  Response response = ErrorResponse(error);
  response.body =
      Json::Object({{"errorCode", shown.code}, {"message", shown.message + " " + shown.hint}})
          .Dump();
  // The protocol has only this one for what breaks a rule.
  if (response.status == 410 || response.status == 422) response.status = 400;
  if (error.code == "bad_range") response.status = 416;
  return response;
}

}  // namespace varve::http
