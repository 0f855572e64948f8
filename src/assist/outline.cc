#include "assist/outline.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "datasets/seen.h"
#include "query/page.h"

namespace varve::assist {
namespace {

constexpr size_t kCommentBytes = 200;

std::string Comment(std::vector<std::string> parts) {
  std::erase(parts, "");
  for (std::string& part : parts) {
    part = Shorten(part, kCommentBytes);
    std::ranges::replace(part, '\n', ' ');
  }
  return parts.empty() ? "" : " -- " + Join(parts, "; ");
}

}  // namespace

std::string Outline::ToSql(std::span<const Column> columns) const {
  std::string sql =
      fmt::format("CREATE TABLE {} ({}\n", name, Comment({metadata.alias, metadata.description}));
  for (const Column& column : columns) {
    std::vector<std::string> values;
    if (const auto found = samples.find(column.name); found != samples.end())
      std::ranges::transform(found->second, std::back_inserter(values), SampleText);
    sql += fmt::format("  {} {},{}\n", column.name, column.type.ToString(),
                       Comment({column.alias, column.description,
                                values.empty() ? "" : "such as " + Join(values)}));
  }
  if (!structure.key.empty()) sql += fmt::format("  PRIMARY KEY ({})\n", Join(structure.key));
  for (const datasets::Relationship& relationship : structure.relationships) {
    sql += fmt::format("  FOREIGN KEY ({}) REFERENCES {}\n", Join(relationship.columns),
                       relationship.to);
  }
  return sql + ");\n";
}

Outline OutlineOf(const datasets::Session& session, const catalog::Entry& entry,
                  const Model& model) {
  const datasets::Dataset dataset = Open(session.workspace, entry);
  RequireStructure(dataset);
  Outline outline{dataset.name(), MetadataOf(session.workspace, entry).metadata,
                  SeenStructure(session, dataset)};
  if (model.url.empty() || !model.sees_values) return outline;
  const datasets::Seen seen(session, dataset);
  const query::Page page = query::FirstPage(
      *seen.Ask(fmt::format("FROM dataset LIMIT {}", kSampleRows)), kSampleRows, SIZE_MAX);
  for (size_t i = 0; i < page.columns.size(); ++i) {
    const std::string& column = page.columns[i].name;
    if (!seen.ShowsPlainly(column)) continue;
    for (const std::vector<Json>& row : page.rows) {
      if (!row[i].is_null() && !std::ranges::contains(outline.samples[column], row[i]))
        outline.samples[column].push_back(row[i]);
    }
  }
  return outline;
}

}  // namespace varve::assist
