#include "formats/reading/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "formats/values/words.h"

namespace varve::formats {
namespace {

constexpr size_t kMostFileNotes = 10;

struct FieldRead {
  const Column& column;
  const Profile& profile;
  const Settled& settled;
  const FilePlan& file;

  bool shows_mark() const { return column.type.is_number() && profile.marks.matter(); }
  bool shows_order() const { return IsDated(column.type) && profile.orders.matter(); }
};

void ForEachField(const Outcome& outcome, auto visit) {
  for (size_t f = 0; f < outcome.files.size(); ++f) {
    const FilePlan& placed = outcome.plan.files[f];
    for (size_t i = 0; i < placed.columns.size(); ++i) {
      if (!placed.columns[i] || !outcome.read_as[*placed.columns[i]]) continue;
      visit(FieldRead{*outcome.read_as[*placed.columns[i]], outcome.files[f].profiles[i],
                      placed.settled[i], placed});
    }
  }
}

std::string_view Because(Basis basis) {
  if (basis == Basis::kFile) return ", as elsewhere in the file";
  return basis == Basis::kMemory ? ", as in earlier files" : "";
}

std::string MarkRemark(const FieldRead& field) {
  const Basis basis = field.settled.mark_basis;
  if (!field.shows_mark() || basis == Basis::kStated) return "";
  if (field.settled.mark() == Mark::kComma) {
    return fmt::format("a comma was read as the decimal mark{}", Because(basis));
  }
  const std::string& two_ways = field.profile.marks.two_ways;
  if (basis == Basis::kValues) return "";
  if (two_ways.contains(',')) {
    return fmt::format("a comma was read as a thousands separator{}; --decimal , says otherwise",
                       Because(basis));
  }
  const bool expected = basis == Basis::kFile || field.file.delimiter == ",";
  return expected || two_ways.empty()
             ? ""
             : fmt::format("a point was read as the decimal mark{}", Because(basis));
}

std::string MarkerRemark(const FieldRead& field) {
  const Type& type = field.column.type;
  if (type.kind() == Type::kText || type.kind() == Type::kJson || type.kind() == Type::kBinary)
    return "";
  const unsigned markers = field.profile.markers & (type.is_float() ? ~kNanMarker : ~0);
  std::vector<std::string> words;
  for (size_t i = 0; i < kNullMarkers.size(); ++i) {
    if ((markers >> i & 1U) != 0) words.push_back(fmt::format("\"{}\"", kNullMarkers[i]));
  }
  return words.empty() ? ""
                       : fmt::format("{} {} read as blank", Join(words, ", "),
                                     words.size() == 1 ? "was" : "were");
}

// Each is the end of a sentence that starts with the columns that it is true of.
std::vector<std::string> RemarksOn(const FieldRead& field, const ReadOptions& options) {
  std::vector<std::string> remarks = {MarkRemark(field), MarkerRemark(field)};
  const Profile& profile = field.profile;
  const Column& column = field.column;
  if (field.shows_order()) {
    const bool day_first = field.settled.forms.date_order == DateOrder::kDayFirst;
    remarks.push_back(fmt::format("dates were read {}-first{}", day_first ? "day" : "month",
                                  Because(field.settled.order_basis)));
  }
  if (IsDated(column.type) && !options.date_format &&
      field.settled.forms.date_format != DateFormat()) {
    remarks.emplace_back("dates were read by the --date-format of earlier files");
  }
  if (IsDated(column.type) && profile.short_year) {
    remarks.emplace_back("years of two digits were read as 1969 to 2068");
  }
  if (column.type.is_number()) {
    if (profile.accounting)
      remarks.emplace_back("brackets or a minus after a number made it negative");
    if (profile.currencies != 0) remarks.emplace_back("the currency sign was left out");
    if (profile.percent) remarks.emplace_back("the percent sign was left out");
  }
  std::erase(remarks, "");
  return remarks;
}

std::vector<std::string> ColumnNotes(const Outcome& outcome) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<std::string>> columns_by_remark;
  std::unordered_set<std::string> seen;
  ForEachField(outcome, [&](const FieldRead& field) {
    for (const std::string& remark : RemarksOn(field, outcome.rules.options)) {
      if (!seen.insert(field.column.name + " " + remark).second) continue;
      if (!columns_by_remark.contains(remark)) order.push_back(remark);
      columns_by_remark[remark].push_back(field.column.name);
    }
  });
  for (std::string& remark : order) {
    remark = fmt::format("In {}, {}.", ListSome(columns_by_remark[remark], 5), remark);
  }
  return order;
}

// One column that shows a form sets the rule, and those that differ from it are exceptions.
template <class Choice>
void Learn(const std::map<std::string, Choice>& shown, std::optional<Choice> Convention::* form,
           Habits& habits) {
  if (shown.empty()) return;
  habits.convention.*form = shown.begin()->second;
  for (const auto& [name, choice] : shown) {
    if (choice != habits.convention.*form) {
      habits.exceptions[name].*form = choice;
    } else if (const auto old = habits.exceptions.find(name); old != habits.exceptions.end()) {
      (old->second.*form).reset();
    }
  }
}

}  // namespace

