// What a model is told of a dataset. It is no more than the asker sees.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "assist/model.h"
#include "datasets/metadata.h"

namespace varve::assist {

constexpr size_t kSampleRows = 3;

struct Outline {
  std::string name;
  datasets::Metadata metadata;
  datasets::Structure structure;
  std::map<std::string, std::vector<Json>> samples;  // By column.

  // As a CREATE TABLE with comments, which is what models know best.
  std::string ToSql(std::span<const Column> columns) const;
};

// It has samples only if the model may see values, and then of no masked column or withheld row.
Outline OutlineOf(const datasets::Session& session, const catalog::Entry& entry,
                  const Model& model);

}  // namespace varve::assist
