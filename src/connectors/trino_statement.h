// One statement on a Trino coordinator, through its client protocol.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/json.h"
#include "connectors/web.h"

namespace varve::connectors {

// It runs in UTC, and in the catalog that the endpoint's path names, if any. It starts when it is
// first asked for rows. If it is dropped before its end, Trino is told to stop.
class TrinoStatement {
 public:
  // Words the `error` object of a statement that has failed. Any other failure is the endpoint's.
  using Refuse = std::function<Error(const Json& error)>;

  TrinoStatement(Endpoint endpoint, const std::string& sql, Refuse refuse,
                 int attempts = WebRequest().attempts);
  TrinoStatement(const TrinoStatement&) = delete;
  TrinoStatement& operator=(const TrinoStatement&) = delete;
  ~TrinoStatement();

  // The next page's rows, each a list of values. Empty at the end. Valid until the next call.
  std::span<const Json> NextRows();

  // Known by the first rows, or the end.
  const Json& columns() const { return columns_; }

 private:
  WebRequest RequestFor(std::string method, const std::string& target) const;
  void Take(const WebRequest& request);

  Endpoint endpoint_;
  Refuse refuse_;
  Json page_;
  bool is_given_ = false;
  Json columns_;
  std::string next_;
};

}  // namespace varve::connectors
