#include "base/json.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace varve {
namespace {

Error WrongKind(const Json& json, std::string_view wanted) {
  return Refusal("bad_json", fmt::format("Expected {}, not {}.", wanted, Shorten(json.Dump())),
                 "Correct that value.");
}

void AppendEscaped(std::string_view text, std::string& out) {
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      out += '\\';
      out += c;
    } else if (static_cast<unsigned char>(c) >= 0x20) {
      out += c;
    } else if (const size_t at = std::string_view("\n\r\t").find(c); at != std::string_view::npos) {
      out += '\\';
      out += "nrt"[at];
    } else {
      out += fmt::format("\\u{:04x}", static_cast<int>(c));
    }
  }
}

}  // namespace

Json::Json() = default;
Json::Json(std::string text) : Json(Kind::kString, std::move(text)) {}
Json::Json(std::string_view text) : Json(std::string(text)) {}
Json::Json(const char* text) : Json(std::string(text)) {}
Json::Json(Kind kind, std::string text) : kind_(kind), text_(std::move(text)) {}
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;
bool Json::operator==(const Json& other) const = default;

Json Json::Number(std::string digits) { return {Kind::kNumber, std::move(digits)}; }

Json Json::Array(std::vector<Json> items) {
  Json json(Kind::kArray, "");
  json.items_ = std::move(items);
  return json;
}

Json Json::Object(std::vector<Member> members) {
  Json json(Kind::kObject, "");
  json.members_ = std::move(members);
  return json;
}

bool Json::AsBool() const {
  if (kind_ != Kind::kBool) throw WrongKind(*this, "true or false");
  return text_ == "true";
}

int64_t Json::AsInt() const {
  const std::optional<int64_t> value = kind_ == Kind::kNumber ? ParseInt(text_) : std::nullopt;
  if (!value) throw WrongKind(*this, "a whole number");
  return *value;
}

const std::string& Json::AsString() const {
  if (kind_ != Kind::kString) throw WrongKind(*this, "text in quotes");
  return text_;
}

const Json& Json::operator[](std::string_view key) const {
  static const Json null;
  const auto member = std::ranges::find(members_, key, &Member::first);
  return member == members_.end() ? null : member->second;
}

void Json::Set(std::string_view key, Json value) {
  if (is_null()) kind_ = Kind::kObject;
  Invariant(kind_ == Kind::kObject, "only an object is given members");
  const auto member = std::ranges::find(members_, key, &Member::first);
  if (member == members_.end()) {
    members_.emplace_back(key, std::move(value));
  } else {
    member->second = std::move(value);
  }
}

void Json::Append(Json item) {
  if (is_null()) kind_ = Kind::kArray;
  Invariant(kind_ == Kind::kArray, "only an array is given items");
  items_.push_back(std::move(item));
}

std::string Json::Dump() const {
  std::string out;
  DumpTo(out);
  return out;
}

void Json::DumpTo(std::string& out) const {
  std::string_view comma;
  switch (kind_) {
    case Kind::kNull:
      out += "null";
      return;
    case Kind::kBool:
    case Kind::kNumber:
      out += text_;
      return;
    case Kind::kString:
      AppendJsonString(text_, out);
      return;
    case Kind::kArray:
      out += '[';
      for (const Json& item : items_) {
        out += std::exchange(comma, ",");
        item.DumpTo(out);
      }
      out += ']';
      return;
    case Kind::kObject:
      out += '{';
      for (const auto& [key, value] : members_) {
        out += std::exchange(comma, ",");
        AppendJsonString(key, out);
        out += ':';
        value.DumpTo(out);
      }
      out += '}';
      return;
  }
}

void AppendJsonString(std::string_view text, std::string& out) {
  out += '"';
  if (IsUtf8(text)) {
    AppendEscaped(text, out);
  } else {
    AppendEscaped(RepairUtf8(text), out);
  }
  out += '"';
}

}  // namespace varve
