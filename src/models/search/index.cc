#include "models/search/index.h"

#include "base/ascii.h"
#include "base/text.h"
#include "datasets/metadata.h"
#include "models/definition.h"

namespace varve::models {
namespace {

constexpr size_t kLongestWord = 40;
constexpr size_t kShortestWithTypo = 4;
constexpr size_t kWordsPerText = 500;
constexpr size_t kIndexedAtOnce = 100;

bool IsInWord(char c) {
  return (c & 0x80) != 0 || std::isalnum(static_cast<unsigned char>(c)) != 0;
}

void AddWord(std::string_view word, bool splits_camel_case, std::vector<std::string>& words) {
  if (std::ranges::any_of(word, [](char c) { return (c & 0x80) != 0; })) {
    for (std::string& part : Split(ColumnNameFor(Shorten(word, 4 * kLongestWord)), '_'))
      words.push_back(std::move(part));
    return;
  }
  words.push_back(Lower(word));
  size_t start = 0;
  for (size_t i = 1; splits_camel_case && i < word.size(); ++i) {
    if (!IsUpper(word[i]) || IsUpper(word[i - 1])) continue;
    words.push_back(Lower(word.substr(start, i - start)));
    start = i;
  }
  if (start > 0) words.push_back(Lower(word.substr(start)));
}

struct Posting {
  std::string word;
  Part part;
  std::string column;

  auto operator<=>(const Posting&) const = default;
};

Columns ColumnsToIndex(datasets::Workspace& workspace, const catalog::Entry& entry,
                       const std::optional<Stored>& stored) {
  if (stored && !entry.IsDerived()) return stored->columns;
  if (entry.kind != catalog::Kind::kDataset || entry.HoldsFiles()) return {};
  try {
    return Open(workspace, entry).structure().columns;
  } catch (const Error& error) {
    if (error.blame == Blame::kMachine) throw;
    return {};  // A damaged dataset is still found by its name.
  }
}

std::set<Posting> PostingsOf(datasets::Workspace& workspace, const catalog::Entry& entry) {
  std::set<Posting> postings;
  const auto add = [&](std::string_view text, Part part, const std::string& column = "") {
    for (std::string& word : WordsOf(text, true)) postings.insert({std::move(word), part, column});
  };
  const datasets::Metadata metadata = MetadataOf(workspace, entry).metadata;
  const std::optional<Stored> stored = FindDefinition(workspace.catalog, entry.id);
  add(entry.name.ToString(), Part::kName);
  add(metadata.alias, Part::kAlias);
  for (const std::string& tag : metadata.tags) add(tag, Part::kTag);
  add(metadata.description, Part::kDescription);
  if (stored && stored->definition.metric)
    add(stored->definition.metric->description, Part::kDescription);
  for (const Column& column : ColumnsToIndex(workspace, entry, stored)) {
    add(column.name + " " + column.alias, Part::kColumn, column.name);
    add(column.description, Part::kDescription, column.name);
  }
  for (const catalog::Row& row :
       workspace.catalog.Run("SELECT tag, column_name FROM taggings WHERE subject_id = $1 AND path "
                             "= '' AND verdict = 'accepted'",
                             {entry.id})) {
    add(row.Text(0), Part::kTag, row.Text(1));
  }
  return postings;
}

void Store(catalog::Catalog& catalog, const catalog::Entry& entry,
           const std::set<Posting>& postings) {
  catalog.Run("DELETE FROM search_words WHERE id = $1", {entry.id});
  std::string_view last;
  for (const Posting& posting : postings) {
    catalog.Run("INSERT INTO search_words VALUES ($1, $2, $3, $4, $5)",
                {posting.word, static_cast<int64_t>(posting.part), entry.name.ToString(), entry.id,
                 posting.column});
    if (std::exchange(last, posting.word) == posting.word) continue;
    if (!catalog
             .Run("SELECT 1 FROM search_variants WHERE variant = $1 AND word = $1", {posting.word})
             .empty())
      continue;
    for (const std::string& variant : VariantsOf(posting.word)) {
      catalog.Run("INSERT INTO search_variants VALUES ($1, $2) ON CONFLICT DO NOTHING",
                  {variant, posting.word});
    }
  }
}

}  // namespace

std::vector<std::string> WordsOf(std::string_view text, bool splits_camel_case) {
  std::vector<std::string> words;
  for (auto at = text.begin(); at != text.end() && words.size() < kWordsPerText;) {
    const auto start = std::find_if(at, text.end(), IsInWord);
    at = std::find_if_not(start, text.end(), IsInWord);
    AddWord({start, at}, splits_camel_case, words);
  }
  std::erase(words, "");
  for (std::string& word : words) word.resize(std::min(word.size(), kLongestWord));
  return words;
}

std::vector<std::string> VariantsOf(const std::string& word) {
  std::vector<std::string> variants = {word};
  // One number is no misspelling of another.
  if (word.size() < kShortestWithTypo || word.find_first_not_of("0123456789") == std::string::npos)
    return variants;
  for (size_t i = 0; i < word.size(); ++i) variants.push_back(std::string(word).erase(i, 1));
  return variants;
}

size_t UpdateIndex(datasets::Workspace& workspace, size_t most) {
  catalog::Catalog& catalog = workspace.catalog;
  size_t indexed = 0;
  while (indexed < most) {
    const std::vector<catalog::Row> stale = catalog.Run(
        "SELECT id, unindexed_changes FROM names WHERE unindexed_changes > 0 AND state = 'live' "
        "LIMIT $1",
        {static_cast<int64_t>(kIndexedAtOnce)});
    if (stale.empty()) break;
    std::map<std::string, std::set<Posting>> postings;
    for (const catalog::Row& row : stale) {
      if (const auto entry = catalog::FindById(catalog, row.Text(0)))
        postings[entry->id] = PostingsOf(workspace, *entry);
    }
    catalog.Transact([&] {
      for (const catalog::Row& row : stale) {
        // One that has changed again meanwhile is left for the next round.
        if (catalog
                .Run("UPDATE names SET unindexed_changes = 0 WHERE id = $1 AND unindexed_changes = "
                     "$2 RETURNING id",
                     row.values)
                .empty())
          continue;
        Store(catalog, catalog::FindById(catalog, row.Text(0)).value(), postings[row.Text(0)]);
      }
    });
    indexed += stale.size();
  }
  return indexed;
}

}  // namespace varve::models
