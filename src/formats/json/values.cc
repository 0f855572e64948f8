// Also implements formats/json_text.h, so that one file fewer pays for simdjson's header.
#include "formats/json/values.h"

#include <algorithm>

#include "base/limits.h"
#include "formats/bytes/scan.h"
#include "formats/json_text.h"

namespace varve::formats {
namespace {

namespace ondemand = simdjson::ondemand;

bool IsJsonNumber(std::string_view text) {
  const auto take = [&](char c) {
    const bool found = text.starts_with(c);
    if (found) text.remove_prefix(1);
    return found;
  };
  const auto take_digits = [&] {
    size_t count = 0;
    while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
    text.remove_prefix(count);
    return count > 0;
  };
  take('-');
  if (!take('0') && !take_digits()) return false;
  if (take('.') && !take_digits()) return false;
  if (take('e') || take('E')) {
    if (!take('+')) take('-');
    if (!take_digits()) return false;
  }
  return text.empty();
}

bool IsSpace(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// Most texts are so short that a call to memchr costs more than looking.
bool HasEscape(std::string_view text) {
  return FindAny(text.data(), std::to_address(text.end()), '\\') != std::to_address(text.end());
}

bool IsNonFinite(std::string_view token) {
  return token == "NaN" || token == "Infinity" || token == "-Infinity";
}

Cell MakeCell(std::string_view text, CellKind kind) {
  return {.data = text.data(), .size = static_cast<uint32_t>(text.size()), .kind = kind};
}

struct Member {
  std::string_view key;
  size_t begin;
  size_t end;
};

// Members are written as they come, and moved afterwards only if they are out of order.
void AppendObject(ondemand::object object, NonFinite non_finite, size_t depth, std::string& out) {
  out += '{';
  const size_t start = out.size();
  std::vector<Member> members;
  for (ondemand::field field : object) {
    if (!members.empty()) out += ',';
    Member member{.key = ReadKey(field), .begin = out.size()};
    AppendJsonString(member.key, out);
    out += ':';
    AppendCanonical(field.value(), non_finite, depth + 1, out);
    member.end = out.size();
    members.push_back(member);
  }
  if (!std::ranges::is_sorted(members, {}, &Member::key)) {
    std::ranges::stable_sort(members, {}, &Member::key);
    const std::string unsorted = out.substr(start);
    out.resize(start);
    for (const Member& member : members) {
      if (out.size() > start) out += ',';
      out.append(unsorted, member.begin - start, member.end - member.begin);
    }
  }
  out += '}';
}

// Calls `use` with the one value in `json`. False if either finds that it is not JSON.
bool WithValue(std::string_view json, auto use) {
  // Making a parser costs more than parsing a typical cell.
  thread_local ondemand::parser parser;
  // The brackets let a lone scalar be read like any other value.
  std::string padded;
  padded.reserve(json.size() + 2 + simdjson::SIMDJSON_PADDING);
  padded.append("[").append(json).append("]").append(simdjson::SIMDJSON_PADDING, ' ');
  try {
    ondemand::document document = parser.iterate(padded.data(), json.size() + 2, padded.size());
    size_t count = 0;
    for (JsonValue value : document.get_array()) {
      if (++count == 1) use(value);
    }
    return count == 1 && document.at_end();
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    return false;
  } catch (const NotJson&) {
    return false;
  }
}

}  // namespace

Cell ReadScalar(JsonValue value, NonFinite non_finite) {
  // Left unread, a token would be skipped without a check, so each kind is checked here.
  std::string_view token = value.raw_json_token();
  while (!token.empty() && IsSpace(token.back())) {
    token.remove_suffix(1);
  }
  if (token.starts_with('"')) {
    if (HasEscape(token)) return MakeCell(value.get_string(), CellKind::kString);
    // Once read, a string before a stray colon is not mistaken for a key and skipped with it.
    value.get_raw_json_string().value();
    return MakeCell(token.substr(1, token.size() - 2), CellKind::kString);
  }
  if (IsJsonNumber(token)) return MakeCell(token, CellKind::kNumber);
  if (token == "null") return {};
  if (token == "true" || token == "false") return MakeCell(token, CellKind::kBool);
  if (non_finite == NonFinite::kAccept && IsNonFinite(token)) {
    return MakeCell(token, CellKind::kNumber);
  }
  throw NotJson("a value is missing, misspelled or not in double quotes");
}

std::string_view ReadKey(ondemand::field& field) {
  const std::string_view key = field.escaped_key();
  return HasEscape(key) ? field.unescaped_key().value() : key;
}

bool IsContainer(JsonValue& value) {
  const std::string_view token = value.raw_json_token();
  return token.starts_with('{') || token.starts_with('[');
}

void AppendCanonical(JsonValue value, NonFinite non_finite, size_t depth, std::string& out) {
  if (!IsContainer(value)) {
    const Cell cell = ReadScalar(value, non_finite);
    if (cell.kind == CellKind::kString || IsNonFinite(cell.text())) {
      AppendJsonString(cell.text(), out);
    } else {
      out += cell.kind == CellKind::kBlank ? "null" : cell.text();
    }
    return;
  }
  if (depth >= limits::kJsonDepth) throw NotJson("it is nested too deeply");
  if (value.type() == ondemand::json_type::object) {
    return AppendObject(value.get_object(), non_finite, depth, out);
  }
  out += '[';
  const size_t start = out.size();
  for (JsonValue item : value.get_array()) {
    if (out.size() > start) out += ',';
    AppendCanonical(item, non_finite, depth + 1, out);
  }
  out += ']';
}

std::optional<std::string> CanonicalJson(std::string_view json) {
  std::string canonical;
  const auto append = [&](JsonValue value) {
    AppendCanonical(value, NonFinite::kRefuse, 0, canonical);
  };
  if (!WithValue(json, append)) return std::nullopt;
  return canonical;
}

bool SplitJsonArray(std::string_view json, std::vector<std::pair<CellKind, std::string>>& items) {
  items.clear();
  return WithValue(json, [&](JsonValue array) {
    for (JsonValue item : array.get_array()) {
      if (IsContainer(item)) {
        items.emplace_back(CellKind::kNested, "");
        AppendCanonical(item, NonFinite::kRefuse, 1, items.back().second);
      } else {
        const Cell cell = ReadScalar(item, NonFinite::kRefuse);
        items.emplace_back(cell.kind, cell.text());
      }
    }
  });
}

}  // namespace varve::formats
