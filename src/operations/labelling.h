// The alias, description and tags that a request may give to what it saves.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "access/rights.h"
#include "datasets/metadata.h"
#include "operations/context.h"

namespace varve::operations {

constexpr FieldInfo kPlaceField = {"collection", "Where a new one goes: a path or an id.", 0,
                                   "PATH"};

struct Labelling {
  std::optional<std::string> alias;
  std::optional<std::string> description;
  std::optional<std::vector<std::string>> tags;

  void Fields(this auto& self, auto&& field) {
    field(self.alias, {"alias", "A name for people, in any script.", 0, "TEXT"});
    field(self.description, {"description", "What it is.", 0, "TEXT"});
    field(self.tags, {"tags", "All of its tags.", kCommas, "A,B"});
  }

  // Checks them, saves the thing and labels it. Then reports on it, with the asker's rights as they
  // are once it exists.
  template <class Report>
  Report Save(const Context& context, const catalog::Entry& entry,
              const std::function<void()>& save,
              Report (*report)(const Context&, const catalog::Entry&)) const {
    const auto apply = [&](datasets::Metadata& metadata) {
      metadata = {alias.value_or(metadata.alias), description.value_or(metadata.description),
                  tags.value_or(metadata.tags)};
    };
    datasets::Metadata trial;
    apply(trial);
    datasets::Tidied(trial);
    save();
    ReviseMetadata(context.session, entry, apply);
    Context after = context;
    after.session.principal = access::PrincipalOf(context.catalog(), context.asker().identity);
    return report(after, catalog::RequireLive(context.catalog(), entry.name.ToString()));
  }
};

}  // namespace varve::operations
