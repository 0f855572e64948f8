#include "formats/json/find_records.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "base/text.h"

namespace varve::formats {
namespace {

// An empty list has only its name to say that it would have held the records.
constexpr std::array<std::string_view, 7> kUsualNames = {"data",    "features", "items", "records",
                                                         "results", "rows",     "value"};

struct List {
  std::string path;
  size_t records = 0;
  size_t known_fields = 0;  // In its first record.
  bool is_geojson = false;
};

// What an object holds, in itself and in the objects nested within it.
struct Outline {
  std::vector<List> lists;  // Those that start with an object, and empty ones.
  size_t fields = 0;
  size_t known_fields = 0;
  bool has_geometry = false;
};

void OutlineObject(JsonScanner& scanner, const KnownFields& known, const std::string& prefix,
                   Outline& outline);

void OutlineList(JsonScanner& scanner, const KnownFields& known, List list, Outline& outline) {
  scanner.Enter();
  bool of_objects = true;
  for (; scanner.NextItem(); ++list.records) {
    if (list.records == 0) of_objects = scanner.Peek() == '{';
    if (list.records > 0 || !of_objects) {
      scanner.SkipValue();
      continue;
    }
    Outline first;
    OutlineObject(scanner, known, "", first);
    list.known_fields = first.known_fields;
    list.is_geojson = list.path == "features" && first.has_geometry;
  }
  if (of_objects) outline.lists.push_back(std::move(list));
}

void OutlineObject(JsonScanner& scanner, const KnownFields& known, const std::string& prefix,
                   Outline& outline) {
  scanner.Enter();
  while (scanner.NextItem()) {
    const std::string key = scanner.ReadKey();
    // Past these bounds it can be neither a record nor a wrapper around a few lists.
    if (++outline.fields > limits::kColumns || key.size() > limits::kKiB) {
      scanner.SkipValue();
      continue;
    }
    const std::string path = prefix + key;
    const bool is_known = known.KindAt(path).has_value();
    outline.known_fields += is_known ? 1 : 0;
    outline.has_geometry |= path == "geometry";
    if (scanner.Peek() == '{' && !known.StaysWhole(path)) {
      OutlineObject(scanner, known, path + ".", outline);
    } else if (scanner.Peek() == '[' && !is_known) {
      OutlineList(scanner, known, {.path = path}, outline);
    } else {
      scanner.SkipValue();
    }
  }
}

std::optional<std::string> ChooseEmptyList(const Outline& outline) {
  const auto usual = std::ranges::find_if(outline.lists, [](const List& list) {
    return std::ranges::contains(kUsualNames, list.path);
  });
  if (usual == outline.lists.end()) return std::nullopt;
  // A GeoJSON collection has a `type`, as each of its features does.
  const size_t shared_fields = usual->path == "features" ? 2 : 0;
  if (outline.known_fields > shared_fields) return std::nullopt;
  return usual->path;
}

std::optional<std::string> ChooseList(Outline outline, std::string_view file) {
  std::vector<List>& lists = outline.lists;
  if (std::ranges::all_of(lists, [](const List& list) { return list.records == 0; })) {
    return ChooseEmptyList(outline);
  }
  std::erase_if(lists, [](const List& list) { return list.records == 0; });
  if (std::ranges::any_of(lists, &List::is_geojson)) return "features";
  const auto likelihood = [](const List& list) {
    return std::pair(list.known_fields, list.records);
  };
  std::ranges::stable_sort(lists, std::greater(), likelihood);
  if (outline.known_fields > 0 && outline.known_fields >= lists.front().known_fields) {
    return std::nullopt;
  }
  if (lists.size() == 1) return lists.front().path;
  std::vector<std::string> paths;
  paths.reserve(lists.size());
  for (const List& list : lists) paths.push_back(list.path);
  throw Refusal("ambiguous_records",
                fmt::format("{} holds several lists of records: {}.", file, ListSome(paths)),
                "Name one with --records, or read the whole as one record with --format jsonl.")
      .CuredBy({"--records", paths.front()});
}

}  // namespace

RecordsPlace FindRecords(JsonScanner& scanner, const KnownFields& known) {
  Outline outline;
  OutlineObject(scanner, known, "", outline);
  if (scanner.Peek() != JsonScanner::kEnd) return {.many_objects = true};
  return {.path = ChooseList(std::move(outline), scanner.file())};
}

}  // namespace varve::formats
