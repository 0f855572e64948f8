#include "trino/select.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/limits.h"
#include "base/names.h"
#include "base/text.h"
#include "engine/sql_text.h"

namespace varve::trino {
namespace {

constexpr auto kQueryStarts = Spelled("select", "with", "values");
constexpr auto kAfterFrom =
    Spelled("where", "group", "having", "order", "union", "intersect", "except");
constexpr auto kAfterStar = Spelled(",", "from", "as");
constexpr auto kUnrepeatableWords = Spelled("current_date", "current_time", "current_timestamp",
                                            "localtime", "localtimestamp", "tablesample");
constexpr auto kUnrepeatableFunctions = Spelled("now", "rand", "random", "shuffle", "uuid");

bool IsAny(const Token& token, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.Is(word); });
}

// What holds between a pair of brackets.
struct Level {
  std::set<std::string> ctes;
  bool is_recursive = false;
  std::optional<std::string> next_cte;  // Its body has not been closed yet.
  bool is_cte_body = false;
  std::optional<size_t> clause;
  bool in_from = false;
  bool expects_relation = false;
};

}  // namespace

class Select::Walk {
 public:
  explicit Walk(Select& select) : select_(select) {}

  void Run() {
    if (!IsAny(Ahead(0), kQueryStarts) && !Ahead(0).Is("(")) {
      throw NotAllowed("Trino takes one SELECT, and something else starts",
                       "Begin with SELECT, WITH or VALUES. `varve edit` changes rows.");
    }
    for (; Ahead(0).kind != Token::Kind::kEnd; ++at_) Visit(Ahead(0));
    if (levels_.size() > 1) throw Unbalanced();
  }

 private:
  const Token& Ahead(size_t steps) const {
    return select_.tokens_[std::min(at_ + steps, select_.tokens_.size() - 1)];
  }
  const Token& Previous() const { return select_.tokens_[at_ - 1]; }
  Clause& ClauseOf(const Level& level) { return select_.clauses_[*level.clause]; }

  Error NotAllowed(std::string_view what, std::string hint) const {
    return RefusalAt("sql_not_allowed", what, select_.sql_, Ahead(0).begin, std::move(hint));
  }

  Error Unbalanced() const {
    return RefusalAt("bad_sql", "The brackets do not pair up", select_.sql_, Ahead(0).begin,
                     "Add the one that is missing.");
  }

  void Visit(const Token& token) {
    if (token.Is(";")) throw NotAllowed("A second statement follows", "Send one at a time.");
    if (token.Is("table")) {
      throw NotAllowed("TABLE and table functions are not allowed",
                       "Write SELECT * FROM and a dataset's name.");
    }
    Level& level = levels_.back();
    const bool is_relation =
        std::exchange(level.expects_relation, false) && !IsAny(token, kQueryStarts);
    if (is_relation) ++ClauseOf(level).relations;
    if (token.Is("(") || token.Is("[")) return Open(is_relation);
    if (token.Is(")") || token.Is("]")) return Close();
    if (is_relation) return VisitRelation(token);
    if (token.Is("with") && (at_ == 1 || Previous().Is("("))) {
      level.in_from = false;
      level.is_recursive = Ahead(1).Is("recursive");
      at_ += level.is_recursive ? 1 : 0;
      ReadCteName();
    } else if (token.Is("select")) {
      level.clause = select_.clauses_.size();
      level.in_from = false;
      select_.clauses_.emplace_back();
    } else if (level.clause) {
      VisitInClause(token, level);
    }
  }

  void VisitInClause(const Token& token, Level& level) {
    if ((token.Is("from") && !Previous().Is("distinct")) || token.Is("join") ||
        (token.Is(",") && level.in_from)) {
      level.in_from = level.expects_relation = true;
    } else if (IsAny(token, kAfterFrom) || token.Is("values") ||
               (token.Is("window") && Ahead(2).Is("as"))) {
      level.in_from = false;
    } else if (token.Is("*") && IsAny(Ahead(1), kAfterStar)) {
      ClauseOf(level).stars.push_back(at_);
    }
  }

