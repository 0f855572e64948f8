// How an answer looks that has no presenter of its own.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cli/present.h"
#include "cli/terminal.h"

namespace varve::cli {
namespace {

bool IsTable(const Json& value) {
  return !value.items().empty() && value.items().front().kind() == Json::Kind::kObject;
}

bool IsMoment(std::string_view field) { return field.ends_with("_at"); }

std::string Label(std::string field) {
  if (IsMoment(field)) field.replace(field.size() - 3, 3, " (UTC)");
  std::ranges::replace(field, '_', ' ');
  return field;
}

std::string Cell(std::string_view field, const Json& value) {
  std::vector<std::string> parts;
  switch (value.kind()) {
    case Json::Kind::kNull:
      break;
    case Json::Kind::kBool:
      return value.AsBool() ? "yes" : "";
    case Json::Kind::kNumber:
      return field.ends_with("bytes") ? Size(value.AsInt()) : value.text();
    case Json::Kind::kString:
      return IsMoment(field) ? Moment(value) : value.text();
    case Json::Kind::kArray:
      for (const Json& item : value.items()) parts.push_back(Cell(field, item));
      break;
    case Json::Kind::kObject:
      for (const auto& [name, item] : value.members()) {
        const std::string cell = Cell(name, item);
        if (!cell.empty()) parts.push_back(name + "=" + cell);
      }
  }
  return Join(parts, IsTable(value) ? "; " : ", ");
}

std::string PresentRows(const Json& rows) {
  std::vector<std::string> fields;
  for (const Json& row : rows.items()) {
    // A field that earlier rows left out goes after the one that it follows here.
    auto place = fields.begin();
    for (const auto& [field, value] : row.members()) {
      const auto known = std::ranges::find(fields, field);
      place = (known == fields.end() ? fields.insert(place, field) : known) + 1;
    }
  }
  std::vector<std::string> headings(fields.size());
  std::ranges::transform(fields, headings.begin(), Label);
  Table table(headings);
  for (const Json& row : rows.items()) {
    std::vector<std::string> cells;
    for (const std::string& field : fields) {
      if (row[field].kind() == Json::Kind::kNumber) table.AlignRight({cells.size()});
      cells.push_back(Shorten(Cell(field, row[field]), 120));
    }
    table.Add(std::move(cells));
  }
  return table.Render("", true);
}

}  // namespace

std::string PresentFields(const Json& answer) {
  if (answer.members().size() == 1 && !answer["removed"].is_null()) {
    return fmt::format("Removed {}.\n", Printable(answer["removed"].text()));
  }
  Table facts;
  std::vector<std::string> parts(1);
  for (const auto& [field, value] : answer.members()) {
    if (IsTable(value)) {
      parts.push_back(PresentRows(value));
    } else if (const std::string cell = Cell(field, value);
               !cell.empty() && field != "next_cursor") {
      facts.Add({Label(field), cell});
    }
  }
  parts.front() = facts.Render();
  std::erase(parts, "");
  if (!parts.empty()) return Join(parts, "\n") + PresentMore(answer);
  const auto list = std::ranges::find(answer.members(), Json::Array(), &Json::Member::second);
  return list == answer.members().end() ? "Done.\n"
                                        : fmt::format("There are no {}.\n", Label(list->first));
}

std::string PresentMore(const Json& answer) {
  const std::string& cursor = answer["next_cursor"].text();
  return cursor.empty() ? "" : fmt::format("There are more: add --cursor {}\n", Printable(cursor));
}

}  // namespace varve::cli
