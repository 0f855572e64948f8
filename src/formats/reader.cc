#include "formats/reader.h"

#include <algorithm>

#include "formats/reading/notes.h"
#include "formats/reading/pass.h"

namespace varve::formats {
namespace {

// The type that a column will be read as, or nothing for one that may only go to `_extra`.
std::optional<Column> ExpectedColumn(const Plan& plan, size_t position) {
  const std::vector<KnownColumn>& known = plan.findings.known;
  Column column = plan.columns[position];
  if (position >= known.size()) return known.empty() ? std::optional(column) : std::nullopt;
  if (!known[position].wider_types.empty()) column.type = known[position].wider_types.front();
  return column;
}

}  // namespace

struct Reader::State {
  Rules rules;
  std::vector<FileStudy> files;
  Plan plan;
  std::vector<std::optional<Column>> read_as;

  void Replan() {
    plan = MakePlan(files, rules);
    read_as.clear();
    for (size_t i = 0; i < plan.columns.size(); ++i) read_as.push_back(ExpectedColumn(plan, i));
  }

  // The refusal for the first field that reads two ways, among the columns that are sure to be
  // read or among all.
  std::optional<Error> FindOpenField(bool among_all) const {
    for (size_t f = 0; f < files.size(); ++f) {
      const FilePlan& placed = plan.files[f];
      for (size_t i = 0; i < placed.columns.size(); ++i) {
        if (!placed.columns[i] || !(among_all || read_as[*placed.columns[i]])) continue;
        const std::optional<Column>& expected = read_as[*placed.columns[i]];
        const Column& column = expected ? *expected : plan.columns[*placed.columns[i]];
        if (IsOpenFor(placed.settled[i], column.type)) {
          return ReadsTwoWays(files[f].profiles[i], column, files[f].name);
        }
      }
    }
    return std::nullopt;
  }

  void RefuseIfUnsettled() const {
    if (plan.stray_flag) throw Error(*plan.stray_flag);
    if (const std::optional<Error> open = FindOpenField(false)) throw Error(*open);
  }

  Outcome outcome() const { return {files, plan, rules, read_as}; }
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): callers hand over all four alike.
Reader::Reader(std::vector<Input> inputs, ReadOptions options, Columns known, Json memory)
    : state_(std::make_unique<State>(Rules(std::move(options), std::move(known), memory))) {
  state_->files = StudyStarts(inputs, state_->rules);
  state_->Replan();
  // The rest of the files may settle what their starts leave open.
  if (state_->plan.stray_flag || state_->FindOpenField(true)) StudyEverything();
}

Reader::~Reader() = default;

const Findings& Reader::findings() const { return state_->plan.findings; }

void Reader::StudyEverything() {
  if (!studied_everything()) {
    StudyWholly(state_->files, state_->rules);
    state_->Replan();
  }
  state_->RefuseIfUnsettled();
}

bool Reader::studied_everything() const {
  return std::ranges::all_of(state_->files, &FileStudy::whole);
}

BlockStream Reader::Read(Columns columns) {
  State& state = *state_;
  const auto pass =
      std::make_shared<Pass>(state.files, state.plan, state.rules, std::move(columns));
  state.read_as = pass->ReadAs();
  return [&state, pass, file = size_t{0}, stream = RawStream()] mutable -> Task<Block> {
    for (; file < state.files.size(); ++file, stream = nullptr) {
      if (!stream) stream = state.files[file].source->Open();
      if (Task<RawBlock> split = stream()) {
        return
            [pass, file, split = std::move(split)] mutable { return pass->Convert(file, split()); };
      }
    }
    return nullptr;
  };
}

std::vector<std::string> Reader::notes() const { return WriteNotes(state_->outcome()); }

Json Reader::memory() const { return LearnHabits(state_->outcome()).ToJson(); }

}  // namespace varve::formats
