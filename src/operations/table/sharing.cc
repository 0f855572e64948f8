// The operations behind the Delta Sharing endpoint, which is their only door, and the one that
// gives a client its profile.
#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <fmt/format.h>

#include "access/secrets.h"
#include "base/calendar.h"
#include "base/limits.h"
#include "catalog/facts.h"
#include "datasets/history/versions.h"
#include "datasets/shared_table.h"
#include "models/derived.h"
#include "operations/accounts.h"
#include "operations/define.h"
#include "operations/table.h"

namespace varve::operations {
namespace {

constexpr int64_t kLinkMicros = 3'600 * kMicrosPerSecond;
constexpr int64_t kBytesAtOnce = 4 * limits::kMiB;

struct ProfileRequest {
  std::string name;
  std::optional<int64_t> days;
  std::optional<std::string> user;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "What its key is for.", kPositional | kNeeded});
    field(self.days, {"days", "How long it works; by default until it is revoked."});
    field(self.user, kForUserField);
  }
};

struct Profile {
  std::string id;
  Json profile;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "The id of its key, by which it is revoked."});
    field(self.profile, {"profile", "The file's content. It holds the key, and is shown once."});
  }
};

Profile MakeProfile(const Context& context, const ProfileRequest& request) {
  const Json key = OperationNamed("keys.create").run(context, ToJson(request));
  Json profile = Json::Object({{"shareCredentialsVersion", 1},
                               {"endpoint", PublicUrl(context) + std::string(kSharingRoot)},
                               {"bearerToken", key["secret"]}});
  if (!key["expires_at"].is_null()) profile.Set("expirationTime", key["expires_at"]);
  return {key["id"].text(), std::move(profile)};
}

struct TableName {
  std::string name;
  std::string id;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset."});
    field(self.id, {"id", "Its id."});
  }
};

struct Tables {
  std::vector<TableName> tables;
  NextCursor next_cursor;

  void Fields(this auto& self, auto&& field) {
    field(self.tables, {"tables", "By name."});
    field(self.next_cursor, kNextCursor);
  }
};

Tables ListTables(const Context& context, const Paging& paging) {
  const auto is_listed = [&](const catalog::Entry& entry) {
    return datasets::IsSharedWith(context.asker(), entry) &&
           catalog::NewestCommit(context.catalog(), entry.id);
  };
  const size_t size = paging.Size(limits::kPageItems);
  Tables page;
  for (const catalog::Entry& entry :
       EntriesAfter(context.catalog(), {catalog::State::kLive, true}, paging.cursor.value_or(""),
                    size + 1, is_listed)) {
    page.tables.push_back({entry.name.ToString(), entry.id});
  }
  if (page.tables.size() <= size) return page;
  page.tables.pop_back();
  page.next_cursor = page.tables.back().name;
  return page;
}

struct TableRequest {
  VersionRequest version;
  std::optional<Instant> since;
  std::string capabilities;
  std::optional<int64_t> row_limit;

  void Fields(this auto& self, auto&& field) {
    self.version.Fields(field);
    field(self.since, {"since", "For its version: the first that was made at or after this."});
    field(self.capabilities, {"capabilities", "What the client can read."});
    field(self.row_limit, {"row_limit", "For its files: the client wants only so many rows."});
  }
};

struct TableVersion {
  Version version;

  void Fields(this auto& self, auto&& field) { field(self.version, {"version", "The version."}); }
};

catalog::Entry EntryToShare(const Context& context, const VersionRequest& request) {
  catalog::Entry entry = EntryNamed(context, request.name);
  datasets::RequireShared(context.asker(), entry);
  if (!request.at) models::Refresh(context.session, entry);
  return entry;
}

TableVersion FindVersion(const Context& context, const TableRequest& request) {
  const catalog::Entry entry = EntryToShare(context, request.version);
  const Version latest = CatchUp(context.workspace(), entry).record.standing.version;
  if (!request.since) return {latest};
  const auto before = catalog::CommitAt(context.catalog(), entry.id, {request.since->micros - 1});
  const Version first =
      before ? datasets::Decode(*before).record.standing.version.Next() : Version{1};
  if (first <= latest) return {first};
  throw Refusal("no_such_version",
                fmt::format("{} has no version since {}.", entry.name, request.since->ToString()),
                "Give an earlier moment.");
}

datasets::SharedTable OpenShared(const Context& context, const TableRequest& request) {
  const catalog::Entry entry = EntryToShare(context, request.version);
  return {OpenVersion(context.workspace(), entry, request.version.at), request.capabilities};
}

datasets::SharedTable::LineSink OpenLines(const Context& context,
                                          const datasets::SharedTable& table) {
  const ByteSink sink = context.call.open_stream(
      {.media_type = "application/x-ndjson; charset=utf-8",
       .readings = Json::Object(
           {{"version", table.dataset().standing().version.value}, {"format", table.format()}})});
  return [sink](const Json& line) { sink(line.Dump() + "\n"); };
}

TableVersion Describe(const Context& context, const TableRequest& request) {
  const datasets::SharedTable table = OpenShared(context, request);
  table.Describe(OpenLines(context, table));
  return {table.dataset().standing().version};
}

// What a file's address says. It grants nothing by itself: the key's rights are looked up each
// time.
struct Link {
  std::string credential_id;
  std::string dataset_id;
  std::string storage_key;
  Instant expires_at;

