#include "formats/reading/pass.h"

#include <arrow/array/array_binary.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/cells.h"
#include "base/text.h"
#include "formats/reading/extra_column.h"
#include "formats/values/cell_store.h"

namespace varve::formats {
namespace {

// Some writers leave out the mark that says that bytes are text.
Converted BytesAsText(const arrow::Array& values, const Column& column) {
  CellStore texts;
  std::vector<Fault> faults;
  for (uint32_t row = 0; row < values.length(); ++row) {
    const std::string_view bytes = static_cast<const arrow::BinaryArray&>(values).GetView(row);
    const bool is_text = IsUtf8(bytes);
    texts.Add(values.IsNull(row) || !is_text ? CellKind::kBlank : CellKind::kQuoted, bytes);
    if (is_text || values.IsNull(row)) continue;
    faults.push_back({.row = row,
                      .value = CellText(values, row, Type::kBinary),
                      .rule = "type",
                      .detail = "is binary, not text"});
  }
  return {ParseCells(texts.cells(), column, {}).values, std::move(faults)};
}

Converted ConvertTyped(const RawField& field, const Column& column, const Forms& forms) {
  if (field.type.kind() == Type::kBinary && column.type.kind() == Type::kText) {
    return BytesAsText(*field.typed, column);
  }
  if (field.type == column.type && (!field.zoneless || column.zone.empty())) return {field.typed};
  const CellStore spelled = SpellOut(*field.typed, field.type, field.zoneless);
  return ParseCells(spelled.cells(), column,
                    {.date_format = forms.date_format, .ambiguous_time = forms.ambiguous_time});
}

void AddFaults(std::vector<Fault> faults, std::optional<size_t> column, Block& block) {
  for (Fault& fault : faults) {
    fault.column = column;
    block.faults.push_back(std::move(fault));
  }
}

// A column's header, unless that is blank or another column's too.
std::vector<std::string> ExtraKeys(const Columns& columns) {
  std::vector<std::string> keys;
  std::unordered_set<std::string> taken;
  for (const Column& column : columns) {
    if (column.header.empty()) taken.insert(column.name);
  }
  for (const Column& column : columns) {
    const bool by_header = !column.header.empty() && taken.insert(column.header).second;
    keys.push_back(by_header ? column.header : column.name);
  }
  return keys;
}

}  // namespace

Pass::Pass(std::span<FileStudy> files, const Plan& plan, const Rules& rules, Columns columns)
    : files_(files),
      plan_(plan),
      rules_(rules),
      columns_(std::move(columns)),
      keeps_extra_(!columns_.empty() && columns_.back().name == kExtraColumn),
      extra_keys_(ExtraKeys(plan.columns)),
      evidence_(plan.evidence) {
  std::unordered_map<std::string_view, size_t> by_name;
  for (size_t i = 0; i < columns_.size(); ++i) by_name[columns_[i].name] = i;
  for (const Column& column : plan.columns) {
    const auto found = by_name.find(column.name);
    targets_.push_back(found == by_name.end() ? std::nullopt : std::optional(found->second));
  }
  for (size_t file = 0; file < files.size(); ++file) {
    std::vector<bool>& settled = settled_.emplace_back();
    for (size_t field = 0; field < files[file].headers.size(); ++field) {
      const std::optional<size_t> target = TargetOf(file, field);
      if (target && IsOpenFor(plan.files[file].settled[field], columns_[*target].type)) {
        throw ReadsTwoWays(files[file].profiles[field], columns_[*target], files[file].name);
      }
      settled.push_back(IsSettled(file, field));
    }
  }
}

std::optional<size_t> Pass::TargetOf(size_t file, size_t field) const {
  const std::optional<size_t> column = plan_.files[file].columns[field];
  return column ? targets_[*column] : std::nullopt;
}

bool Pass::IsSettled(size_t file, size_t field) const {
  const FilePlan& placed = plan_.files[file];
  const std::optional<size_t> column = placed.columns[field];
  if (!column) return field == placed.extra;
  const Type& type = targets_[*column] ? columns_[*targets_[*column]].type : Type();
  if (type.kind() == Type::kText && plan_.has_type[*column] && targets_[*column]) return true;
  return files_[file].profiles[field].IsSettledFor(type, placed.settled[field].mark());
}

Profile Pass::Observe(size_t file, size_t field, const RawField& values,
                      std::span<const int64_t> lines, std::span<const uint32_t> unusual) const {
  const std::optional<size_t> column = plan_.files[file].columns[field];
  if (values.typed || !settled_[file][field]) {
    const bool known = column && *column < rules_.known.size();
    return ProfileOf(values, lines, known ? &rules_.known[*column].type : nullptr, rules_);
  }
  Profile profile;
  for (const uint32_t row : unusual) profile.Add(values.cells[row], lines[row], rules_.date_format);
  return profile;
}

bool Pass::StillHolds(size_t file, std::span<const Sighting> sightings) {
  const FilePlan& placed = plan_.files[file];
  bool changed = false;
  for (const auto& [field, sighted] : sightings) {
    Profile& profile = files_[file].profiles[field];
    const Profile before = profile;
    profile.Merge(sighted);
    if (profile == before || field == placed.extra) continue;
    changed = true;
    const std::optional<size_t> column = placed.columns[field];
    if (!column) return false;
    evidence_[*column].Merge(profile.ReadWith(placed.settled[field].mark()));
    if (!StandsUpTo(plan_, *column, evidence_[*column])) return false;
  }
  if (!changed) return true;
  const std::vector<Settled> now = SettleFile(files_[file], placed, plan_, rules_);
  for (size_t field = 0; field < now.size(); ++field) {
    const std::optional<size_t> column = placed.columns[field];
    if (!column || (plan_.has_type[*column] && plan_.columns[*column].type == Type())) continue;
    if (now[field].forms != placed.settled[field].forms) return false;
    if (targets_[*column] && IsOpenFor(now[field], columns_[*targets_[*column]].type)) return false;
  }
  return true;
}

// Once one block has overturned the plan no other may pass, since what it saw is no longer news.
void Pass::Check(size_t file, std::span<const Sighting> sightings) {
  const std::lock_guard lock(mutex_);
  surprised_ = surprised_ || !StillHolds(file, sightings);
  if (surprised_) throw Surprise();
}

Matches Pass::LocateFields(size_t file, const RawBlock& raw) {
  Matches fields = files_[file].Locate(raw.fields);
  if (!std::ranges::contains(fields, std::optional<size_t>())) return fields;
  if (!files_[file].whole) throw Surprise();
  throw Refusal("file_changed", files_[file].name + " changed while it was being read.",
                "Load it again once it has been written in full.");
}

Block Pass::Convert(size_t file, RawBlock raw) {
  BlankStatedNulls(raw, rules_.options);
  const FilePlan& placed = plan_.files[file];
  const Matches fields = LocateFields(file, raw);
  Block block{.input = file, .faults = std::move(raw.faults), .bytes = raw.bytes};
  std::vector<Array> arrays(columns_.size());
  std::vector<ExtraField> left_over;
  const RawField* own_extra = nullptr;
  std::vector<Sighting> sightings;
  for (size_t i = 0; i < fields.size(); ++i) {
    RawField& values = raw.fields[i];
    const size_t field = *fields[i];
    const std::optional<size_t> target = TargetOf(file, field);
    Parsed parsed;
    if (target) {
      const Forms& forms = placed.settled[field].forms;
      parsed = values.typed ? Parsed{ConvertTyped(values, columns_[*target], forms)}
                            : ParseCells(values.cells, columns_[*target], forms, raw.text);
      arrays[*target] = parsed.values;
      AddFaults(std::move(parsed.faults), target, block);
    } else if (field == placed.extra) {
      own_extra = &values;
    } else if (placed.columns[field]) {
      left_over.push_back({extra_keys_[*placed.columns[field]], &values});
    }
    if (target || keeps_extra_)
      AddFaults(std::move(values.faults), target.value_or(columns_.size() - 1), block);
    if (!files_[file].whole)
      sightings.push_back({field, Observe(file, field, values, raw.lines, parsed.unusual)});
  }
  if (!sightings.empty()) Check(file, sightings);
  if (keeps_extra_) {
    Converted extra = GatherExtra(std::move(left_over), own_extra, raw.lines.size());
    arrays.back() = extra.values;
    AddFaults(std::move(extra.faults), columns_.size() - 1, block);
  }
  for (size_t i = 0; i < arrays.size(); ++i) {
    if (!arrays[i]) arrays[i] = NullArray(columns_[i].type, std::ssize(raw.lines));
  }
  std::ranges::stable_sort(block.faults, {}, &Fault::row);
  block.batch = MakeBatch(columns_, std::move(arrays), std::ssize(raw.lines));
  block.lines = std::move(raw.lines);
  return block;
}

std::vector<std::optional<Column>> Pass::ReadAs() const {
  std::vector<std::optional<Column>> read_as;
  read_as.reserve(targets_.size());
  for (const std::optional<size_t>& target : targets_) {
    read_as.push_back(target ? std::optional(columns_[*target]) : std::nullopt);
  }
  return read_as;
}

}  // namespace varve::formats
