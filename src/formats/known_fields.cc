#include "formats/known_fields.h"

#include "base/names.h"
#include "base/text.h"

namespace varve::formats {
namespace {

std::string NameFor(std::string_view label) { return Lower(ColumnNameFor(label)); }

}  // namespace

KnownFields::KnownFields(const SourceContext& context) {
  for (const Column& column : context.known) {
    for (const std::string& label : {column.header, column.name, column.alias}) {
      Add(label, column.type.kind());
    }
  }
  for (const auto& [label, type] : context.options.types) Add(label, type.kind());
  for (const auto& [header, name] : context.options.renames) {
    if (const std::optional<Type::Kind> kind = KindAt(name)) by_label_[header] = *kind;
  }
}

void KnownFields::Add(const std::string& label, Type::Kind kind) {
  if (label.empty()) return;
  by_label_.emplace(label, kind);
  const std::string name = NameFor(label);
  if (name.empty()) return;
  by_name_.emplace(name, kind);
  for (size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
    parents_.insert(NameFor(name.substr(0, dot)));
  }
}

std::optional<Type::Kind> KnownFields::KindAt(std::string_view path) const {
  if (path == kExtraColumn) return Type::kJson;
  if (by_label_.empty()) return std::nullopt;
  if (const auto exact = by_label_.find(path); exact != by_label_.end()) return exact->second;
  if (const auto like = by_name_.find(NameFor(path)); like != by_name_.end()) return like->second;
  return std::nullopt;
}

bool KnownFields::HasFieldsUnder(std::string_view path) const {
  return !parents_.empty() && parents_.contains(NameFor(path));
}

bool KnownFields::StaysWhole(std::string_view path) const {
  return KindAt(path) == Type::kJson && !HasFieldsUnder(path);
}

}  // namespace varve::formats
