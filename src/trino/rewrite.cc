#include "trino/rewrite.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/text.h"
#include "engine/column_names.h"
#include "engine/sql_text.h"

namespace varve::trino {
namespace {

using engine::Mask;
using engine::QuoteName;

// SQL that gives a stored value its own type.
std::string Decoded(const std::string& value, const Type& type) {
  if (type == Type::kTime) {
    return fmt::format("CAST(CAST(from_unixtime_nanos({} * 1000) AS timestamp(6)) AS time(6))",
                       value);
  }
  // json_parse would sort keys and respell numbers. This gives a string's very text as JSON.
  if (type == Type::kJson) return fmt::format("json_array_get(CAST(ARRAY[{}] AS json), 0)", value);
  if (type.kind() != Type::kList) return value;
  const std::string item = Decoded("item", type.element());
  return item == "item" ? value : fmt::format("transform({}, item -> {})", value, item);
}

Error PolicyNotKept(const std::string& name) {
  return Refusal("not_on_trino",
                 fmt::format("A data policy limits what you see of {}, in a way that Trino cannot "
                             "keep exactly.",
                             name),
                 "Leave out --engine: the embedded engine keeps every policy.");
}

std::string Masked(const std::string& name, const Column& column, Mask mask) {
  const std::string value = QuoteName(column.name);
  if (mask == Mask::kNull) return fmt::format("if(false, {})", Decoded(value, column.type));
  // Trino spells other types in its own way, and a hash's key would lie in its log of queries.
  if (mask != Mask::kPartial || column.type != Type::kText) throw PolicyNotKept(name);
  return fmt::format(
      "CASE WHEN length({0}) >= 8 THEN '****' || substr({0}, -4) "
      "WHEN {0} IS NOT NULL THEN '****' END",
      value);
}

class Rewriter {
 public:
  Rewriter(const Select& select, const Relations& relations, const engine::Parameters& parameters)
      : select_(select), tokens_(select.tokens()), relations_(relations), parameters_(parameters) {
    for (const Relation& relation : relations | std::views::values) {
      for (const Relation::Field& field : relation.fields) columns_.Add(field.name);
    }
    for (size_t at = 1; at + 1 < tokens_.size(); ++at) {
      if (!tokens_[at].IsName()) continue;
      names_extra_ |= tokens_[at].text == kExtraColumn;
      if (!tokens_[at - 1].Is(".") && !tokens_[at + 1].Is("."))
        lone_names_.insert(tokens_[at].text);
    }
    for (const Clause& clause : select.clauses()) {
      datasets_.insert(clause.datasets.begin(), clause.datasets.end());
      if (names_extra_ && !clause.datasets.empty()) SpellOutStars(clause);
    }
  }

  Rewritten Run() && {
    for (size_t at = 1; at + 1 < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      if (at > 1 && token.begin > tokens_[at - 1].end) Put(" ", token);
      if (datasets_.contains(at)) {
        Put(Subquery(token.text), token);
      } else if (const auto star = stars_.find(at); star != stars_.end()) {
        Put(star->second, token);
      } else if (token.kind == Token::Kind::kParameter) {
        Put(Literal(token), token);
      } else if (token.IsName() && tokens_[at + 1].Is(".")) {
        at = PutDottedName(at);
      } else {
        Copy(token);
      }
    }
    for (const std::string& name : parameters_ | std::views::keys) {
      if (!used_.contains(name)) throw BadParameter(name, "is not in the query", "Leave it out.");
    }
    rewritten_.origins.push_back(tokens_.back().begin);
    return std::move(rewritten_);
  }

 private:
  static Error BadParameter(const std::string& name, std::string_view fault, std::string hint) {
    return Refusal("bad_parameter", fmt::format("The parameter ${} {}.", Shorten(name), fault),
                   std::move(hint));
  }

  void Put(std::string_view text, const Token& origin) {
    if (rewritten_.text.size() + text.size() > kMostRewrittenBytes) {
      throw Refusal("sql_too_long",
                    fmt::format("With its parameters and its datasets' columns written out, the "
                                "SQL is over {} bytes.",
                                Grouped(kMostRewrittenBytes)),
                    "Name a wide dataset once, in a WITH, and load long values into a dataset.");
    }
    rewritten_.text += text;
    rewritten_.origins.resize(rewritten_.text.size(), origin.begin);
  }

  void Copy(const Token& token) {
    Put(std::string_view(select_.sql()).substr(token.begin, token.end - token.begin), token);
  }

  // A subquery has no column that `*` leaves out. So `_extra` is there only if it is named, and
  // then `*` must be written out.
  void SpellOutStars(const Clause& clause) {
    if (clause.stars.empty()) return;
    if (clause.relations > 1) {
      throw RefusalAt("sql_not_allowed", "On Trino, `_extra` cannot be left out of the join's *",
                      select_.sql(), tokens_[clause.stars.front()].begin, "List the columns.");
    }
    std::vector<std::string> names;
    for (const Relation::Field& field : relations_.at(tokens_[clause.datasets[0]].text).fields) {
      if (field.name != kExtraColumn) names.push_back(QuoteName(field.name));
    }
    for (const size_t star : clause.stars) stars_[star] = " " + Join(names);
  }

