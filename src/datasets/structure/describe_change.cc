#include "datasets/structure/describe_change.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace varve::datasets {
namespace {

template <class Enum>
std::string SpellOrEmpty(const std::optional<Enum>& value) {
  return value ? std::string(Spelling(*value)) : "";
}

std::string Describe(const Relationship& relationship) {
  return fmt::format("from {} to {}", Join(relationship.columns), relationship.to);
}

class Describer {
 public:
  Describer(const Structure& from, const Structure& to, bool has_rows)
      : from_(from), to_(to), has_rows_(has_rows) {}

  ChangeInWords Run() {
    DescribeColumns();
    if (IsPlaceholder(to_) && !has_rows_)
      Warn("field1 is a placeholder: the first file sets the real columns.");
    if (from_.key != to_.key) {
      Setting("the key", Join(from_.key), Join(to_.key));
      if (has_rows_) Warn("Since there are rows, the key cannot be changed again.");
    }
    Setting("the default mode", SpellOrEmpty(from_.mode), SpellOrEmpty(to_.mode));
    Setting("the expected refresh", SpellOrEmpty(from_.refresh), SpellOrEmpty(to_.refresh));
    if (from_.keep_extra != to_.keep_extra) {
      Change(to_.keep_extra ? "Keep fields that have no column in _extra."
                            : "Stop keeping fields that have no column.");
      if (!to_.keep_extra && has_rows_) Warn("What _extra holds stays only in earlier versions.");
    }
    if (from_.deletion_vectors != to_.deletion_vectors) DescribeDeletionVectors();
    Difference(from_.checks, to_.checks, "the check that");
    Difference(from_.relationships, to_.relationships, "the relationship");
    return std::move(words_);
  }

 private:
  void Change(std::string sentence) { words_.changes.push_back(std::move(sentence)); }
  void Warn(std::string sentence) { words_.warnings.push_back(std::move(sentence)); }

  void Setting(std::string_view what, const std::string& before, const std::string& after) {
    if (before == after) return;
    Change(after.empty() ? fmt::format("Remove {}.", what)
                         : fmt::format("Set {} to {}{}", what, Shorten(after),
                                       after.ends_with('.') ? "" : "."));
  }

  template <class Rule>
  void Difference(const std::vector<Rule>& before, const std::vector<Rule>& after,
                  std::string_view noun) {
    for (const Rule& rule : before) {
      if (!std::ranges::contains(after, rule))
        Change(fmt::format("Remove {} {}.", noun, Describe(rule)));
    }
    for (const Rule& rule : after) {
      if (!std::ranges::contains(before, rule))
        Change(fmt::format("Add {} {}.", noun, Describe(rule)));
    }
  }

  void DescribeDeletionVectors() {
    if (!to_.deletion_vectors) {
      Change("Stop writing deletion vectors.");
      return Warn(
          "The table stays at Delta protocol (3, 7). `varve optimize` folds away the vectors that "
          "it has.");
    }
    Change("Write deletion vectors.");
    Warn(
        "The table moves to Delta protocol (3, 7) for good. That shuts out readers without "
        "deletion vectors, such as Delta for Spark before 2.3 and delta-rs through pyarrow "
        "datasets.");
  }

  void DescribeColumns() {
    std::vector<std::string> added;
    std::vector<std::string> removed;
    std::vector<std::string> old_order;
    std::vector<std::string> new_order;
    for (const Column& column : to_.columns) {
      const Column* old = Named(from_.columns, column.name);
      (old ? new_order : added).push_back(column.name);
      if (old) {
        DescribeColumn(*old, column);
      } else {
        Change(fmt::format("Add the column {} ({}{}).", column.name, column.type.ToString(),
                           column.required ? ", required" : ""));
      }
    }
    for (const Column& column : from_.columns) {
      const bool stays = Named(to_.columns, column.name) != nullptr;
      (stays ? old_order : removed).push_back(column.name);
      if (!stays) Change(fmt::format("Remove the column {}.", column.name));
    }
    if (old_order != new_order)
      Change("Reorder the columns: " + ListSome(NamesOf(to_.columns)) + ".");
    if (!has_rows_) return;
    if (!added.empty()) {
      Warn(
          fmt::format("Stored rows are blank in {}, unless _extra kept a value. Later CSV files "
                      "need it too, or --allow-missing.",
                      ListSome(added)));
    }
    if (!removed.empty()) {
      Warn(
          fmt::format("The values of {} stay only in earlier versions, and queries that name "
                      "what is removed will fail.",
                      ListSome(removed)));
    }
    if (!added.empty() && !removed.empty()) {
      Warn(
          fmt::format("If this is a rename, values do not carry over from {} to {}. To keep them, "
                      "add the column, copy them with `varve edit`, then drop the old one.",
                      ListSome(removed), ListSome(added)));
    }
  }

  void DescribeColumn(const Column& old, const Column& column) {
    const std::string& name = column.name;
    if (old.type != column.type) {
      Change(fmt::format("Change {} from {} to {}.", name, old.type.ToString(),
                         column.type.ToString()));
      if (has_rows_) {
        Warn(
            fmt::format("Every stored row is written again for {}, and the type cannot be "
                        "narrowed later.",
                        name));
      }
    } else if (old.guessed && !column.guessed) {
      Change(
          fmt::format("Confirm that {} is {}, which was a guess.", name, column.type.ToString()));
    }
    if (old.required != column.required) {
      Change(fmt::format("{} in {}.", column.required ? "Require a value" : "Allow blanks", name));
    }
    Setting("the alias of " + name, old.alias, column.alias);
    Setting("the description of " + name, old.description, column.description);
    Setting("the header of " + name, old.header, column.header);
    Setting("the epoch of " + name, SpellOrEmpty(old.epoch), SpellOrEmpty(column.epoch));
    Setting("the zone of " + name, old.zone, column.zone);
    if (old.zone != column.zone && has_rows_) {
      Warn(fmt::format("Stored times in {} do not move; the zone is for later files.", name));
    }
  }

  const Structure& from_;
  const Structure& to_;
  bool has_rows_;
  ChangeInWords words_;
};

}  // namespace

ChangeInWords DescribeChange(const Structure& from, const Structure& to, bool has_rows) {
  return Describer(from, to, has_rows).Run();
}

}  // namespace varve::datasets
