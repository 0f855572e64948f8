#include "connectors/postgres/changes.h"

#include <fmt/format.h>

#include <charconv>

#include "base/calendar.h"
#include "base/clock.h"

namespace varve::connectors::postgres {
namespace {

constexpr int64_t kMicrosTo2000 = 946'684'800 * kMicrosPerSecond;

Error Garbled() {
  return Refusal("source_refused", "PostgreSQL sent a change that cannot be read.",
                 "Check that the address leads to PostgreSQL 13 or later.");
}

// Numbers come with their highest byte first.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view Bytes(size_t size) {
    if (size > rest_.size()) throw Garbled();
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  uint64_t Number(size_t size) {
    uint64_t number = 0;
    for (const unsigned char byte : Bytes(size)) number = number << 8U | byte;
    return number;
  }

  char Letter() { return Bytes(1).front(); }

  std::string Text() {
    std::string text(Bytes(rest_.find('\0')));
    Letter();
    return text;
  }

 private:
  std::string_view rest_;
};

void AppendNumber(uint64_t number, std::string& out) {
  for (unsigned shift = 64; shift > 0;) out += static_cast<char>(number >> (shift -= 8));
}

std::vector<std::string> ReadColumns(Cursor& cursor) {
  cursor.Text();    // Its schema,
  cursor.Text();    // name
  cursor.Letter();  // and kind of replica identity.
  std::vector<std::string> names(cursor.Number(2));
  for (std::string& name : names) {
    cursor.Letter();
    name = cursor.Text();
    cursor.Bytes(8);  // Its type.
  }
  return names;
}

Tuple ReadTuple(Cursor& cursor, const std::vector<std::string>& columns) {
  if (cursor.Number(2) != columns.size()) throw Garbled();
  Tuple tuple;
  for (const std::string& name : columns) {
    const char kind = cursor.Letter();
    Datum& datum = tuple[name] = {.is_withheld = kind == 'u'};
    if (kind == 't') datum.text = cursor.Bytes(cursor.Number(4));
  }
  return tuple;
}

void ReadRow(Cursor& cursor, const std::vector<std::string>& columns, Change& change) {
  if (const char part = cursor.Letter(); part == 'K' || part == 'O') {
    change.before = ReadTuple(cursor, columns);
    if (change.kind == Change::kDelete) return;
    cursor.Letter();
  }
  if (change.kind == Change::kDelete) throw Garbled();
  change.after = ReadTuple(cursor, columns);
}

}  // namespace

Lsn Lsn::Parse(std::string_view text) {
  uint64_t high = 0;
  uint64_t low = 0;
  const char* const slash = std::from_chars(text.begin(), text.end(), high, 16).ptr;
  if (slash == text.end()) throw Garbled();
  std::from_chars(slash + 1, text.end(), low, 16);
  return {high << 32U | low};
}

std::string Lsn::ToString() const {
  return fmt::format("{:X}/{:X}", value >> 32U, value & UINT32_MAX);
}

Change Decoder::Decode(std::string_view message) {
  Cursor cursor(message);
  const char envelope = cursor.Letter();
  Change change{.lsn = {cursor.Number(8)}};
  cursor.Bytes(8);
  if (envelope == 'k')
    return {.kind = Change::kProgress, .lsn = change.lsn, .wants_reply = cursor.Letter() != 0};
  cursor.Bytes(8);
  switch (const char kind = cursor.Letter()) {
    case 'B':
      return {Change::kBegin};
    case 'C':
      cursor.Bytes(9);
      return {Change::kCommit, {cursor.Number(8)}};
    case 'T':
      return {Change::kTruncate};
    case 'R': {
      const auto table = static_cast<uint32_t>(cursor.Number(4));
      columns_[table] = ReadColumns(cursor);
      return {Change::kColumns};
    }
    case 'I':
    case 'U':
    case 'D': {
      const auto table = columns_.find(cursor.Number(4));
      if (table == columns_.end()) throw Garbled();
      change.kind = Change::kUpdate;
      if (kind != 'U') change.kind = kind == 'I' ? Change::kInsert : Change::kDelete;
      ReadRow(cursor, table->second, change);
      return change;
    }
    default:
      return {};
  }
}

ChangeStream::ChangeStream(const Endpoint& endpoint, const std::string& slot, Lsn from)
    : link_(endpoint, Link::Purpose::kReplication), confirmed_(from) {
  // Nothing is heard from us while a batch lands.
  link_.Run("SET wal_sender_timeout = '15min'");
  link_.Run(fmt::format(
      "START_REPLICATION SLOT {0} LOGICAL {1} (proto_version '1', publication_names '{0}')", slot,
      from.ToString()));
}

std::optional<Change> ChangeStream::Next(std::chrono::milliseconds patience) {
  std::string message;
  const Link::Copied copied = link_.ReadCopy(message, patience);
  if (copied == Link::Copied::kEnd) throw link_.endpoint().Unreachable("it ended the stream");
  if (copied == Link::Copied::kNothingYet) return std::nullopt;
  Change change = decoder_.Decode(message);
  if (change.wants_reply) Report(false);
  return change;
}

void ChangeStream::Confirm(Lsn kept) {
  confirmed_ = std::max(confirmed_, kept);
  Report(true);
}

void ChangeStream::Report(bool wants_reply) {
  std::string message = "r";
  for (int written_flushed_applied = 0; written_flushed_applied < 3; ++written_flushed_applied)
    AppendNumber(confirmed_.value, message);
  AppendNumber(SystemTime().micros - kMicrosTo2000, message);
  link_.WriteCopy(message + static_cast<char>(wants_reply));
}

}  // namespace varve::connectors::postgres
