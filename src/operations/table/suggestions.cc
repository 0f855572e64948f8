// The operations that suggest words and SQL. None stores or runs what it suggests.
#include <fmt/format.h>

#include "assist/labels.h"
#include "assist/sql.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/text.h"
#include "models/search/search.h"
#include "operations/define.h"

namespace varve::operations {
namespace {

constexpr size_t kWordsSearched = 16;
constexpr FieldInfo kRulesField = {"rules", "Use rules, and ask no model."};

assist::Model ModelOf(const Context& context, bool only_rules = false) {
  const Settings& settings = context.shared.settings;
  if (only_rules) return {};
  return {settings.model_url,         settings.model_name,    settings.model_key,
          settings.model_sees_values, settings.model_seconds, context.call.abandoned};
}

struct LabelsRequest {
  std::string name;
  std::vector<std::string> columns;
  bool skip_columns = false;
  bool rules = false;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.columns, {"columns", "Only these columns.", kCommas, "A,B"});
    field(self.skip_columns, {"skip_columns", "Only the dataset itself, which is quicker."});
    field(self.rules, kRulesField);
  }
};

assist::Labels SuggestLabels(const Context& context, const LabelsRequest& request) {
  const assist::Model model = ModelOf(context, request.rules);
  const assist::Outline outline =
      OutlineOf(context.session, EntryNamed(context, request.name), model);
  const Columns& all = outline.structure.columns;
  Columns chosen;
  for (const std::string& label : request.columns) {
    const Column& column = all[RequireColumn(all, label, "--columns")];
    if (!std::ranges::contains(chosen, column)) chosen.push_back(column);
  }
  if (request.skip_columns) return assist::SuggestLabels(model, outline, {});
  return assist::SuggestLabels(model, outline, chosen.empty() ? all : chosen);
}

struct NamesRequest {
  std::vector<std::string> headers;
  std::vector<std::vector<Json>> rows;
  bool rules = false;

  void Fields(this auto& self, auto&& field) {
    field(self.headers, {"columns", "A file's headers.", kPositional | kNeeded | kPrivate});
    field(self.rows, {"rows", "Some of its rows, as lists, for a model that may see values.",
                      kPrivate | kFromFile, "FILE"});
    field(self.rules, kRulesField);
  }
};

assist::Names SuggestNames(const Context& context, const NamesRequest& request) {
  RequireSomewhere(context.asker(), Permission::kWrite);
  const auto is_long = [](const std::string& header) {
    return header.size() > assist::kQuestionBytes;
  };
  if (request.headers.empty() || request.headers.size() > limits::kColumns ||
      std::ranges::any_of(request.headers, is_long)) {
    throw UsageError(fmt::format("It takes from 1 to {} headers, each of up to {} bytes.",
                                 Grouped(limits::kColumns), Grouped(assist::kQuestionBytes)),
                     "Give the headers of one file.");
  }
  return assist::SuggestNames(ModelOf(context, request.rules), request.headers, request.rows);
}

struct SqlRequest {
  std::string question;
  std::vector<std::string> datasets;

  void Fields(this auto& self, auto&& field) {
    field(self.question, {"question", "In plain words.", kPositional | kNeeded | kPrivate});
    field(self.datasets, {"datasets", "The datasets to use; by default those that its words find.",
                          kCommas, "A,B"});
  }
};

// The more of the question's words find a dataset, the sooner it comes.
void RankBy(const Context& context, const std::string& question,
            std::vector<catalog::Entry>& entries) {
  std::vector<std::string> words = Split(ColumnNameFor(" " + question), '_');
  std::erase_if(words, [](const std::string& word) { return word.size() < 3; });
  words.resize(std::min(words.size(), kWordsSearched));
  std::map<std::string, int64_t> scores;
  for (const std::string& word : words) {
    for (const models::Hit& hit : models::Search(context.session, {.words = {word}}).hits)
      scores[hit.name] += hit.score;
  }
  std::ranges::stable_sort(entries, std::greater(), [&](const catalog::Entry& entry) {
    const auto found = scores.find(entry.name.ToString());
    return found == scores.end() ? 0 : found->second;
  });
}

std::vector<catalog::Entry> DatasetsFor(const Context& context, const SqlRequest& request) {
  std::vector<catalog::Entry> entries;
  for (const std::string& name : request.datasets) {
    entries.push_back(RequireLive(context.catalog(), context.asker(), name, Permission::kRead));
    RequireKind(entries.back(), catalog::Kind::kDataset);
  }
  if (!entries.empty()) return entries;
  std::vector<catalog::Entry> all =
      EntriesFor(context.catalog(), context.asker(), catalog::State::kLive, Permission::kRead);
  std::erase_if(all, [](const catalog::Entry& entry) {
    return entry.kind != catalog::Kind::kDataset || entry.HoldsFiles();
  });
  if (all.size() > assist::kDatasetsForModel) RankBy(context, request.question, all);
  for (const catalog::Entry& entry : all) {
    if (entries.size() == assist::kDatasetsForModel) break;
    if (datasets::Open(context.workspace(), entry).HasStructure()) entries.push_back(entry);
  }
  if (!entries.empty()) return entries;
  throw Refusal("not_found", "There is no dataset to ask about.", "Load one, or ask for access.");
}

assist::SuggestedSql SuggestSql(const Context& context, const SqlRequest& request) {
  if (Trim(request.question).empty() || request.question.size() > assist::kQuestionBytes ||
      request.datasets.size() > assist::kDatasetsForModel) {
    throw UsageError(fmt::format("A question has from 1 to {} bytes, and up to {} datasets.",
                                 Grouped(assist::kQuestionBytes), assist::kDatasetsForModel),
                     "Ask one thing, in a sentence or two.");
  }
  const assist::Model model = ModelOf(context);
  if (model.url.empty()) {
    throw Refusal("no_model", "Writing SQL from a question needs a model, and none is set.",
                  "The operator turns it on by setting model_url to an OpenAI-compatible endpoint, "
                  "and model_name, in varve.toml.");
  }
  std::vector<assist::Outline> outlines;
  for (const catalog::Entry& entry : DatasetsFor(context, request))
    outlines.push_back(OutlineOf(context.session, entry, model));  // NOLINT(*-vector-operation)
  return assist::SuggestSql(context.session, model, outlines, request.question);
}

}  // namespace

std::vector<Operation> SuggestionOperations() {
  return {
      Define({"suggestions.labels",
              "suggest labels",
              "POST /datasets/{name}/label-suggestions",
              "Suggest aliases, descriptions and tags for a dataset and its columns.",
              {Target::kDataset},
              kOnlyReads},
             SuggestLabels),
      Define({"suggestions.names",
              "suggest names",
              "POST /name-suggestions",
              "Suggest column names for a file's headers.",
              {Target::kSelf, Permission::kWrite},
              kOnlyReads},
             SuggestNames),
      Define({"suggestions.sql",
              "suggest sql",
              "POST /sql-suggestions",
              "Have a model write a SELECT for a question, without running it.",
              {Target::kSelf},
              kOnlyReads},
             SuggestSql),
  };
}

}  // namespace varve::operations
