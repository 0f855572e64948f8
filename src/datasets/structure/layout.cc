#include "datasets/structure/layout.h"

#include <algorithm>

#include "base/binding.h"
#include "base/text.h"
#include "delta/log.h"
#include "delta/schema.h"
#include "formats/flatten.h"

namespace varve::datasets {
namespace {

constexpr const char* kLayoutProperty = "varve.layout";

// The schema cannot tell json from text, so the structure's word stands where it may.
bool StoredAlike(const Type& ours, const Type& schemas) {
  if (ours.kind() == Type::kList && schemas.kind() == Type::kList) {
    return StoredAlike(ours.element(), schemas.element());
  }
  return ours == schemas || (ours == Type::kJson && schemas == Type::kText) ||
         (ours == Type::kTime && schemas == Type::kInt64);
}

Layout FollowSchema(Layout layout, const delta::Metadata& metadata) {
  Structure& structure = layout.structure;
  Columns columns;
  Columns unchanged;
  layout.has_extra = false;
  for (const Column& column : formats::FlatColumns(*delta::LogicalSchema(metadata))) {
    const Column* ours = Named(structure.columns, column.name);
    if (column.name == kExtraColumn) {
      layout.has_extra = true;
    } else if (ours != nullptr && StoredAlike(ours->type, column.type)) {
      columns.push_back(unchanged.emplace_back(*ours));
    } else {
      columns.push_back(column);
    }
  }
  const auto lapsed = [&](const std::vector<std::string>& names) {
    return std::ranges::any_of(names, [&](const auto& name) { return !Named(unchanged, name); });
  };
  if (lapsed(structure.key)) structure.key.clear();
  if (structure.key.empty() && structure.mode == Mode::kUpsert) structure.mode.reset();
  std::erase_if(structure.checks, [&](const auto& check) { return lapsed(check.columns); });
  std::erase_if(structure.relationships, [&](const auto& link) { return lapsed(link.columns); });
  structure.columns = std::move(columns);
  return layout;
}

}  // namespace

Columns Layout::Stored() const {
  Columns columns = structure.columns;
  if (has_extra) columns.push_back(ExtraColumn());
  return columns;
}

Layout Restructured(const Layout& layout, Structure structure) {
  Layout next = layout;
  next.has_extra = layout.has_extra && structure.keep_extra;
  next.structure = std::move(structure);
  const Columns kept = next.Stored();
  for (const Column& column : layout.Stored()) {
    if (!Named(kept, column.name) && !std::ranges::contains(next.dropped, Lower(column.name))) {
      next.dropped.push_back(Lower(column.name));
    }
  }
  return next;
}

void StoreLayout(const Layout& layout, delta::Metadata& metadata) {
  metadata.schema = delta::SchemaString(layout.Stored());
  metadata.configuration[kLayoutProperty] = ToJson(layout).Dump();
  delta::EnableDeletionVectors(layout.structure.deletion_vectors, metadata);
}

Layout ReadLayout(const delta::Metadata& metadata) {
  Layout layout;
  if (const auto stored = metadata.configuration.find(kLayoutProperty);
      stored != metadata.configuration.end()) {
    constexpr std::string_view kDocument = "The table's varve.layout property";
    layout =
        FromJson<Layout>(Json::Parse(stored->second, kDocument), kDocument, UnknownFields::kIgnore);
    // Another engine may have turned them off.
    layout.structure.deletion_vectors &= delta::DeletionVectorsEnabled(metadata);
    if (metadata.schema == delta::SchemaString(layout.Stored())) return layout;
  }
  return FollowSchema(std::move(layout), metadata);
}

}  // namespace varve::datasets