  void Fields(this auto& self, auto&& field) {
    field(self.credential_id, {"key"});
    field(self.dataset_id, {"dataset"});
    field(self.storage_key, {"file"});
    field(self.expires_at, {"until"});
  }
};

// In the catalog, so that any node honours another's addresses.
std::string SigningKey(catalog::Catalog& catalog) {
  constexpr catalog::Fact kKey = catalog::Fact::kSharingKey;
  if (std::optional<std::string> key = FindFact(catalog, kKey)) return std::move(*key);
  catalog.Transact([&] {
    if (!FindFact(catalog, kKey)) SetFact(catalog, kKey, access::NewSecret());
  });
  return FindFact(catalog, kKey).value();
}

TableVersion ListFiles(const Context& context, const TableRequest& request) {
  const datasets::SharedTable table = OpenShared(context, request);
  table.CheckFiles(context.workspace());
  const std::string signing_key = SigningKey(context.catalog());
  const std::string files = fmt::format("{}{}/files/", PublicUrl(context), kSharingRoot);
  const Instant expires_at{context.Now().micros + kLinkMicros};
  const auto sign = [&](const std::string& storage_key) {
    const Link link{context.asker().identity.credential_id, table.dataset().entry.id, storage_key,
                    expires_at};
    // Delta Kernel fetches an address over HTTP only if it has a cloud's parameter, such as `sp`.
    return files + access::Signed(signing_key, ToJson(link).Dump()) + "?sp=r";
  };
  const datasets::SharedTable::LineSink sink = OpenLines(context, table);
  table.Describe(sink);
  table.ListFiles(request.row_limit, expires_at, sign, sink);
  return {table.dataset().standing().version};
}

struct FileRequest {
  std::string token;
  std::optional<int64_t> first;
  std::optional<int64_t> last;
  bool only_size = false;

  void Fields(this auto& self, auto&& field) {
    field(self.token, {"token", "The signed part of the file's address.", kNeeded | kPrivate});
    field(self.first, {"first", "The first byte that is wanted."});
    field(self.last, {"last", "The last one; or, with no first, how many at the end."});
    field(self.only_size, {"only_size", "Give no bytes."});
  }
};

// Gives the file's storage key.
std::string Honour(const Context& context, const std::string& token) {
  catalog::Catalog& catalog = context.catalog();
  const auto signing_key = FindFact(catalog, catalog::Fact::kSharingKey);
  const auto text = signing_key ? access::Unsigned(*signing_key, token) : std::nullopt;
  const Link link = text ? FromJson<Link>(Json::Parse(*text, "A link"), "A link") : Link();
  const auto key = access::FindCredential(catalog, link.credential_id);
  const auto entry = catalog::FindById(catalog, link.dataset_id);
  if (key && entry &&
      context.Now() < std::min(link.expires_at, key->expires_at.value_or(link.expires_at)) &&
      link.storage_key.starts_with(TableOf(context.workspace(), *entry).folder + "/") &&
      datasets::IsSharedWith(access::PrincipalOf(catalog, key->identity()), *entry)) {
    return link.storage_key;
  }
  throw Refusal("forbidden", "This address has expired, or its reader may no longer have the file.",
                "Query the table again.");
}

Nothing SendPart(const Context& context, const FileRequest& request) {
  const auto file = context.workspace().storage.Open(Honour(context, request.token));
  if (!file) throw Refusal("not_found", "That file is gone.", "Query the table again.");
  const int64_t size = Check(file->GetSize());
  const int64_t first =
      request.first.value_or(std::max<int64_t>(size - request.last.value_or(size), 0));
  const int64_t end = request.first && request.last ? std::min(*request.last, size - 1) + 1 : size;
  if (first >= end) {
    throw Refusal("bad_range", fmt::format("The file has only {} bytes.", size),
                  "Ask for a range within it.");
  }
  const ByteSink sink =
      context.call.open_stream({.media_type = "application/octet-stream",
                                .size = end - first,
                                .readings = Json::Object({{"first", first}, {"of", size}})});
  for (int64_t at = first; at < end && !request.only_size; at += kBytesAtOnce) {
    const int64_t wanted = std::min(kBytesAtOnce, end - at);
    const std::shared_ptr<arrow::Buffer> bytes = Check(file->ReadAt(at, wanted));
    Invariant(bytes->size() == wanted, "a data file never changes");
    sink(std::string_view(*bytes));
  }
  return {};
}

}  // namespace

std::vector<Operation> SharingOperations() {
  constexpr Needs kReader = {Target::kDataset};
  return {
      Define({"sharing.profile",
              "share profile",
              "POST /sharing-profiles",
              "Make an API key, as the profile file of a Delta Sharing client.",
              {Target::kSelf},
              kCreates | kForPeople},
             MakeProfile),
      Define({"sharing.tables", "", "", "List the shared tables.", {Target::kSelf}, kOnlyReads},
             ListTables),
      Define({"sharing.version", "", "", "Give a shared table's version.", kReader, kOnlyReads},
             FindVersion),
      Define({"sharing.describe", "", "", "Give a shared table's schema.", kReader, kOnlyReads},
             Describe),
      // The audit log has this one, and not each piece of each file.
      Define({"sharing.read", "", "", "Give the addresses of a shared table's files.", kReader,
              kOnlyReads | kGivesBytes},
             ListFiles),
      Define({"sharing.file", "", "", "Give a shared file.", {Target::kAnyone}, kOnlyReads},
             SendPart),
  };
}

}  // namespace varve::operations
