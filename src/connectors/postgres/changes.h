// A table's changes, as PostgreSQL's `pgoutput` sends them: whole transactions, in commit order.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "connectors/postgres/link.h"

namespace varve::connectors::postgres {

// A place in the write-ahead log.
struct Lsn {
  uint64_t value = 0;

  static Lsn Parse(std::string_view text);
  std::string ToString() const;
  auto operator<=>(const Lsn&) const = default;
};

struct Datum {
  std::optional<std::string> text;
  bool is_withheld = false;  // A large value that an update left alone, and so does not send.
};

// By column.
using Tuple = std::map<std::string, Datum>;

struct Change {
  enum Kind { kNone, kBegin, kCommit, kColumns, kInsert, kUpdate, kDelete, kTruncate, kProgress };

  Kind kind = kNone;
  Lsn lsn;                      // For kCommit and kProgress, all before it has been sent.
  std::optional<Tuple> before;  // The replica identity, if it was deleted, changed or is the row.
  Tuple after;
  bool wants_reply = false;
};

// Reads the messages of protocol version 1. Refuses with `source_refused` one that is cut short.
class Decoder {
 public:
  Change Decode(std::string_view message);

 private:
  std::map<uint32_t, std::vector<std::string>> columns_;  // By table.
};

class ChangeStream {
 public:
  // The slot has a publication of its own name.
  ChangeStream(const Endpoint& endpoint, const std::string& slot, Lsn from);

  // Nothing if none comes in that time.
  std::optional<Change> Next(std::chrono::milliseconds patience);

  // Lets the server discard all before `kept`, and asks how far it has come.
  void Confirm(Lsn kept);

 private:
  void Report(bool wants_reply);

  Link link_;
  Decoder decoder_;
  Lsn confirmed_;
};

}  // namespace varve::connectors::postgres
