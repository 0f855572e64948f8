// A language model behind an OpenAI-compatible endpoint. Nothing that it says is trusted.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/json.h"

namespace varve::assist {

struct Model {
  std::string url;  // Such as http://localhost:8080/v1. Empty if none is set.
  std::string name;
  std::string key;
  bool sees_values = false;
  int64_t seconds = 0;  // For each answer.
  std::function<bool()> abandoned;
};

struct Prompt {
  std::string task;
  std::vector<std::string> turns;  // Ours and the model's by turns, starting and ending with ours.
  Json schema;                     // Of the object that is wanted. An endpoint may ignore it.
  int64_t most_tokens = 0;
};

// The model's reply, without its reasoning. Refuses with `model_failed` if the endpoint is absent
// or says no, with `model_slow` past its time, and with `model_unusable` what is no reply. No
// message holds the key or the address.
std::string Complete(const Model& model, const Prompt& prompt);

// The JSON object in a reply, whatever is around it; null if there is none.
Json ObjectIn(std::string_view reply);

// `model_unusable`. `wanted` follows "The model did not answer with".
Error Unusable(std::string_view wanted);

// For a prompt's schema: text of some length, and an object that has exactly these members.
Json TextSchema(int64_t most_characters);
Json ObjectSchema(std::vector<Json::Member> members);

// A cell as a model is shown it.
std::string SampleText(const Json& value);

}  // namespace varve::assist
