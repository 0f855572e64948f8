// An operation: one thing that varve can do, described once for every door.
#pragma once

#include <functional>
#include <string_view>

#include "access/permissions.h"
#include "base/json.h"
#include "base/shape.h"

namespace varve::operations {

struct Context;

// What an operation's permission must be held on.
enum class Target {
  kAnyone,  // Nothing: it signs someone in, or its request holds a token.
  kSelf,    // Nothing but being signed in: it touches only what is the asker's, or they may see.
  kWorkspace,
  kDataset,       // The live dataset in `name`; with none, all for which the asker holds it.
  kTrashed,       // The trashed dataset in `name`.
  kDatasetOrNew,  // The dataset in `name`; if there is none, `create` where it would go.
  kPlace,  // The `dataset` or else the `collection` in the request; with neither, the workspace.
  kStatement,  // The datasets that `sql` names: the one that it changes, or all that it reads.
};
constexpr auto Spellings(Target) {
  return Spelled("anyone", "self", "workspace", "dataset", "trashed", "dataset_or_new", "place",
                 "statement");
}

struct Needs {
  Target target;
  access::Permission permission = access::Permission::kRead;
};

enum Manner : unsigned {
  kCreates = 1U << 0U,      // It makes something new: 201.
  kAsJob = 1U << 1U,        // A server queues it and answers with the job: 202.
  kTakesBytes = 1U << 2U,   // The body is a file, so the request's fields come in the address.
  kGivesBytes = 1U << 3U,   // The answer is a file, given to Call::open_stream.
  kGivesRows = 1U << 4U,    // As kGivesBytes where `format` is csv, jsonl or arrow.
  kOnlyReads = 1U << 5U,    // It changes nothing, though its route is no GET.
  kForPushKeys = 1U << 6U,  // A push key may call it, and no other.
  kForPeople = 1U << 7U,    // An assistant's key may not call it.
  kAsAnother = 1U << 8U,    // An admin may give `as_user`, to see what that person would.
  kFolderOnly = 1U << 9U,   // It reads a folder of this machine, so a server refuses it.
  kInline = 1U << 10U,      // Its request holds rows, and is held to limits::kInlineBytes.
  kForAnyKind = 1U << 11U,  // Its `name` may be a view's, a metric's, an entity's or a link's.
};

struct Description {
  std::string_view name;     // "datasets.load"
  std::string_view command;  // "load" or "users add"; empty if only a server has a use for it.
  std::string_view route;    // "POST /datasets/{name}/loads", under /api/v1. Braces name fields.
  std::string_view help;     // One sentence.
  Needs needs;
  unsigned manners = 0;

  bool Is(Manner manner) const { return (manners & manner) != 0; }
  bool Writes() const { return !route.starts_with("GET") && !Is(kOnlyReads); }
};

// On a server, a kLocalPath field that is read holds the ids of uploads (`uploads.create`). One
// that is written holds a plain file name: the file becomes an export, whose id is the answer's
// `export` or the refusal's `id`, for `exports.download`.
struct Operation {
  Description description;
  Shape request;
  Shape answer;

  // Refuses a request that does not have the shape.
  std::function<void(const Json& request)> check;

  // Checks no permission. Doors go through operations/perform.h or operations/service.h.
  std::function<Json(const Context&, const Json& request)> run;
};

}  // namespace varve::operations
