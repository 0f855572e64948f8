// Suggested words: for a dataset and its columns, and for a file's headers. Nothing is stored.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "assist/outline.h"

namespace varve::assist {

// Rules serve the columns or headers after these.
constexpr size_t kColumnsForModel = 50;

enum class Source { kRules, kModel };
constexpr auto Spellings(Source) { return Spelled("rules", "model"); }

struct Origin {
  Source source = Source::kRules;
  std::string note;

  void Fields(this auto& self, auto&& field) {
    field(self.source, {"source", "Whether rules or a model made these."});
    field(self.note, {"note", "The same in words, with what the model was shown."});
  }
};

struct ColumnLabels {
  std::string name;
  std::string alias;
  std::string description;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The column."});
    field(self.alias, {"alias", "A name for people."});
    field(self.description, {"description", "What it means. Rules leave it empty."});
  }
};

struct Labels {
  Origin origin;
  datasets::Metadata metadata;
  std::vector<ColumnLabels> columns;

  void Fields(this auto& self, auto&& field) {
    self.origin.Fields(field);
    self.metadata.Fields(field);
    field(self.columns, {"columns", "For each column, in order."});
  }
};

// By rules if no model is set, and wherever the model leaves a gap. All that they give would be
// accepted as it is. Each refuses as Complete does, and with `model_unusable` a reply of only gaps.
// With no columns, the labels are only the dataset's.
Labels SuggestLabels(const Model& model, const Outline& outline, std::span<const Column> columns);

struct HeaderName {
  std::string header;
  std::string name;

  void Fields(this auto& self, auto&& field) {
    field(self.header, {"header", "The header."});
    field(self.name, {"name", "A valid name for its column, unlike the others."});
  }
};

struct Names {
  Origin origin;
  std::vector<HeaderName> names;

  void Fields(this auto& self, auto&& field) {
    self.origin.Fields(field);
    field(self.names, {"names", "For each header, in order."});
  }
};

// `rows` have a value for each header, and are sent only if the model may see values.
Names SuggestNames(const Model& model, std::span<const std::string> headers,
                   std::span<const std::vector<Json>> rows);

}  // namespace varve::assist
