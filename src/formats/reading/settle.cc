#include "formats/reading/settle.h"

#include <fmt/format.h>

#include <bit>
#include <tuple>
#include <utility>

#include "base/text.h"

namespace varve::formats {
namespace {

template <class Choice>
std::optional<Choice> ProvenBy(const Clues& clues) {
  if (clues.proven[0] == clues.proven[1]) return std::nullopt;
  return static_cast<Choice>(clues.proven[0] ? 0 : 1);
}

// The clues of the fields that hold numbers, and of those that hold dates. Text gives none.
struct FileClues {
  Clues marks;
  Clues orders;
};

FileClues GatherClues(std::span<const FieldToSettle> fields) {
  FileClues file;
  for (const auto& [profile, column, has_type] : fields) {
    if (column == nullptr || !(profile->marks.matter() || profile->orders.matter())) continue;
    const Mark mark = ProvenBy<Mark>(profile->marks).value_or(Mark::kPoint);
    const Type type = has_type ? column->type : InferType(profile->ReadWith(mark));
    if (type.is_number()) file.marks.Merge(profile->marks);
    if (IsDated(type)) file.orders.Merge(profile->orders);
  }
  return file;
}

// For a field whose own values and file leave the mark open.
std::pair<std::optional<Mark>, Basis> FallBackMark(const Clues& own, const Clues& file,
                                                   std::optional<Mark> remembered,
                                                   std::string_view delimiter, const Rules& rules) {
  if (own.two_ways.empty() || own.conflict()) return {Mark::kPoint, Basis::kDefault};
  const Mark sign = own.two_ways.contains(',') ? Mark::kComma : Mark::kPoint;
  // Programs write 1.234 in such files, varve among them, whatever people here have written.
  const bool from_program = delimiter == "," || delimiter == "none" || delimiter.empty();
  if (sign == Mark::kPoint && from_program) return {Mark::kPoint, Basis::kDefault};
  // A file with another delimiter comes from elsewhere, and is no guide to what marks thousands.
  if (remembered == sign || (remembered && delimiter == rules.habits.delimiter)) {
    return {remembered, Basis::kMemory};
  }
  const bool usual = sign == Mark::kPoint ? delimiter != ";" : delimiter == ",";
  if (usual && !file.proven[1] && remembered != Mark::kComma)
    return {Mark::kPoint, Basis::kDefault};
  return {std::nullopt, Basis::kOpen};
}

std::pair<std::optional<Mark>, Basis> SettleMark(const Clues& own, const Clues& file,
                                                 std::optional<Mark> remembered,
                                                 std::string_view delimiter, const Rules& rules) {
  if (rules.mark) return {rules.mark, Basis::kStated};
  if (const auto mark = ProvenBy<Mark>(own)) return {mark, Basis::kValues};
  if (const auto mark = ProvenBy<Mark>(file)) return {mark, Basis::kFile};
  return FallBackMark(own, file, remembered, delimiter, rules);
}

std::pair<std::optional<DateOrder>, Basis> SettleOrder(const Clues& own, const Clues& file,
                                                       std::optional<DateOrder> remembered) {
  if (const auto order = ProvenBy<DateOrder>(own)) return {order, Basis::kValues};
  if (const auto order = ProvenBy<DateOrder>(file)) return {order, Basis::kFile};
  if (remembered) return {remembered, Basis::kMemory};
  if (own.conflict()) return {DateOrder::kDayFirst, Basis::kDefault};
  return {std::nullopt, own.two_ways.empty() ? Basis::kDefault : Basis::kOpen};
}

// A sign is plain if it is the only one that the values or the column's header show.
uint16_t PlainCurrency(const Profile& profile, const Column& column) {
  uint16_t signs = profile.currencies;
  for (size_t i = 0; signs != 0 && i < kCurrencies.size(); ++i) {
    if (column.header.contains(kCurrencies[i]) || column.alias.contains(kCurrencies[i]))
      return 1U << i;
  }
  return std::has_single_bit(signs) ? signs : 0;
}

// 12% is 12 in a column that counts in percent, or that could not hold 0.12.
bool CountsPercent(const Column& column) {
  const std::string label = Lower(column.name + " " + column.header + " " + column.alias);
  return column.type.is_integer() || label.contains('%') || label.contains("percent") ||
         label.contains("pct");
}

}  // namespace

bool IsDated(const Type& type) {
  return type.kind() == Type::kDate || type.kind() == Type::kTimestamp;
}

std::vector<Settled> Settle(std::span<const FieldToSettle> fields, std::string_view delimiter,
                            const Rules& rules) {
  const FileClues file = GatherClues(fields);
  std::vector<Settled> all(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    const auto& [profile, column, has_type] = fields[i];
    if (column == nullptr) continue;
    Forms& forms = all[i].forms;
    forms = {.date_format = rules.date_format,
             .ambiguous_time = rules.options.ambiguous_time,
             .null_markers = true};
    const Convention remembered = rules.habits.ConventionOf(column->name);
    std::tie(forms.mark, all[i].mark_basis) =
        SettleMark(profile->marks, file.marks, remembered.mark, delimiter, rules);
    std::tie(forms.date_order, all[i].order_basis) =
        SettleOrder(profile->orders, file.orders,
                    rules.habits.dates_went_both_ways ? std::nullopt : remembered.date_order);
    if (!has_type || !column->type.is_number()) continue;
    forms.currency = PlainCurrency(*profile, *column);
    forms.percent = CountsPercent(*column);
  }
  return all;
}

bool IsOpenFor(const Settled& settled, const Type& type) {
  return (type.is_number() && settled.mark_basis == Basis::kOpen) ||
         (IsDated(type) && settled.order_basis == Basis::kOpen);
}

Error ReadsTwoWays(const Profile& profile, const Column& column, std::string_view file) {
  const bool number = column.type.is_number();
  const Clues& clues = number ? profile.marks : profile.orders;
  const std::string value = Shorten(Trim(clues.two_ways));
  const std::string detail = number ? "could have a decimal mark or a thousands separator"
                                    : "could be day-first or month-first";
  Error error = Refusal(number ? "ambiguous_number" : "ambiguous_date",
                        fmt::format("{} reads two ways: \"{}\" in {}, on line {}, {}, and nothing "
                                    "else in the file settles it.",
                                    file, value, column.name, Grouped(clues.line), detail),
                        number ? "Say which the decimal mark is, with --decimal . or --decimal ,"
                               : "Say which, with --date-format dmy or --date-format mdy.");
  error.problems.push_back(
      {std::string(file), clues.line, column.name, value, "ambiguous", detail});
  if (!number) return std::move(error).CuredBy({"--date-format", "dmy"});
  return std::move(error).CuredBy({"--decimal", value.contains(',') ? "," : "."});
}

}  // namespace varve::formats
