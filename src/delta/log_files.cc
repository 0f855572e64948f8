#include "delta/log_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "delta/log.h"
#include "delta/paths.h"

namespace varve::delta {
namespace {

constexpr size_t kVersionDigits = 20;
constexpr size_t kPartDigits = 10;
constexpr size_t kUuidLength = 36;
constexpr std::string_view kHintName = "_last_checkpoint";

// Leaves room to count on from any version.
constexpr int64_t kLargestVersion = INT64_MAX / 2;

// A checkpoint in more parts than this is found by listing.
constexpr int64_t kMostHintedParts = 1'000;

std::string LogKey(const Table& table, std::string_view name) {
  return KeyOf(table, fmt::format("_delta_log/{}", name));
}

std::optional<int64_t> ParsePadded(std::string_view text, size_t digits) {
  if (text.size() != digits || text.starts_with('-')) return std::nullopt;
  const std::optional<int64_t> number = ParseInt(text);
  return number <= kLargestVersion ? number : std::nullopt;
}

// Whether a name, split at its dots, is that of a classic or v2 checkpoint.
bool IsWholeCheckpoint(std::span<const std::string> words) {
  if (words.size() == 3) return words[2] == "parquet";
  return words.size() == 4 && words[2].size() == kUuidLength &&
         (words[3] == "parquet" || words[3] == "json");
}

// How many parts the checkpoint has, if the name is that of one of them.
std::optional<int64_t> CountParts(std::span<const std::string> words) {
  if (words.size() != 5 || words[4] != "parquet") return std::nullopt;
  const std::optional<int64_t> part = ParsePadded(words[2], kPartDigits);
  const std::optional<int64_t> parts = ParsePadded(words[3], kPartDigits);
  return part >= 1 && part <= parts ? parts : std::nullopt;
}

// Null if there is none that can be read.
Json ReadHint(const Table& table) {
  const std::optional<std::string> text = table.storage->Read(LogKey(table, kHintName));
  try {
    return text ? Json::Parse(*text, kHintName) : Json();
  } catch (const Error&) {
    return {};
  }
}

std::optional<Checkpoint> HintedCheckpoint(const Table& table, const Json& hint) {
  const LogVersion version{hint["version"].AsInt()};
  const int64_t parts = hint["parts"].is_null() ? 1 : hint["parts"].AsInt();
  if (version.value < 0 || version.value > kLargestVersion || parts > kMostHintedParts) {
    return std::nullopt;
  }
  Checkpoint checkpoint{.version = version};
  if (const std::string& name = hint["v2Checkpoint"]["path"].text(); !name.empty()) {
    if (!name.starts_with(fmt::format("{:020}.checkpoint.", version)) || name.contains('/')) {
      return std::nullopt;
    }
    checkpoint.keys.push_back(LogKey(table, name));
  } else if (parts <= 1) {
    checkpoint.keys.push_back(ClassicCheckpointKey(table, version));
  } else {
    for (int64_t part = 1; part <= parts; ++part) {
      checkpoint.keys.push_back(LogKey(
          table, fmt::format("{:020}.checkpoint.{:010}.{:010}.parquet", version, part, parts)));
    }
  }
  return checkpoint;
}

}  // namespace

std::optional<LogVersion> LogListing::Newest() const {
  std::optional<LogVersion> newest;
  if (!commits.empty()) newest = commits.rbegin()->first;
  if (!checkpoints.empty() && checkpoints.back().version > newest) {
    newest = checkpoints.back().version;
  }
  return newest;
}

std::string CommitKey(const Table& table, LogVersion version) {
  return LogKey(table, fmt::format("{:020}.json", version));
}

std::string ClassicCheckpointKey(const Table& table, LogVersion version) {
  return LogKey(table, fmt::format("{:020}.checkpoint.parquet", version));
}

std::string CheckpointHintKey(const Table& table) { return LogKey(table, kHintName); }

LogListing ListLog(const Table& table) {
  LogListing listing;
  std::map<std::pair<LogVersion, int64_t>, std::vector<std::string>> parts_seen;
  for (const storage::Object& object : table.storage->List(KeyOf(table, "_delta_log"))) {
    const std::vector<std::string> words = Split(object.name, '.');
    const std::optional<int64_t> number = ParsePadded(words.front(), kVersionDigits);
    if (!number || words.size() < 2) continue;
    const LogVersion version{*number};
    if (words.size() == 2 && words[1] == "json") listing.commits[version] = object.modified;
    if (words[1] != "checkpoint") continue;
    if (IsWholeCheckpoint(words)) {
      listing.checkpoints.push_back({version, {LogKey(table, object.name)}, object.modified});
    } else if (const std::optional<int64_t> parts = CountParts(words)) {
      std::vector<std::string>& keys = parts_seen[{version, *parts}];
      keys.push_back(LogKey(table, object.name));
      if (std::ssize(keys) == *parts) {
        listing.checkpoints.push_back({version, keys, object.modified});
      }
    }
  }
  return listing;
}

std::optional<Checkpoint> ReadCheckpointHint(const Table& table) {
  const std::optional<std::string> text = table.storage->Read(CheckpointHintKey(table));
  return text ? ParseCheckpointHint(table, *text) : std::nullopt;
}

std::optional<Checkpoint> ParseCheckpointHint(const Table& table, std::string_view text) {
  try {
    return HintedCheckpoint(table, Json::Parse(text, kHintName));
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool IsCheckpointDue(const Table& table, LogVersion version) {
  constexpr int64_t kFewestCommits = 10;
  constexpr int64_t kMostCommits = 1'000;
  constexpr int64_t kActionsPerCommit = 100;
  if (version.value == 0 || version.value % kFewestCommits != 0) return false;
  const Json hint = ReadHint(table);
  const int64_t last = ParseInt(hint["version"].text()).value_or(0);
  const int64_t actions = ParseInt(hint["size"].text()).value_or(0);
  return last > version.value ||
         last <= version.value - std::clamp(actions / kActionsPerCommit, int64_t{1}, kMostCommits);
}

void WriteCheckpointHint(const Table& table, LogVersion version, int64_t actions) {
  table.storage->Put(CheckpointHintKey(table),
                     Json::Object({{"version", version.value}, {"size", actions}}).Dump());
}

}  // namespace varve::delta
