// The ways in over a network. Each ends in the one load.
#include <fmt/format.h>

#include "access/credentials.h"
#include "access/rights.h"
#include "base/label.h"
#include "base/limits.h"
#include "base/text.h"
#include "datasets/load.h"
#include "operations/define.h"
#include "operations/receiving.h"

namespace varve::operations {
namespace {

struct UploadRequest {
  std::string name = "upload";

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", kFileName.help, kPrivate});
  }
};

struct Uploaded {
  std::string id;
  std::string name;
  int64_t bytes = 0;
  Instant expires_at;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "Stands for the file in a load or an inspection."});
    field(self.name, {"name", "Its name."});
    field(self.bytes, {"bytes", "Its size."});
    field(self.expires_at, {"expires_at", "When it is removed, unless a load has taken it."});
  }
};

Uploaded Upload(const Context& context, const UploadRequest& request) {
  RequireSomewhere(context.asker(), Permission::kWrite);
  const jobs::Upload upload = StoreUpload(context, request.name);
  return {
      upload.id, upload.name, upload.bytes, {upload.created_at.micros + jobs::kUploadLifeMicros}};
}

Removed Discard(const Context& context, const IdRequest& request) {
  context.uploads().Remove(context.asker(), request.id);
  return {request.id};
}

// A body may be slow to come, and rights may have been taken away meanwhile.
access::Principal AfterWaiting(const Context& context) {
  const access::Identity& identity = context.asker().identity;
  if (!identity.credential_id.empty() &&
      !access::FindCredential(context.catalog(), identity.credential_id)) {
    throw access::Unauthenticated("Your key or session has ended. Nothing was written.");
  }
  return context.IsRemote() ? PrincipalOf(context.catalog(), identity) : context.asker();
}

// Loads at once what `fill` gives its sink.
datasets::Outcome LoadNow(const Context& context, const datasets::LoadRequest& request,
                          const std::string& name,
                          const std::function<void(const ByteSink&)>& fill) {
  const jobs::PassingFile file(context.workspace().folder, context.NewId(), name, fill);
  datasets::Session session = context.session;
  session.gather = [&](auto) { return std::vector{file.input()}; };
  const auto turn = context.shared.write_turns.Take(request.name.ToString());
  session.principal = AfterWaiting(context);
  return datasets::Load(session, request);
}

constexpr FieldInfo kTarget = {"name", "The dataset; it is created if need be.", kNeeded};

struct PushRequest {
  datasets::LoadRequest load;
  std::string file_name = "push";

  void Fields(this auto& self, auto&& field) {
    field(self.load.name, kTarget);
    field(self.file_name, kFileName);
    self.load.OptionFields(field);
  }
};

datasets::Outcome Push(const Context& context, const PushRequest& request) {
  jobs::CheckUploadName(request.file_name);
  return LoadNow(context, request.load, request.file_name,
                 [&](const ByteSink& sink) { Receive(context, sink); });
}

struct RowsRequest {
  datasets::LoadRequest load;
  std::vector<Json> rows;

  void Fields(this auto& self, auto&& field) {
    field(self.load.name, kTarget);
    field(self.rows,
          {"rows", "Up to 5,000 objects, each with a row's values by column.", kNeeded | kPrivate});
    self.load.OptionFields(field);
  }
};

datasets::Outcome LoadRows(const Context& context, const RowsRequest& request) {
  if (request.rows.empty()) throw UsageError("`rows` is empty.", "Give at least one row.");
  std::string lines;
  for (const Json& row : request.rows) {
    if (row.kind() != Json::Kind::kObject) {
      throw UsageError(fmt::format("`rows` holds {}, which is no row.", Shorten(row.Dump())),
                       "Give each row as an object in { }.");
    }
    row.DumpTo(lines);
    lines += '\n';
  }
  if (request.rows.size() > limits::kInlineRows || lines.size() > limits::kInlineBytes) {
    throw Refusal(
        "too_large",
        fmt::format("A request holds at most {} or {}.", Counted(limits::kInlineRows, "row"),
                    jobs::Bytes(limits::kInlineBytes)),
        "Send more as a file, by a push or an upload.");
  }
  context.shared.quota.Spend(lines.size());
  datasets::LoadRequest load = request.load;
  load.reading.format = formats::Format::kJsonLines;
  return LoadNow(context, load, "rows", [&](const ByteSink& sink) { sink(lines); });
}

}  // namespace

std::vector<Operation> ArrivalOperations() {
  return {
      Define({"uploads.create",
              "",
              "POST /uploads",
              "Send a file, to inspect or load it afterwards.",
              {Target::kSelf, Permission::kWrite},
              kCreates | kTakesBytes | kForPushKeys},
             Upload),
      Define({"uploads.delete",
              "",
              "DELETE /uploads/{id}",
              "Discard an upload.",
              {Target::kSelf},
              kForPushKeys},
             Discard),
      Define({"datasets.push",
              "",
              "POST /datasets/{name}/push",
              "Load the request's body at once, as one version.",
              {Target::kDatasetOrNew, Permission::kWrite},
              kTakesBytes | kForPushKeys},
             Push),
      Define({"rows.load",
              "",
              "POST /datasets/{name}/rows",
              "Load rows that are given in the request.",
              {Target::kDatasetOrNew, Permission::kWrite},
              kInline | kForPushKeys},
             LoadRows),
  };
}

}  // namespace varve::operations
