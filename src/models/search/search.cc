#include "models/search/search.h"

#include "access/collections.h"
#include "access/rights.h"
#include "base/range.h"
#include "base/text.h"
#include "datasets/seen.h"

namespace varve::models {
namespace {

using catalog::Catalog;

constexpr int64_t kMostWords = 16;
constexpr int64_t kPostingsAtOnce = 256;

// By Part, and by how the word matched.
constexpr std::array<int64_t, 5> kPartWeights = {10, 8, 6, 4, 2};
constexpr int64_t kWhole = 10;
constexpr int64_t kStart = 6;
constexpr int64_t kTypo = 4;
constexpr int64_t kWholeName = 100;

// One of the words that were asked for.
struct Term {
  std::string word;
  std::set<std::string> near;  // Indexed words that are one typo away.
  int64_t postings = 0;        // Counted only so far.

  Term(Catalog& catalog, std::string text) : word(std::move(text)) {
    for (const std::string& variant : VariantsOf(word)) {
      for (const catalog::Row& row :
           catalog.Run("SELECT word FROM search_variants WHERE variant = $1", {variant})) {
        if (!row.Text(0).starts_with(word)) near.insert(row.Text(0));
      }
    }
    for (const auto& [first, last] : Ranges()) {
      postings += catalog
                      .Run(
                          "SELECT count(*) FROM (SELECT 1 FROM search_words WHERE part IN (0, 1, "
                          "2, 3, 4) AND word BETWEEN $1 AND $2 LIMIT $3) few",
                          {first, last, 4 * kMostMatches})
                      .front()
                      .Integer(0);
    }
  }

  // Of indexed words, the likeliest first.
  std::vector<std::pair<std::string, std::string>> Ranges() const {
    std::vector<std::pair<std::string, std::string>> ranges = {{word, word + "~"}};
    for (const std::string& other : near) ranges.emplace_back(other, other);
    return ranges;
  }

  int64_t Match(const std::string& indexed) const {
    if (indexed.starts_with(word)) return indexed == word ? kWhole : kStart;
    return near.contains(indexed) ? kTypo : 0;
  }
};

class Searcher {
 public:
  Searcher(const datasets::Session& session, const SearchRequest& request)
      : session_(session),
        request_(request),
        catalog_(session.workspace.catalog),
        tree_(catalog_, session.principal) {
    if (request.collection) collection_ = tree_.PathOf(tree_.Require(*request.collection).id);
    const std::vector<std::string> words = WordsOf(Join(request.words, " "), false);
    CheckRange("The number of words", std::ssize(words), 0, kMostWords);
    whole_name_ = Join(words, "_");
    for (const std::string& word : words) terms_.emplace_back(catalog_, word);
  }

  // It walks the postings of the rarest word, part by part, so that names come before columns.
  Found Run() && {
    if (terms_.empty()) return {};
    if (const auto named = catalog::FindByName(catalog_, whole_name_)) Consider(named->id);
    const Term& rarest = *std::ranges::min_element(terms_, {}, &Term::postings);
    for (const auto& [first, last] : rarest.Ranges()) {
      for (int64_t part = 0; part < std::ssize(kPartWeights); ++part) Walk(part, first, last);
    }
    std::ranges::sort(found_.hits, {}, [](const Hit& hit) {
      return std::tuple(-hit.score, hit.name.size(), hit.name);
    });
    found_.matches = std::ssize(found_.hits);
    found_.hits.resize(std::min(found_.matches, request_.limit));
    return std::move(found_);
  }

 private:
  void Walk(int64_t part, const std::string& first, const std::string& last) {
    for (std::vector<catalog::Value> after = {first, ""}; !found_.more;) {
      const std::vector<catalog::Row> postings = catalog_.Run(
          "SELECT word, name, id FROM search_words WHERE part = $1 AND (word, name) > ($2, $3) AND "
          "word <= $4 "
          "ORDER BY word, name LIMIT $5",
          {part, after[0], after[1], last, kPostingsAtOnce});
      for (const catalog::Row& row : postings) Consider(row.Text(2));
      if (std::ssize(postings) < kPostingsAtOnce) return;
      after = postings.back().values;
    }
  }

