// The operation that writes any listing or search as a file for a spreadsheet.
#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "datasets/output_file.h"
#include "datasets/write/transaction.h"
#include "models/search/search.h"
#include "operations/define.h"
#include "operations/perform.h"
#include "operations/table.h"

namespace varve::operations {
namespace {

struct FindingsRequest {
  std::string file;
  std::string listing;
  std::optional<std::string> name;
  std::map<std::string, std::string> with;
  std::vector<std::string> properties;

  void Fields(this auto& self, auto&& field) {
    field(self.file,
          {"file", "The CSV file to write.", kPositional | kNeeded | kLocalPath | kOutputPath});
    field(self.listing, {"listing", "A command that lists or searches, or its operation's name.",
                         kPositional | kNeeded});
    field(self.name, {"name", "That command's NAME, if it takes one.", kPositional});
    field(self.with, {"with", "Its other fields; commas part a list.", kPrivate, "FIELD=VALUE"});
    field(self.properties, {"properties", "The columns to write; by default all.", kCommas, "A,B"});
  }
};

struct Findings {
  std::string file;
  int64_t rows = 0;
  int64_t bytes = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.file, {"file", "The file that was written."});
    field(self.rows, {"rows", "How many findings it holds."});
    field(self.bytes, {"bytes", "Its size."});
  }
};

const Shape* PartCalled(const Shape& shape, std::string_view name) {
  const auto part =
      std::ranges::find(shape.parts, name, [](const Shape& it) { return it.field.name; });
  return part == shape.parts.end() ? nullptr : &*part;
}

// The first list of objects in its answer, if it is a listing or a search.
const Shape* ListOf(const Operation& operation) {
  const std::string_view name = operation.description.name;
  if (!name.ends_with(".list") && !name.contains("search")) return nullptr;
  const auto list = std::ranges::find_if(operation.answer.parts, [](const Shape& part) {
    return part.kind == Shape::kList && part.parts.front().kind == Shape::kObject;
  });
  return list == operation.answer.parts.end() ? nullptr : &*list;
}

const Operation& ListingCalled(const std::string& text) {
  std::vector<std::string> commands;
  for (const Operation& operation : AllOperations()) {
    const Description& description = operation.description;
    if (ListOf(operation) == nullptr) continue;
    if (text == description.name || text == description.command)
      return OperationNamed(description.name);
    if (!description.command.empty()) commands.emplace_back(description.command);
  }
  throw Refusal("not_found", fmt::format("\"{}\" is no listing or search.", Shorten(text)),
                fmt::format("{}Give one of: {}.", Suggestion(text, commands), Join(commands)));
}

// What does not convert stays text, which the listing then refuses.
Json ValueOf(const Shape* shape, const std::string& text) {
  if (shape == nullptr) return text;
  if (shape->kind == Shape::kList) return ToJson(Split(text, ','));
  if (shape->kind == Shape::kInteger && ParseInt(text)) return *ParseInt(text);
  if (shape->kind == Shape::kBool && (text == "true" || text == "false")) return text == "true";
  return text;
}

Json RequestFor(const Operation& listing, const FindingsRequest& request) {
  if (request.with.contains("name"))
    throw UsageError("--with cannot give the name.", "Put it after the listing.");
  Json asked = Json::Object();
  if (PartCalled(listing.request, "cursor") != nullptr) asked.Set("limit", limits::kPageItems);
  if (listing.description.name == "search.run") asked.Set("limit", models::kMostMatches);
  if (request.name) asked.Set("name", *request.name);
  for (const auto& [field, text] : request.with)
    asked.Set(field, ValueOf(PartCalled(listing.request, field), text));
  return asked;
}

Columns ColumnsOf(const Shape& item, const std::vector<std::string>& properties) {
  Columns all;
  for (const Shape& part : item.parts) all.push_back({.name = std::string(part.field.name)});
  Columns chosen;
  for (const std::string& property : properties)
    chosen.push_back(all[RequireColumn(all, property, "--properties")]);
  return properties.empty() ? all : chosen;
}

std::string CellOf(const Json& value) {
  if (value.kind() == Json::Kind::kObject) return value.Dump();
  if (value.kind() != Json::Kind::kArray) return RepairUtf8(value.text());
  std::vector<std::string> items;
  for (const Json& item : value.items()) items.push_back(CellOf(item));
  return Join(items, "; ");
}

Batch BatchOf(const Columns& columns, const std::vector<Json>& items) {
  std::vector<Array> arrays;
  for (const Column& column : columns) {
    std::vector<std::string> cells;
    cells.reserve(items.size());
    for (const Json& item : items) cells.push_back(CellOf(item[column.name]));
    arrays.push_back(TextArray(cells));
  }
  return MakeBatch(columns, std::move(arrays), std::ssize(items));
}

Findings Export(const Context& context, const FindingsRequest& request) {
  const Operation& listing = ListingCalled(request.listing);
  const Shape& list = *ListOf(listing);
  const Columns columns = ColumnsOf(list.parts.front(), request.properties);
  Json asked = RequestFor(listing, request);
  datasets::OutputFile output(request.file, {formats::Format::kCsv, true}, columns);
  Findings findings{request.file};
  do {
    datasets::StopIfCancelled(context.session);
    const Json page = Perform(listing, context, asked);
    if (page["more"] == Json(true)) {
      throw Refusal("too_many_rows",
                    "That search finds more than it can give. Nothing was written.",
                    "Narrow it, or export `list` or `resources search`, which have no such limit.");
    }
    const std::vector<Json>& items = page[list.field.name].items();
    output.Write(BatchOf(columns, items));
    findings.rows += std::ssize(items);
    asked.Set("cursor", page["next_cursor"]);
  } while (!asked["cursor"].is_null());
  findings.bytes = output.Publish();
  return findings;
}

}  // namespace

std::vector<Operation> FindingOperations() {
  return {
      Define({"findings.export",
              "findings",
              "POST /findings",
              "Write all that a listing or a search finds, as CSV that is safe in a spreadsheet.",
              {Target::kDataset},
              kAsJob | kOnlyReads | kForAnyKind},
             Export)};
}

}  // namespace varve::operations