std::vector<std::string> WriteNotes(const Outcome& outcome) {
  std::vector<std::string> notes;
  int64_t untold = 0;
  for (const FileStudy& file : outcome.files) {
    const std::vector<std::string> own = file.source->notes();
    if (notes.size() < kMostFileNotes) {
      notes.insert(notes.end(), own.begin(), own.end());
    } else {
      untold += own.empty() ? 0 : 1;
    }
  }
  if (untold > 0) {
    notes.push_back(
        fmt::format("There are such notes on {}; `varve inspect` shows how each is read.",
                    Counted(untold, "more file")));
  }
  const Rules& rules = outcome.rules;
  if (!rules.habits.nulls.empty() && rules.options.nulls == rules.habits.nulls) {
    notes.push_back(fmt::format("As in earlier files, these were read as blank: {}.",
                                ListSome(rules.habits.nulls)));
  }
  for (std::string& note : ColumnNotes(outcome)) notes.push_back(std::move(note));
  return notes;
}

Habits LearnHabits(const Outcome& outcome) {
  const Rules& rules = outcome.rules;
  Habits habits = rules.habits;
  std::map<std::string, Mark> marks;
  std::map<std::string, DateOrder> orders;
  ForEachField(outcome, [&](const FieldRead& field) {
    if (field.shows_mark() && field.settled.mark_basis < Basis::kMemory) {
      marks[field.column.name] = field.settled.mark();
      habits.delimiter = field.file.delimiter;
    }
    if (field.shows_order() && field.settled.order_basis < Basis::kMemory) {
      orders[field.column.name] = *field.settled.forms.date_order;
    }
  });
  for (const auto& [name, order] : orders) {
    habits.dates_went_both_ways |= habits.ConventionOf(name).date_order.value_or(order) != order;
  }
  Learn(marks, &Convention::mark, habits);
  Learn(orders, &Convention::date_order, habits);
  if (rules.options.date_format) {
    const std::optional<DateOrder> order = rules.date_format.order;
    const bool could_be_shown = order && order != DateOrder::kYearFirst;
    habits.dates_went_both_ways = false;
    habits.date_format = could_be_shown ? "" : *rules.options.date_format;
    if (could_be_shown) habits.convention.date_order = order;
    for (auto& [name, own] : habits.exceptions) own.date_order.reset();
  }
  std::erase_if(habits.exceptions,
                [](const auto& it) { return !it.second.mark && !it.second.date_order; });
  habits.nulls = rules.options.nulls;
  habits.no_footer = rules.options.skip_footer == 0;
  habits.stated_header = rules.options.header == true;
  for (const FileStudy& file : outcome.files) {
    if (file.is_grid()) habits.no_header = file.lacks_header();
  }
  return habits;
}

}  // namespace varve::formats
