// Who calls a tool, and in which workspace.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "operations/service.h"
#include "operations/table.h"

namespace varve::mcp {

struct Assistant {
  operations::Service& service;
  operations::Call call;  // Its principal is an assistant's, as access/assistants.h makes them.

  // One of the two: the server's public address, or the folder whose owner started the client.
  std::string server_url;
  std::filesystem::path folder;

  // With a folder, where the files are that it may read; empty for none.
  std::filesystem::path files;

  // With a folder, the state of the question that is open about each name. It outlives a call.
  std::map<std::string, std::string>* asked = nullptr;

  // What it may be told of a failure of the machine. Without this, everything.
  std::function<Error(const Error&)> disclose;

  bool IsOnServer() const { return !server_url.empty(); }

  Json Perform(std::string_view operation, const Json& request) const {
    return service.Perform(operations::OperationNamed(operation), call, request);
  }
};

}  // namespace varve::mcp
