// An API's records, page by page. All pages are one load.
#include <fmt/format.h>

#include <set>

#include "base/checksum.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/connections.h"
#include "connectors/web.h"
#include "datasets/begin.h"
#include "net/address.h"
#include "net/links.h"
#include "sync/json_path.h"
#include "sync/run.h"

namespace varve::sync {
namespace {

constexpr size_t kPageBytes = 64 * limits::kMiB;
constexpr int64_t kMostPages = 100'000;

bool IsListOfObjects(const Json& value) {
  return value.kind() == Json::Kind::kArray &&
         (value.items().empty() || value.items().front().kind() == Json::Kind::kObject);
}

// Numbers and times compare by what they mean, however they are spelled.
bool IsHigher(const Json& value, const Json& mark) {
  if (value.text().empty() || mark.is_null()) return !value.text().empty();
  const std::string& a = value.text();
  const std::string& b = mark.text();
  if (ParseInt(a) && ParseInt(b)) return ParseInt(a) > ParseInt(b);
  if (value.kind() == Json::Kind::kNumber)
    return std::strtold(a.c_str(), nullptr) > std::strtold(b.c_str(), nullptr);
  try {
    return Instant::Parse(a) > Instant::Parse(b);
  } catch (const Error&) {
    return a > b;
  }
}

class Pager {
 public:
  Pager(const Run& run, const datasets::Dataset& dataset)
      : run_(run), spec_(run.spec), picker_(spec_.paths, KnownColumns(dataset)) {
    const Columns columns = KnownColumns(dataset);
    const std::optional<size_t> column = FindColumn(columns, spec_.watermark);
    watermark_ =
        column && !columns[*column].header.empty() ? columns[*column].header : spec_.watermark;
  }

  // Gives the highest watermark that this address has had.
  Json ReadAll(std::string first, const Json& since) {
    mark_ = since;
    entered_ = net::WithoutQuery(first);
    pages_before_ = pages_;
    entered_host_ = net::Url::Parse(first).value_or(net::Url()).host;
    if (!since.is_null()) first = net::WithParameter(first, spec_.watermark_param, since.text());
    int64_t count = spec_.first_page.value_or(spec_.paging == Paging::kPage ? 1 : 0);
    const bool counts = spec_.paging == Paging::kPage || spec_.paging == Paging::kOffset;
    std::set<std::string> visited;
    std::string last_content;
    for (std::string url = counts ? At(first, std::to_string(count)) : first; !url.empty();) {
      if (!visited.insert(Checksum(url)).second)
        throw BadPage("leads back to a page that it has given",
                      "Check --paging and --cursor-path.");
      const connectors::WebResponse response = Fetch(url);
      const Json page = response.status == 204 ? Json::Array() : Parse(response);
      const std::vector<Json> found = RecordsIn(page, response.status == 204);
      if (counts && found.empty()) break;
      if (counts &&
          std::exchange(last_content, Checksum(Json::Array(found).Dump())) == last_content) {
        throw BadPage("gave the same page twice",
                      "It may call its parameter something else: give --page-param.");
      }
      for (const Json& record : found) Take(record);
      count += spec_.paging == Paging::kPage ? 1 : std::ssize(found);
      url = counts ? At(first, std::to_string(count)) : LinkedFrom(first, response, page);
    }
    return mark_;
  }

  Records records;

 private:
  // It names the address that was entered, since one that a server gave may hold a secret.
  Error BadPage(std::string_view complaint, std::string hint) const {
    return Refusal("bad_page",
                   fmt::format("Page {} of {} {}. Nothing was written.", pages_ - pages_before_,
                               entered_, complaint),
                   std::move(hint));
  }

  std::string At(const std::string& url, std::string_view value) const {
    return net::WithParameter(
        url, spec_.page_param.empty() ? Spelling(*spec_.paging) : spec_.page_param, value);
  }

  connectors::WebResponse Fetch(const std::string& url) {
    if (++pages_ > kMostPages)
      throw BadPage(fmt::format("has over {}", Counted(kMostPages, "page")),
                    "Ask for larger pages, or use a watermark.");
    connectors::WebRequest request{
        .outgoing = {.url = url,
                     .seconds = spec_.timeout_seconds.value_or(60),
                     .most_bytes = kPageBytes,
                     .quiet_seconds = spec_.timeout_seconds.value_or(60)},
        .reach_elsewhere =
            connectors::ReachOf(run_.session.workspace.catalog, run_.session.principal)};
    request.reach_elsewhere->is_admins &=
        net::Url::Parse(url).value_or(net::Url()).host == entered_host_;
    const auto is_accept = [](const auto& header) {
      return EqualIgnoringCase(header.first, "Accept");
    };
    if (std::ranges::none_of(run_.endpoint.secrets.headers, is_accept))
      request.outgoing.headers = {{"Accept", "application/json"}};
    if (run_.is_awaited) request.attempts = 1;
    return RequireSuccess(run_.endpoint, request);
  }

