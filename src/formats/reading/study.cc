#include "formats/reading/study.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "formats/open_source.h"

namespace varve::formats {
namespace {

constexpr uint64_t kSmallFileBytes = 4 * limits::kMiB;

// A small file may be a compressed large one.
constexpr int kSmallFileBlocks = 8;

struct BlockStudy {
  std::vector<RawField> fields;  // Only their headers.
  std::vector<Profile> profiles;
};

BlockStudy StudyBlock(RawBlock block, const ColumnIndex& known, const Rules& rules) {
  BlankStatedNulls(block, rules.options);
  Matches matches(block.fields.size());
  if (std::ranges::any_of(block.fields, [](const RawField& it) { return it.typed != nullptr; })) {
    std::vector<std::string> headers;
    headers.reserve(block.fields.size());
    for (const RawField& field : block.fields) headers.push_back(field.header);
    known.Match(headers, matches);
  }
  BlockStudy study;
  for (size_t i = 0; i < block.fields.size(); ++i) {
    const Type* type = matches[i] ? &known.columns()[*matches[i]].type : nullptr;
    study.profiles.push_back(ProfileOf(block.fields[i], block.lines, type, rules));
    study.fields.push_back({.header = std::move(block.fields[i].header)});
  }
  return study;
}

void Absorb(const BlockStudy& block, FileStudy& file) {
  const Matches fields = file.Locate(block.fields);
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i]) {
      file.profiles[*fields[i]].Merge(block.profiles[i]);
      continue;
    }
    if (file.headers.size() > limits::kColumns) throw TooManyColumns(file.name);
    file.fields_by_header[block.fields[i].header].push_back(file.headers.size());
    file.headers.push_back(block.fields[i].header);
    file.profiles.push_back(block.profiles[i]);
  }
}

FileStudy StudyStart(const Input& input, const ColumnIndex& known, const Rules& rules) {
  FileStudy file{.name = input.name, .source = OpenSource(input, rules.ForSource())};
  if (std::optional<RawBlock> declared = file.source->Declared()) {
    BlockStudy study;
    for (const RawField& field : declared->fields) {
      for (Evidence& evidence : study.profiles.emplace_back().by_mark) {
        evidence.AddGiven(field.type);
        evidence.is_declared = true;
      }
    }
    study.fields = std::move(declared->fields);
    Absorb(study, file);
    file.whole = true;
    return file;
  }
  RawStream stream = file.source->Open();
  Task<RawBlock> task = stream();
  for (int left = input.size <= kSmallFileBytes ? kSmallFileBlocks : 1; task && left > 0;) {
    RawBlock block = task();
    // Blocks with no records, which a file may start with, say nothing about its values.
    if (!block.lines.empty()) --left;
    Absorb(StudyBlock(std::move(block), known, rules), file);
    task = stream();
  }
  file.whole = !task;
  return file;
}

}  // namespace

bool FileStudy::is_json() const {
  return source->format() == Format::kJson || source->format() == Format::kJsonLines;
}

bool FileStudy::is_grid() const {
  const Format format = source->format();
  return format == Format::kCsv || format == Format::kTsv || format == Format::kXlsx;
}

bool FileStudy::lacks_header() const {
  return is_grid() && std::ranges::all_of(headers, &std::string::empty);
}

Matches FileStudy::Locate(std::span<const RawField> fields) const {
  Matches found(fields.size());
  std::unordered_map<std::string_view, size_t> repeats;
  for (size_t i = 0; i < fields.size(); ++i) {
    const auto same = fields_by_header.find(fields[i].header);
    const size_t repeat = repeats[fields[i].header]++;
    if (same != fields_by_header.end() && repeat < same->second.size())
      found[i] = same->second[repeat];
  }
  return found;
}

std::vector<FileStudy> StudyStarts(std::span<const Input> inputs, const Rules& rules) {
  const ColumnIndex known(rules.known);
  std::vector<FileStudy> files;
  if (inputs.size() == 1) {
    files.push_back(StudyStart(inputs.front(), known, rules));
    return files;
  }
  auto next = inputs.begin();
  RunInOrder(
      [&]() -> Task<FileStudy> {
        if (next == inputs.end()) return nullptr;
        return [&, input = next++] { return StudyStart(*input, known, rules); };
      },
      [&](FileStudy file) { files.push_back(std::move(file)); });
  return files;
}

void StudyWholly(std::span<FileStudy> files, const Rules& rules) {
  const ColumnIndex known(rules.known);
  for (FileStudy& file : files) {
    if (file.whole) continue;
    std::ranges::fill(file.profiles, Profile());
    RawStream stream = file.source->Open();
    RunInOrder(
        [&]() -> Task<BlockStudy> {
          Task<RawBlock> task = stream();
          if (!task) return nullptr;
          return [&, task = std::move(task)] mutable { return StudyBlock(task(), known, rules); };
        },
        [&](const BlockStudy& block) { Absorb(block, file); });
    file.whole = true;
  }
}

void BlankStatedNulls(RawBlock& block, const ReadOptions& options) {
  if (options.nulls.empty()) return;
  for (RawField& field : block.fields) {
    for (Cell& cell : field.cells) {
      if (std::ranges::contains(options.nulls, Trim(cell.text()))) cell = {};
    }
  }
}

Profile ProfileOf(const RawField& field, std::span<const int64_t> lines, const Type* known,
                  const Rules& rules) {
  Profile profile;
  if (field.typed) profile.Add(*field.typed, field.type, known != nullptr && *known != field.type);
  for (size_t row = 0; row < field.cells.size(); ++row) {
    profile.Add(field.cells[row], lines[row], rules.date_format);
  }
  return profile;
}

}  // namespace varve::formats
