#include "formats/reading/placement.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/limits.h"
#include "base/text.h"

namespace varve::formats {
namespace {

bool HasValues(const Profile& profile) { return profile.by_mark[0].seen != 0; }

class Placer {
 public:
  Placer(std::span<const FileStudy> files, const Rules& rules)
      : rules_(rules), index_(rules.known) {
    for (const Column& column : rules.known)
      NoteParents(column.header.empty() ? column.name : column.header);
    for (const FileStudy& file : files) {
      if (file.is_grid()) continue;
      for (const std::string& header : file.headers) NoteParents(header);
    }
  }

  FilePlan Place(const FileStudy& file) {
    FilePlan placed{.columns = Matches(file.headers.size())};
    std::vector<std::string> labels = file.headers;
    for (size_t i = 0; i < labels.size(); ++i) {
      if (labels[i].empty()) labels[i] = NameByPosition(i);
      if (labels[i] != kExtraColumn || placed.extra) continue;
      placed.extra = i;
      labels[i].clear();
    }
    Rename(file, labels, placed.columns);
    if (file.lacks_header()) {
      MatchByPosition(placed.columns);
    } else {
      index_.Match(labels, placed.columns);
    }
    AddColumns(file, placed);
    if (index_.columns().size() > limits::kColumns) throw TooManyColumns(file.name);
    return placed;
  }

  const Columns& columns() const { return index_.columns(); }

  std::optional<Error> StrayRename() const {
    for (const auto& [header, column] : rules_.options.renames) {
      if (used_renames_.contains(header)) continue;
      const std::vector<std::string> names = NamesOf(columns());
      return Refusal(
          "unknown_column",
          fmt::format("--rename names \"{}\", and no file has that header.", Shorten(header)),
          Suggestion(header, names) + "Write it as --rename HEADER=COLUMN.");
    }
    return std::nullopt;
  }

 private:
  void NoteParents(const std::string& path) {
    const size_t reach = std::min(path.size(), 4 * limits::kColumnNameLength);
    for (size_t dot = path.find('.'); dot < reach; dot = path.find('.', dot + 1)) {
      parents_.insert(path.substr(0, dot));
    }
  }

  void Rename(const FileStudy& file, const std::vector<std::string>& labels, Matches& matches) {
    for (const auto& [header, name] : rules_.options.renames) {
      auto label = std::ranges::find(labels, header);
      if (label == labels.end()) {
        label = std::ranges::find_if(
            labels, [&](const std::string& it) { return EqualIgnoringCase(it, header); });
      }
      if (label == labels.end() || label->empty()) continue;
      const size_t field = label - labels.begin();
      const size_t column = ColumnCalled(name, file.headers[field]);
      if (std::ranges::contains(matches, column)) {
        throw UsageError(
            fmt::format("--rename gives two headers of {} the column {}.", file.name, name),
            "Give each header a column of its own.");
      }
      matches[field] = column;
      used_renames_.insert(header);
    }
  }

  size_t ColumnCalled(const std::string& name, const std::string& header) {
    if (const auto known = FindColumn(rules_.known, name)) return *known;
    const auto added = std::ranges::find(columns(), name, &Column::name);
    if (added != columns().end()) return added - columns().begin();
    if (IsColumnName(name) && !EqualIgnoringCase(name, kExtraColumn))
      return index_.Add(name, header);
    throw Refusal("bad_name", fmt::format("--rename cannot call a column \"{}\".", Shorten(name)),
                  "Use ASCII letters, digits and _, and no word that SQL reserves.");
  }

  // Only the columns that were there before this file's renames have a position to go by.
  void MatchByPosition(Matches& matches) const {
    std::unordered_set<size_t> taken;
    for (const std::optional<size_t>& match : matches) {
      if (match) taken.insert(*match);
    }
    for (size_t i = 0; i < std::min(matches.size(), placed_columns_); ++i) {
      if (!matches[i] && !taken.contains(i)) matches[i] = i;
    }
  }

  void AddColumns(const FileStudy& file, FilePlan& placed) {
    size_t end = file.headers.size();
    while (file.is_grid() && end > 1 && file.headers[end - 1].empty() &&
           !HasValues(file.profiles[end - 1]) && !placed.columns[end - 1]) {
      --end;
    }
    std::vector<size_t> fields;
    for (size_t i = 0; i < end; ++i) {
      const bool null_parent =
          file.is_json() && !HasValues(file.profiles[i]) && parents_.contains(file.headers[i]);
      if (!placed.columns[i] && i != placed.extra && !null_parent) fields.push_back(i);
    }
    // A header that is a valid name has the first claim to it.
    std::vector<std::string> names(file.headers.size());
    UniqueNames unique;
    for (const bool valid : {true, false}) {
      for (const size_t i : fields) {
        const std::string& header = file.headers[i];
        if (!names[i].empty() || (valid && !IsColumnName(header))) continue;
        const std::string name = ColumnNameFor(header);
        names[i] = unique.Claim(name.empty() ? NameByPosition(i) : name);
      }
    }
    for (const size_t i : fields) placed.columns[i] = index_.Add(names[i], file.headers[i]);
    placed_columns_ = columns().size();
  }

  const Rules& rules_;
  ColumnIndex index_;
  size_t placed_columns_ = rules_.known.size();
  std::unordered_set<std::string> parents_;
  std::set<std::string> used_renames_;
};

// Puts the unknown columns in the order of their fields, whichever of them were renamed.
void OrderByAppearance(size_t known, Plan& plan) {
  Columns ordered(plan.columns.begin(), plan.columns.begin() + static_cast<ptrdiff_t>(known));
  Matches moved(plan.columns.size());
  for (FilePlan& file : plan.files) {
    for (std::optional<size_t>& column : file.columns) {
      if (!column || *column < known) continue;
      if (!moved[*column]) {
        moved[*column] = ordered.size();
        ordered.push_back(plan.columns[*column]);
      }
      column = moved[*column];
    }
  }
  plan.columns = std::move(ordered);
}

}  // namespace

Plan PlaceFields(std::span<const FileStudy> files, const Rules& rules) {
  Placer placer(files, rules);
  Plan plan;
  for (const FileStudy& file : files) plan.files.push_back(placer.Place(file));
  plan.columns = placer.columns();
  plan.stray_flag = placer.StrayRename();
  OrderByAppearance(rules.known.size(), plan);
  return plan;
}

}  // namespace varve::formats