  void VisitRelation(const Token& token) {
    if (!token.IsName() || Ahead(1).Is("(")) return;
    if (Ahead(1).Is(".")) {
      throw NotAllowed("A table is named with a catalog or schema",
                       "Only this workspace's datasets can be read, each by its plain name.");
    }
    if (Ahead(1).Is("for"))
      throw NotAllowed("FOR ... AS OF is not allowed", "Use --at NAME=VERSION.");
    const auto defines_it = [&](const Level& level) { return level.ctes.contains(token.text); };
    if (std::ranges::any_of(levels_, defines_it) ||
        (token.kind == Token::Kind::kWord && IsReservedWord(token.text)))
      return;
    ClauseOf(levels_.back()).datasets.push_back(at_);
    if (!std::ranges::contains(select_.tables_, token.text)) select_.tables_.push_back(token.text);
    if (select_.tables_.size() > kMostTables) {
      throw Refusal("too_intricate",
                    fmt::format("A query on Trino reads at most {} datasets.", kMostTables),
                    "Make a derived dataset of some of them.");
    }
  }

  // WITH FUNCTION and WITH SESSION look like a CTE up to here.
  void ReadCteName() {
    ++at_;
    if (!Ahead(0).IsName() || !(Ahead(1).Is("as") || Ahead(1).Is("("))) {
      throw NotAllowed("WITH defines something other than a query",
                       "Write WITH name AS (SELECT ...). Functions and settings are not allowed.");
    }
    Level& level = levels_.back();
    level.next_cte = Ahead(0).text;
    if (level.is_recursive) level.ctes.insert(Ahead(0).text);
  }

  // In the place of a relation, a bracket holds a query or more relations.
  void Open(bool is_relation) {
    if (levels_.size() > limits::kSqlDepth) {
      throw Refusal("sql_too_deep",
                    fmt::format("The SQL is nested over {} levels deep.", limits::kSqlDepth),
                    "Flatten it.");
    }
    const Level& outer = levels_.back();
    levels_.push_back({.is_cte_body = outer.next_cte && Previous().Is("as"),
                       .clause = is_relation ? outer.clause : std::nullopt,
                       .in_from = is_relation,
                       .expects_relation = is_relation});
  }

  void Close() {
    if (levels_.size() == 1) throw Unbalanced();
    const bool ends_cte = levels_.back().is_cte_body;
    levels_.pop_back();
    if (!ends_cte) return;
    Level& level = levels_.back();
    level.ctes.insert(*std::exchange(level.next_cte, std::nullopt));
    if (!Ahead(1).Is(",")) return;
    ++at_;
    ReadCteName();
  }

  Select& select_;
  size_t at_ = 1;
  std::vector<Level> levels_{1};
};

Select::Select(std::string_view sql) : sql_(sql) {
  const auto characters = std::ranges::count_if(sql, engine::StartsCharacter);
  if (std::cmp_greater(characters, limits::kSqlCharacters)) {
    throw Refusal("sql_too_long",
                  fmt::format("The SQL has {} characters; the limit is {}.", Grouped(characters),
                              Grouped(limits::kSqlCharacters)),
                  "Load long lists of values into a dataset, and join it.");
  }
  if (!IsUtf8(sql) || sql.contains('\0'))
    throw Refusal("bad_sql", "The SQL is not text in UTF-8.", "Save it in that encoding.");
  tokens_ = Tokenize(sql);
  std::erase_if(tokens_, [](const Token& token) { return token.kind == Token::Kind::kComment; });
  while (!tokens_.empty() && tokens_.back().Is(";")) tokens_.pop_back();
  const size_t end = tokens_.empty() ? 0 : tokens_.back().end;
  tokens_.push_back({.begin = end, .end = end});
  tokens_.insert(tokens_.begin(), Token());
  Walk(*this).Run();
}

bool Select::is_repeatable() const {
  return std::ranges::adjacent_find(tokens_, [](const Token& token, const Token& next) {
           return IsAny(token, kUnrepeatableWords) ||
                  (IsAny(token, kUnrepeatableFunctions) && next.Is("("));
         }) == tokens_.end();
}

}  // namespace varve::trino
