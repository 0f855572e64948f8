// Links through which anyone can load files into one dataset, for a while.
#include <fmt/format.h>

#include "access/rights.h"
#include "base/calendar.h"
#include "base/limits.h"
#include "base/range.h"
#include "datasets/begin.h"
#include "datasets/load.h"
#include "operations/accounts.h"
#include "operations/define.h"
#include "operations/job_report.h"
#include "operations/receiving.h"
#include "operations/table.h"

namespace varve::operations {
namespace {

using access::Means;

constexpr int64_t kMostLinkMinutes = 7 * 24 * 60;
constexpr int64_t kLeastBytesPerFile = 256 << 10;  // So that a link takes only so many.
constexpr int64_t kMostLinkMegabytes = 1'000'000;

Error PastTheLink(uint64_t bytes_left) {
  return Refusal(
      "too_large",
      fmt::format("This link takes only {} more. Nothing was written.", jobs::Bytes(bytes_left)),
      "Ask for a link with a higher limit.");
}

struct LinkRequest {
  std::string name;
  int64_t minutes = 30;
  int64_t megabytes = 100;
  std::optional<datasets::Mode> mode;
  std::optional<std::string> user;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.minutes, {"minutes", "How long it works; by default 30."});
    field(self.megabytes, {"megabytes", "How much it takes in all; by default 100."});
    field(self.mode, {"mode", "The mode of its loads; by default the dataset's."});
    field(self.user, kForUserField);
  }
};

struct NewLink {
  std::string id;
  std::string dataset;
  std::string link;
  std::string put_url;
  Instant expires_at;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "Its id, by which `keys revoke` ends it."});
    field(self.dataset, {"dataset", "The dataset."});
    field(self.link, {"link", "A page to drop files on. It is shown only now."});
    field(self.put_url, {"put_url", "Where a script PUTs a file."});
    field(self.expires_at, {"expires_at", "When it stops working."});
  }
};

// A link's first file would give the dataset its columns, with nobody's approval.
void CheckHasColumns(const Context& context, const std::string& name) {
  if (!AwaitsColumns(datasets::Open(context.workspace(), name))) return;
  throw Refusal(
      "approval_needed",
      fmt::format("{} has no approved columns, so an assistant makes no link for it.", name),
      "Propose its structure first.");
}

NewLink MakeLink(const Context& context, const LinkRequest& request) {
  CheckRange("--minutes", request.minutes, 1, kMostLinkMinutes);
  CheckRange("--megabytes", request.megabytes, 1, kMostLinkMegabytes);
  if (context.asker().Is(Means::kAssistant)) CheckHasColumns(context, request.name);
  access::Credential link =
      NewCredential(context, Means::kUploadLink, ActingUser(context, request.user).id,
                    request.minutes * 60 * kMicrosPerSecond);
  link.name = request.name;
  link.dataset_ids = {EntryNamed(context, request.name).id};
  link.bytes_left = request.megabytes * static_cast<int64_t>(limits::kMiB);
  if (request.mode) link.mode = Spelling(*request.mode);
  const std::string token = Issue(context.catalog(), link);
  const std::string url = PublicUrl(context);
  return {link.id, request.name, url + "/upload#" + token, url + "/api/v1/upload-links/" + token,
          *link.expires_at};
}

constexpr FieldInfo kToken = {"token", "The secret part of the link.", kNeeded | kPrivate};

// Makes `context` that of the link's bearer, who writes with its maker's rights of today.
access::Credential EnterLink(Context& context, const std::string& token) {
  const std::optional<access::Credential> link =
      access::Recognise(context.catalog(), token, context.Now());
  if (!link || link->means != Means::kUploadLink) {
    throw Refusal("not_found", "This upload link is unknown, revoked or expired.",
                  "Ask for a new one.");
  }
  context.session.principal = access::PrincipalOf(context.catalog(), link->identity());
  access::RequireLive(context.catalog(), context.asker(), link->name, Permission::kWrite);
  return *link;
}

struct TokenRequest {
  std::string token;

  void Fields(this auto& self, auto&& field) { field(self.token, kToken); }
};

struct LinkState {
  std::string dataset;
  Instant expires_at;
  int64_t bytes_left = 0;
  std::vector<JobReport> loads;

  void Fields(this auto& self, auto&& field) {
    field(self.dataset, {"dataset", "The dataset."});
    field(self.expires_at, {"expires_at", "When the link stops working."});
    field(self.bytes_left, {"bytes_left", "How much more it takes."});
    field(self.loads, {"loads", "What became of each file sent to it, newest first."});
  }
};

LinkState ShowLink(const Context& anyone, const TokenRequest& request) {
  Context context = anyone;
  const access::Credential link = EnterLink(context, request.token);
  LinkState state{link.name, *link.expires_at, link.bytes_left};
  for (const jobs::Job& job : catalog::Select<jobs::Job>(
           context.catalog(),
           "WHERE created_at >= $1 AND dataset = $2 AND acting_as LIKE $3 ORDER BY created_at DESC",
           {link.created_at.micros, link.name, "%" + link.id + "%"})) {
    state.loads.push_back(ReportOn(context, job));
  }
  return state;
}

struct LinkUpload {
  std::string token;
  std::string file_name = "upload";

  void Fields(this auto& self, auto&& field) {
    field(self.token, kToken);
    field(self.file_name, kFileName);
  }
};

JobReport UseLink(const Context& anyone, const LinkUpload& request) {
  Context context = anyone;
  const access::Credential link = EnterLink(context, request.token);
  const jobs::Upload upload = StoreUpload(context, request.file_name,
                                          {static_cast<uint64_t>(link.bytes_left), PastTheLink});
  Json load = Json::Object({{"name", link.name}, {"files", Json::Array({upload.id})}});
  if (!link.mode.empty()) load.Set("mode", link.mode);
  JobReport job;
  try {
    context.catalog().Transact([&] {
      if (!access::SpendBytes(context.catalog(), link.id,
                              std::max(upload.bytes, kLeastBytesPerFile))) {
        throw PastTheLink(EnterLink(context, request.token).bytes_left);
      }
      job = Queue(OperationNamed(kLoadOperation), context, load);
    });
  } catch (const Error&) {
    context.uploads().Remove(context.asker(), upload.id);
    throw;
  }
  context.shared.board.Announce();
  return job;
}

}  // namespace

std::vector<Operation> UploadLinkOperations() {
  return {
      Define({"links.create",
              "upload-link",
              "POST /datasets/{name}/upload-links",
              "Make a link through which anyone can load files, for a while.",
              {Target::kDataset, Permission::kWrite},
              kCreates},
             MakeLink),
      Define({"links.show",
              "",
              "GET /upload-links/{token}",
              "Show what an upload link takes, and has taken.",
              {Target::kAnyone}},
             ShowLink),
      Define({"links.use",
              "",
              "PUT /upload-links/{token}",
              "Send a file through an upload link, to be loaded.",
              {Target::kAnyone},
              kCreates | kTakesBytes},
             UseLink),
  };
}

}  // namespace varve::operations