  Json Parse(const connectors::WebResponse& response) const {
    try {
      return Json::Parse(response.body, "It");
    } catch (const Error&) {
      throw BadPage(
          "answered with what is not one JSON value",
          "Check the address. A file of another format feeds a dataset of the kind delta.");
    }
  }

  std::vector<Json> RecordsIn(const Json& page, bool is_empty) const {
    if (is_empty) return {};
    if (!spec_.reading.records) return RecordsFoundIn(page);
    std::string_view path = *spec_.reading.records;
    // Without its last wildcard, a list that is missing differs from one that is empty.
    if (path.ends_with("[*]") && path.find('*') == path.size() - 2) path.remove_suffix(3);
    const Json found = JsonPath(path).Pick(page);
    if (found.kind() == Json::Kind::kObject) return {found};
    if (found.kind() == Json::Kind::kArray) return found.items();
    throw BadPage(fmt::format("has no records at {}", *spec_.reading.records), "Check --records.");
  }

  std::vector<Json> RecordsFoundIn(const Json& page) const {
    if (page.kind() == Json::Kind::kArray) return page.items();
    std::vector<std::string> lists;
    for (const auto& [name, value] : page.members()) {
      if (IsListOfObjects(value)) lists.push_back(name);
    }
    if (lists.size() == 1) return page[lists.front()].items();
    // A page that has none of the paths is more likely an error than a record.
    const Json picked = picker_.Apply(page);
    const bool has_values = std::ranges::any_of(
        picked.members(), [](const auto& member) { return !member.second.is_null(); });
    if (lists.empty() && !spec_.paging && has_values) return {page};
    throw BadPage(lists.empty() ? "has no list of records at its top"
                                : fmt::format("has several lists: {}", ListSome(lists)),
                  "Say where the records are with --records.");
  }

  void Take(const Json& found) {
    const Json record = picker_.Apply(found);
    records.Add(record.Dump());
    if (watermark_.empty()) return;
    const Json& value = FieldNamed(record, watermark_).is_null()
                            ? FieldNamed(record, spec_.watermark)
                            : FieldNamed(record, watermark_);
    if (IsHigher(value, mark_)) mark_ = value;
    if (mark_.is_null())
      throw BadPage(fmt::format("has a record with no {}", watermark_), "Check --watermark.");
  }

  std::string LinkedFrom(const std::string& first, const connectors::WebResponse& response,
                         const Json& page) const {
    if (!spec_.paging) return "";
    const bool by_link = spec_.paging == Paging::kLink;
    const Json next =
        by_link ? net::NextLink(response.headers) : JsonPath(spec_.cursor_path).Pick(page);
    if (next.text().empty() || next == Json(false)) return "";
    const bool is_address =
        by_link || net::Url::Parse(next.text()) ||
        (spec_.page_param.empty() && next.text().starts_with('/') && next.text().contains('?'));
    return is_address ? net::ResolveAgainst(response.url, next.text()) : At(first, next.text());
  }

  const Run& run_;
  const Spec& spec_;
  Json mark_;
  std::string entered_;
  std::string entered_host_;
  int64_t pages_before_ = 0;
  Picker picker_;
  std::string watermark_;
  int64_t pages_ = 0;
};

}  // namespace

void SyncRest(Run& run) {
  const Spec& spec = run.spec;
  const datasets::Dataset dataset = run.Open();
  const std::string base = run.endpoint.location.WebAddress();
  Pager pager(run, dataset);
  const Json reached = run.Reached(dataset);
  Json at;
  if (spec.urls.empty()) at.Set("watermark", pager.ReadAll(base, reached["watermark"]));
  // People mean "orders" to go below a base address, whether or not that ends in a slash.
  const std::string folder = base.ends_with('/') || base.contains('?') ? base : base + "/";
  for (const std::string& url : spec.urls) {
    at.Set(url, pager.ReadAll(net::ResolveAgainst(url.starts_with('?') ? base : folder, url),
                              reached[url]));
  }
  if (pager.records.size() == 0 && AwaitsColumns(dataset)) {
    run.synced.notes.emplace_back("The source has no records yet.");
    return;
  }

  datasets::LoadRequest request =
      run.Request(dataset, spec.watermark.empty() ? datasets::Mode::kReplace
                                                  : run.AddingMode(dataset, spec.key));
  request.reading.records.reset();
  datasets::Feeding feeding;
  if (spec.watermark.empty()) at = {};
  if (request.mode == datasets::Mode::kAppend) feeding.overlap_column = spec.watermark;
  run.Load(dataset, request, {pager.records.AsInput(net::WithoutQuery(base))}, at, feeding);
}

}  // namespace varve::sync
