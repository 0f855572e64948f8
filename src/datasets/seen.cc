#include "datasets/seen.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "access/policies.h"
#include "access/rights.h"
#include "base/cells.h"
#include "datasets/resolver.h"

namespace varve::datasets {
namespace {

using engine::Mask;

Column Masked(Column column, Mask mask) {
  if (mask != Mask::kNull)
    column = {.name = column.name, .alias = column.alias, .description = column.description};
  column.required = false;
  column.always_blank = false;
  return column;
}

}  // namespace

Seen::Seen(const Session& session, const Dataset& dataset)
    : session_(session),
      dataset_(dataset),
      restriction_(access::RestrictionOn(session.workspace.catalog, session.principal,
                                         dataset.entry, ReadableColumns(dataset))),
      layout_(dataset.layout),
      bound_(ReadableColumns(dataset)) {
  if (!restriction_) return;
  const auto is_hidden = [&](std::string_view name) {
    return std::ranges::contains(restriction_->hidden, name);
  };
  Structure& structure = layout_.structure;
  std::erase_if(structure.columns, [&](const Column& column) { return is_hidden(column.name); });
  for (Column& column : structure.columns) {
    const auto mask = restriction_->masks.find(column.name);
    if (mask != restriction_->masks.end()) column = Masked(std::move(column), mask->second);
  }
  const auto is_withheld = [&](const std::string& name) { return !ShowsPlainly(name); };
  const auto blurs = [&](const std::string& name) {
    return is_withheld(name) && (is_hidden(name) || restriction_->masks.at(name) != Mask::kHash);
  };
  if (std::ranges::any_of(structure.key, blurs)) structure.key.clear();
  // A list of allowed values would name those of hidden rows too.
  std::erase_if(structure.checks, [&](const RowCheck& check) {
    return std::ranges::any_of(check.columns, is_withheld) ||
           (hides_rows() && !check.values.empty());
  });
  std::erase_if(structure.relationships, [&](const Relationship& relationship) {
    return std::ranges::any_of(relationship.columns, is_withheld);
  });
  layout_.has_extra &= !is_hidden(kExtraColumn);
  layout_.dropped.clear();
}

bool Seen::ShowsPlainly(const std::string& column) const {
  return !restriction_ || (!std::ranges::contains(restriction_->hidden, column) &&
                           !restriction_->masks.contains(column));
}

std::unique_ptr<engine::Answer> Seen::Ask(const std::string& sql,
                                          const engine::Parameters& parameters,
                                          const RowFiles& files) const {
  engine::Binding binding = BindingOf(files, bound_);
  binding.restriction = restriction_;
  return session_.runner->Run(engine::Select(sql), {{"dataset", std::move(binding)}}, parameters,
                              session_.watch);
}

std::unique_ptr<engine::Answer> Seen::Ask(const std::string& sql,
                                          const engine::Parameters& parameters) const {
  return Ask(sql, parameters, dataset_.Files());
}

std::unique_ptr<engine::Answer> Seen::Read(const RowFiles& files) const {
  return Ask(layout_.has_extra ? "SELECT *, _extra FROM dataset" : "FROM dataset", {}, files);
}

RowFiles Seen::Copy(const RowFiles& files, Drafts& scratch) const {
  if (is_whole()) return files;
  const Columns columns = layout_.Stored();
  const std::unique_ptr<engine::Answer> rows = Read(files);
  RowFiles copies;
  while (const Batch batch = rows->Next()) {
    copies.push_back(scratch.Write(columns, layout_.structure, {&batch, 1}));
  }
  return copies;
}

int64_t Seen::CountRows() const {
  if (!hides_rows() || dataset_.standing().rows == 0) return dataset_.standing().rows;
  return CellJson(*Ask("SELECT count(*) FROM dataset")->Next()->column(0), 0, Type::kInt64).AsInt();
}

Seen Seen::Narrowed(std::span<const Column> columns) const {
  Seen narrow = *this;
  // A policy may need any of the others.
  if (is_whole()) narrow.bound_.assign(columns.begin(), columns.end());
  return narrow;
}

Structure SeenStructure(const Session& session, const Dataset& dataset) {
  return WithoutUnseenTargets(session, Seen(session, dataset).layout().structure);
}

bool SeesTarget(const Session& session, const Relationship& relationship) {
  const auto target = catalog::FindByName(session.workspace.catalog, relationship.to);
  return !target || access::Sees(session.principal, *target);
}

Structure WithoutUnseenTargets(const Session& session, Structure structure) {
  std::erase_if(structure.relationships, [&](const Relationship& relationship) {
    return !SeesTarget(session, relationship);
  });
  return structure;
}

std::string StateKey(const Session& session, const catalog::Entry& entry, LogVersion log_version) {
  return fmt::format("{}.{}@{}/{};", entry.id, entry.generation, log_version,
                     access::PolicyFingerprint(session.principal, entry));
}

}  // namespace varve::datasets
