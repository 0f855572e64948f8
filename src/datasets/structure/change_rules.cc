#include "datasets/structure/change_rules.h"

#include <fmt/format.h>

#include "base/binding.h"
#include "base/text.h"
#include "datasets/structure/dependents.h"

namespace varve::datasets {
namespace {

Error Refused(const Dataset& dataset, std::string_view reason, std::string way_out) {
  return Refusal("change_refused",
                 fmt::format("{} cannot change in that way: {}.", dataset.name(), reason),
                 std::move(way_out));
}

bool Widens(const Type& from, const Type& to) {
  if (to == Type::kText) return true;
  if (from.is_integer()) return to.is_number() && (!to.is_integer() || to.kind() > from.kind());
  if (from.kind() == Type::kDecimal && to.kind() == Type::kDecimal) {
    return to.scale() == from.scale() && to.precision() > from.precision();
  }
  return from == Type::kFloat32 && to == Type::kFloat64;
}

void CheckType(const Dataset& dataset, const Column& old, const Column& next) {
  if (old.type == next.type || old.guessed || Widens(old.type, next.type)) return;
  const bool places = old.type.kind() == Type::kDecimal && next.type.kind() == Type::kDecimal &&
                      old.type.scale() != next.type.scale();
  throw Refused(
      dataset,
      fmt::format("{} was stated to be {}, and {} would {}", old.name, old.type.ToString(),
                  next.type.ToString(), places ? "change its decimal places" : "narrow it"),
      fmt::format("A stated type only widens. Add a new {} column, fill it with `varve "
                  "edit`, then drop {}.",
                  next.type.ToString(), old.name));
}

void CheckColumn(const Dataset& dataset, const Column& next) {
  const Column* old = Named(dataset.structure().columns, next.name);
  if (next.required && (old == nullptr || !old->required)) {
    throw Refused(dataset, fmt::format("{} cannot become required once there are rows", next.name),
                  fmt::format("Leave it optional. When every row has a value, add a check: `varve "
                              "alter {} --check not_blank:{}`.",
                              dataset.name(), next.name));
  }
  if (old != nullptr) CheckType(dataset, *old, next);
}

// Even a new column can break a query, by making a name ambiguous. Aliases and checks cannot.
bool MayBreakQueries(const Structure& now, const Structure& next) {
  const auto is_kept = [&](const Relationship& old) {
    return std::ranges::contains(next.relationships, old);
  };
  const auto is_same = [](const Column& a, const Column& b) {
    return a.name == b.name && a.type == b.type;
  };
  return !std::ranges::equal(now.columns, next.columns, is_same) || now.key != next.key ||
         now.relationships.size() != next.relationships.size() ||
         !std::ranges::all_of(now.relationships, is_kept);
}

void CheckDependents(const Session& session, const Dataset& dataset, const Structure& next,
                     std::span<const std::string> retired) {
  if (next.key != dataset.structure().key) {
    RecheckDependents(session.workspace, dataset);
    RefuseIfPointedAt(session, dataset.entry);
  }
  if (!dataset.HasStructure() || !MayBreakQueries(dataset.structure(), next)) return;
  std::vector<Breakage> broken =
      session.workspace.find_breakage(session, dataset.entry, {{dataset.entry.id, ToJson(next)}});
  std::erase_if(broken, [&](const Breakage& breakage) {
    return std::ranges::contains(retired, breakage.entry.id);
  });
  RefuseIfBroken(session, dataset.entry, broken);
}

}  // namespace

void CheckChange(const Session& session, const Dataset& dataset, const Structure& next,
                 std::span<const std::string> retired) {
  const Structure& now = dataset.structure();
  if (dataset.standing().rows > 0) {
    if (!now.key.empty() && next.key != now.key) {
      throw Refused(
          dataset, fmt::format("its key is {}, and history follows each row by it", Join(now.key)),
          "To identify rows in another way, export them and load them into a new dataset. "
          "To keep other columns unique too, add a `unique` check.");
    }
    for (const Column& column : next.columns) CheckColumn(dataset, column);
  }
  CheckDependents(session, dataset, next, retired);
}

}  // namespace varve::datasets
