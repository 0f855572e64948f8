#include "lake/tags/glossary.h"

#include <fmt/format.h>

#include <map>

#include "access/tag_policies.h"
#include "base/label.h"
#include "base/text.h"
#include "lake/tags/looks.h"

namespace varve::lake {
namespace {

constexpr size_t kMostTerms = 10'000;

}  // namespace

std::vector<Term> Glossary(catalog::Catalog& catalog) {
  std::map<std::string, Term> by_tag;
  for (const Look& look : Looks()) {
    const std::string tag(look.tag);
    by_tag.try_emplace(tag, tag, fmt::format("Holds {}.", look.what), true);
  }
  for (const catalog::Row& row : catalog.Run("SELECT tag, description FROM glossary")) {
    Term& term = by_tag[row.Text(0)];
    term = {row.Text(0), row.Text(1), term.built_in};
  }
  std::vector<Term> terms;
  terms.reserve(by_tag.size());
  for (auto& [tag, term] : by_tag) terms.push_back(std::move(term));
  return terms;
}

Term RequireTerm(catalog::Catalog& catalog, std::string_view tag) {
  std::vector<std::string> tags;
  for (Term& term : Glossary(catalog)) {
    if (EqualIgnoringCase(term.tag, Trim(tag))) return std::move(term);
    tags.push_back(term.tag);
  }
  throw Refusal("not_found", fmt::format("The glossary has no tag \"{}\".", Shorten(tag)),
                Suggestion(tag, tags) + "`varve tags define` adds one.");
}

Term DefineTerm(catalog::Catalog& catalog, std::string_view tag, const std::string& description) {
  CheckLabel("A tag", tag);
  CheckDescription("A description", description);
  catalog.Transact([&] {
    catalog.Run(
        "INSERT INTO glossary VALUES ($1, $2) ON CONFLICT (tag) DO UPDATE SET description = $2",
        {Lower(Trim(tag)), description});
    if (Glossary(catalog).size() <= kMostTerms) return;
    throw Refusal("too_many_tags",
                  fmt::format("The glossary holds at most {}.", Counted(kMostTerms, "tag")),
                  "Delete some first.");
  });
  return RequireTerm(catalog, tag);
}

void RemoveTerm(catalog::Catalog& catalog, const Term& term) {
  if (term.built_in) {
    throw Refusal("conflict", fmt::format("The tag {} is built in.", term.tag),
                  "Reject it where it does not belong.");
  }
  catalog.Transact([&] {
    if (std::ranges::contains(access::TagPolicies(catalog), term.tag, &access::TagPolicy::tag)) {
      throw Refusal("in_use", fmt::format("A policy names the tag {}.", term.tag),
                    "First lift it, with `varve tags unmask`.");
    }
    catalog.Run("DELETE FROM taggings WHERE tag = $1", {term.tag});
    catalog.Run("DELETE FROM glossary WHERE tag = $1", {term.tag});
  });
}

}  // namespace varve::lake
