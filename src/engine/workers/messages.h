// The bodies of the messages that channel.h lists. Rows are Arrow IPC, and all else is JSON.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/binding.h"
#include "base/error.h"
#include "engine/edit.h"
#include "engine/workers/channel.h"

namespace varve::engine {

constexpr auto Spellings(EditAction) { return Spelled("insert", "update", "delete"); }

// A worker's exit status when `new` has failed.
constexpr int kOutOfMemoryStatus = 12;

struct Setup {
  int64_t memory_mb = 0;
  int64_t stall_seconds = 0;  // How long a step may wait for its reader.
  std::string scratch_folder;

  void Fields(this auto& self, auto&& field) {
    field(self.memory_mb, {"memory_mb"});
    field(self.stall_seconds, {"stall_seconds"});
    field(self.scratch_folder, {"scratch_folder"});
  }
};

struct Request {
  bool is_edit = false;
  std::string sql;
  Bindings bindings;
  Parameters parameters;
};

struct Step {
  std::optional<EditAction> action;
  Columns columns;

  void Fields(this auto& self, auto&& field) {
    field(self.action, {"action"});
    field(self.columns, {"columns"});
  }
};

// For kDone and kFailed.
struct Ending {
  bool is_spent = false;  // The worker holds so much memory that it should be replaced.
  std::optional<Error> error;
  int64_t blame = 0;  // The error's, which its own fields leave out.

  void Fields(this auto& self, auto&& field) {
    field(self.is_spent, {"is_spent"});
    field(self.error, {"error"});
    field(self.blame, {"blame"});
  }
};

template <class Body>
std::string Encode(const Body& body) {
  return ToJson(body).Dump();
}

template <class Body>
Body Decode(const Message& message) {
  constexpr std::string_view kSource = "A message between processes";
  return FromJson<Body>(Json::Parse(std::string_view(*message.body), kSource), kSource);
}

// Refuses parameters that are not UTF-8, as running them would.
std::string EncodeRequest(Request request);

// It also sets the variables by which this process reaches the bucket, if the request reads one.
Request DecodeRequest(const Message& message);

std::shared_ptr<arrow::Buffer> EncodeBatch(const Batch& batch);
Batch DecodeBatch(const Message& message, const Columns& columns);

Error QueryTooLarge(int64_t memory_mb);

}  // namespace varve::engine