  void Consider(const std::string& id) {
    if (found_.more || !considered_.insert(id).second) return;
    const std::optional<catalog::Entry> entry = catalog::FindById(catalog_, id);
    if (!entry || entry->state != catalog::State::kLive ||
        !access::Sees(session_.principal, *entry))
      return;
    Hit hit{.name = entry->name.ToString(),
            .kind = KindWord(*entry),
            .collection = tree_.PathOf(entry->collection_id)};
    if (request_.kind.value_or(hit.kind) != hit.kind ||
        collection_.value_or(hit.collection) != hit.collection || !Score(*entry, hit))
      return;
    hit.metadata = MetadataOf(session_.workspace, *entry).metadata;
    if (request_.tag && !hit.metadata.HasTag(*request_.tag)) return;
    found_.more = std::ssize(found_.hits) == kMostMatches;
    if (found_.more) return;
    hit.metadata.description = Shorten(hit.metadata.description, 200);
    ++found_.kinds[hit.kind];
    for (const std::string& tag : hit.metadata.tags) ++found_.tags[tag];
    if (!hit.collection.empty()) ++found_.collections[hit.collection];
    found_.hits.push_back(std::move(hit));
  }

  // Nothing if they see all.
  std::optional<std::vector<std::string>> SeenColumns(const catalog::Entry& entry) const {
    const access::Principal& asker = session_.principal;
    if (entry.kind != catalog::Kind::kDataset) {
      if (access::ReadsInputsWhole(catalog_, asker, entry) &&
          !asker.under_policy.contains(entry.id))
        return std::nullopt;
      return std::vector<std::string>();
    }
    if (access::ReadsWhole(asker, entry)) return std::nullopt;
    try {
      const datasets::Dataset dataset = Open(session_.workspace, entry);
      return NamesOf(datasets::Seen(session_, dataset).layout().structure.columns);
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;
      return std::vector<std::string>();
    }
  }

  // False unless every word is found.
  bool Score(const catalog::Entry& entry, Hit& hit) const {
    const auto seen = SeenColumns(entry);
    std::vector<int64_t> best(terms_.size());
    std::set<Part> parts;
    std::set<std::string> columns;
    for (const catalog::Row& row : catalog_.Run(
             "SELECT word, part, column_name FROM search_words WHERE id = $1", {entry.id})) {
      const std::string& column = row.Text(2);
      if (seen && !column.empty() && !std::ranges::contains(*seen, column)) continue;
      for (size_t i = 0; i < terms_.size(); ++i) {
        const int64_t score = terms_[i].Match(row.Text(0)) * kPartWeights.at(row.Integer(1));
        if (score == 0) continue;
        best[i] = std::max(best[i], score);
        parts.insert(static_cast<Part>(row.Integer(1)));
        if (!column.empty()) columns.insert(column);
      }
    }
    hit.found_in.assign(parts.begin(), parts.end());
    hit.columns.assign(columns.begin(), columns.end());
    hit.score = std::ranges::fold_left(best, hit.name == whole_name_ ? kWholeName : 0, std::plus());
    return !std::ranges::contains(best, 0);
  }

  const datasets::Session& session_;
  const SearchRequest& request_;
  Catalog& catalog_;
  const access::Tree tree_;
  std::optional<std::string> collection_;
  std::string whole_name_;
  std::vector<Term> terms_;
  std::set<std::string> considered_;
  Found found_;
};

}  // namespace

Found Search(const datasets::Session& session, const SearchRequest& request) {
  CheckRange("--limit", request.limit, 1, kMostMatches);
  UpdateIndex(session.workspace);
  return Searcher(session, request).Run();
}

std::string KindWord(const catalog::Entry& entry) {
  const bool is_plain =
      entry.kind != catalog::Kind::kDataset || entry.dataset_kind == catalog::DatasetKind::kDelta;
  return std::string(is_plain ? Spelling(entry.kind) : Spelling(entry.dataset_kind));
}

}  // namespace varve::models
