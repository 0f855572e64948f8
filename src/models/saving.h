// Making and changing views, entities and links, which need no approval. A change that would break
// what is built on one is refused, and so is one that would move a pinned view.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "datasets/workspace.h"
#include "models/definition.h"

namespace varve::models {

struct Pinning {
  std::map<std::string, std::string> at;
  std::optional<Instant> as_of;
  bool pin = false;

  void Fields(this auto& self, auto&& field) {
    field(self.pin, {"pin", "Pin it to the versions of now."});
    field(self.as_of, {"as_of", "Pin it to what had been committed by this moment.", 0, "TIME"});
    field(self.at, {"at", "Pin it, with this dataset at this version.", 0, "NAME=VERSION"});
  }
};

// The live thing of that name and kind, which the asker may write to, or else a new one.
catalog::Entry EntryToDefine(const datasets::Session& session, const DatasetName& name,
                             const std::string& collection, catalog::Kind kind);

// Gives a new entry its name. To be called in a transaction.
void TakeName(const datasets::Session& session, const catalog::Entry& entry);

void SaveView(const datasets::Session& session, const catalog::Entry& entry, const std::string& sql,
              const Pinning& pinning);

// Refuses with `bad_key` a key that is blank or repeated in the rows as they are.
void SaveEntity(const datasets::Session& session, const catalog::Entry& entry, Entity entity);

void SaveLink(const datasets::Session& session, const catalog::Entry& entry, Link link);

}  // namespace varve::models