  // In the outer brackets, it can take a further alias or go without.
  std::string Subquery(const std::string& name) const {
    const Relation& relation = relations_.at(name);
    std::vector<std::string> fields;
    for (const Relation::Field& field : relation.fields) {
      if (names_extra_ || field.name != kExtraColumn)
        fields.push_back(fmt::format("{} AS {}", field.sql, QuoteName(field.name)));
    }
    return fmt::format("((SELECT {} FROM {}) {})", Join(fields), relation.from, QuoteName(name));
  }

  // The spaces keep it from running into a quote or a prefix beside it.
  std::string Literal(const Token& token) {
    const std::string name = token.text.empty() ? std::to_string(++positions_) : token.text;
    const auto given = std::ranges::find_if(
        parameters_, [&](const auto& entry) { return EqualIgnoringCase(entry.first, name); });
    if (given == parameters_.end())
      throw BadParameter(name, "has no value", "Give it one with --param.");
    if (!IsUtf8(given->second.text()))
      throw BadParameter(name, "is not UTF-8", "Give binary values in base64, and decode them.");
    used_.insert(given->first);
    return fmt::format(" {} ", engine::QuoteText(given->second.text()));
  }

  // Quotes the parts that spell a dotted column as one. Gives the position of its last token.
  size_t PutDottedName(size_t first) {
    std::vector<std::string> parts = {tokens_[first].text};
    size_t last = first;
    for (; tokens_[last + 1].Is(".") && tokens_[last + 2].IsName(); last += 2)
      parts.push_back(tokens_[last + 2].text);
    const size_t written = parts.size();
    // A name that also stands alone may be a table's.
    if (!lone_names_.contains(parts.front())) columns_.JoinDotted(parts, 0);
    if (parts.size() == written && written > 2) columns_.JoinDotted(parts, 1);
    const Token& next = tokens_[last + 1];
    if (parts.size() + (next.Is(".") ? 1 : 0) > 2 || (written > 1 && next.Is("("))) {
      throw RefusalAt("sql_not_allowed", "A name may reach outside the workspace", select_.sql(),
                      tokens_[first].begin,
                      "Write a field of a row as (t.column).field, and a function by its plain "
                      "name. Relationships are not followed on Trino: write the join.");
    }
    if (parts.size() < written) {
      for (std::string& part : parts) part = QuoteName(part);
      Put(fmt::format(" {} ", Join(parts, ".")), tokens_[first]);
      return last;
    }
    for (size_t at = first; at <= last; ++at) {
      if (at > first && tokens_[at].begin > tokens_[at - 1].end) Put(" ", tokens_[at]);
      Copy(tokens_[at]);
    }
    return last;
  }

  const Select& select_;
  const std::vector<Token>& tokens_;
  const Relations& relations_;
  const engine::Parameters& parameters_;
  engine::ColumnNames columns_;
  std::set<std::string> lone_names_;
  bool names_extra_ = false;
  std::set<size_t> datasets_;
  std::map<size_t, std::string> stars_;
  int positions_ = 0;
  std::set<std::string> used_;
  Rewritten rewritten_;
};

}  // namespace

Relation RelationOf(const std::string& name, const engine::Binding& binding, std::string from) {
  const engine::Restriction restriction = binding.restriction.value_or(engine::Restriction());
  // A filter is DuckDB's SQL, and Trino has no barrier to keep the asker's conditions behind it.
  if (!restriction.filters.empty()) throw PolicyNotKept(name);
  Relation relation{.from = std::move(from)};
  for (const Column& column : binding.columns) {
    const auto is_it = [&](const std::string& other) {
      return EqualIgnoringCase(other, column.name);
    };
    if (std::ranges::any_of(restriction.hidden, is_it)) continue;
    const auto mask = std::ranges::find_if(restriction.masks,
                                           [&](const auto& entry) { return is_it(entry.first); });
    relation.fields.push_back({column.name, mask == restriction.masks.end()
                                                ? Decoded(QuoteName(column.name), column.type)
                                                : Masked(name, column, mask->second)});
  }
  if (relation.fields.empty() || relation.fields.front().name == kExtraColumn)
    throw PolicyNotKept(name);
  return relation;
}

std::optional<size_t> Rewritten::OriginOf(int64_t line, int64_t column) const {
  for (size_t at = 0; at <= text.size(); ++at) {
    if (!engine::StartsCharacter(text[at])) continue;
    if (line == 1 && --column == 0) return origins[at];
    if (text[at] == '\n') --line;
  }
  return std::nullopt;
}

Rewritten Rewrite(const Select& select, const Relations& relations,
                  const engine::Parameters& parameters) {
  return Rewriter(select, relations, parameters).Run();
}

}  // namespace varve::trino
