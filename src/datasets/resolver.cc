#include "datasets/resolver.h"

#include <arrow/array/array_base.h>

#include "access/policies.h"
#include "base/cells.h"
#include "base/text.h"
#include "delta/statistics.h"
#include "formats/convert.h"

namespace varve::datasets {
namespace {

// The values in the column's type. Null unless SQL is sure to compare them as just those.
Array ExactValues(const engine::Lookup& lookup, const Column& column) {
  const bool is_text = column.type == Type::kText;
  if (!is_text && !column.type.is_integer() && column.type != Type::kDate) return nullptr;
  std::vector<std::string> texts;
  for (const Json& value : lookup.values) {
    if (value.kind() != Json::Kind::kString && !column.type.is_integer()) return nullptr;
    texts.push_back(value.text());
  }
  Array values = formats::Convert(TextArray(texts), Type::kText, column).values;
  for (int64_t row = 0; row < values->length(); ++row) {
    if (values->IsNull(row) || CellText(*values, row, column.type) != texts[row]) return nullptr;
  }
  return values;
}

}  // namespace

Columns ReadableColumns(const Dataset& dataset) {
  Layout layout = dataset.layout;
  // Files may still hold an `_extra` that was turned off once.
  layout.has_extra |=
      layout.structure.keep_extra && !std::ranges::contains(layout.dropped, kExtraColumn);
  return layout.Stored();
}

engine::Binding BindingFor(const Session& session, const Dataset& dataset) {
  RequireStructure(dataset);
  engine::Binding binding = BindingOf(dataset.Files(), ReadableColumns(dataset));
  binding.restriction = access::RestrictionOn(session.workspace.catalog, session.principal,
                                              dataset.entry, binding.columns);
  return binding;
}

void DropFilesWithout(std::span<const engine::Lookup> lookups, Dataset& dataset) {
  for (const engine::Lookup& lookup : lookups) {
    for (const Column& column : dataset.structure().columns) {
      if (!EqualIgnoringCase(column.name, lookup.column)) continue;
      const Array values = ExactValues(lookup, column);
      if (!values) continue;
      std::erase_if(dataset.snapshot.files, [&](const delta::DataFile& file) {
        for (int64_t row = 0; row < values->length(); ++row) {
          if (delta::MayHold(file, column, *values, row)) return false;
        }
        return true;
      });
    }
  }
}

}  // namespace varve::datasets
