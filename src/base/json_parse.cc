// Json::Parse, apart from the rest so that only this file pays for nlohmann's header.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/json.h"
#include "base/limits.h"

namespace varve {

class JsonBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonBuilder(std::string_view text, std::string_view source) : text_(text), source_(source) {}

  Json Take() { return std::move(root_); }

  bool null() override { return Add({}); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(int64_t value) override { return Add(value); }
  bool number_unsigned(uint64_t value) override { return Add(value); }
  bool number_float(double, const std::string& text) override { return Add(Json::Number(text)); }
  bool string(std::string& text) override { return Add(std::move(text)); }
  bool binary(binary_t&) override { return false; }
  bool start_object(size_t) override { return Open(Json::Object()); }
  bool start_array(size_t) override { return Open(Json::Array()); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(std::string& name) override {
    open_.back().members_.emplace_back(std::move(name), Json());
    return true;
  }

  bool parse_error(size_t at, const std::string&, const nlohmann::detail::exception&) override {
    const std::string_view before = text_.substr(0, at == 0 ? 0 : at - 1);
    throw Refusal(
        "bad_json",
        fmt::format("{} is not valid JSON: it goes wrong on line {}, at character {}.", source_,
                    1 + std::ranges::count(before, '\n'), before.size() - before.rfind('\n')),
        "Look there for a missing or extra comma, quote or bracket.");
  }

 private:
  bool Add(Json value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (open_.back().kind_ == Json::Kind::kArray) {
      open_.back().items_.push_back(std::move(value));
    } else {
      open_.back().members_.back().second = std::move(value);
    }
    return true;
  }

  bool Open(Json container) {
    if (open_.size() > limits::kJsonDepth) {
      throw Refusal("bad_json",
                    fmt::format("{} is nested over {} levels deep.", source_, limits::kJsonDepth),
                    "Flatten it.");
    }
    open_.push_back(std::move(container));
    return true;
  }

  bool Close() {
    Json done = std::move(open_.back());
    open_.pop_back();
    return Add(std::move(done));
  }

  std::string_view text_;
  std::string_view source_;
  std::vector<Json> open_;
  Json root_;
};

Json Json::Parse(std::string_view text, std::string_view source) {
  JsonBuilder builder(text, source);
  nlohmann::json::sax_parse(text, &builder);
  return builder.Take();
}

}  // namespace varve
