// A JSON value that keeps each number's digits and each object's order.
//
// General JSON libraries hold numbers as doubles, which would round a decimal in a statistic or a
// check. This one is for settings, logs and answers; formats/ has the fast reader for data files.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace varve {

class Json {
 public:
  enum class Kind { kNull, kBool, kNumber, kString, kArray, kObject };
  using Member = std::pair<std::string, Json>;

  Json();
  Json(std::string text);
  Json(std::string_view text);
  Json(const char* text);
  template <std::integral T>
  Json(T value) : Json(Scalar(value)) {}
  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(const Json&);
  Json& operator=(Json&&) noexcept;
  ~Json();

  static Json Number(std::string digits);  // `digits` must be a JSON number.
  static Json Array(std::vector<Json> items = {});
  static Json Object(std::vector<Member> members = {});

  // Refuses, with `bad_json` and the line, what is not one JSON value or is nested too deeply.
  // `source` names the text in that message.
  static Json Parse(std::string_view text, std::string_view source);

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::kNull; }

  // A string's content, a number's digits, or "true" or "false". Empty for other kinds.
  const std::string& text() const { return text_; }
  const std::vector<Json>& items() const { return items_; }
  const std::vector<Member>& members() const { return members_; }

  // Each refuses, with `bad_json`, a value of another kind.
  bool AsBool() const;
  int64_t AsInt() const;
  const std::string& AsString() const;

  // The member called `key`; null if there is none, or if this is no object.
  const Json& operator[](std::string_view key) const;

  // Each turns null into an object or an array first.
  void Set(std::string_view key, Json value);
  void Append(Json item);

  // On one line. Bytes that are not UTF-8 become U+FFFD.
  std::string Dump() const;
  void DumpTo(std::string& out) const;

  bool operator==(const Json& other) const;

 private:
  Json(Kind kind, std::string text);

  template <std::integral T>
  static Json Scalar(T value) {
    if constexpr (std::same_as<T, bool>) {
      return {Kind::kBool, value ? "true" : "false"};
    } else {
      return Number(std::to_string(value));
    }
  }

  friend class JsonBuilder;

  Kind kind_ = Kind::kNull;
  std::string text_;
  std::vector<Json> items_;
  std::vector<Member> members_;
};

// Appends `text` as a JSON string, with its quotes.
void AppendJsonString(std::string_view text, std::string& out);

}  // namespace varve
