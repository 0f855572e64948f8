// What a resource can be.
#pragma once

#include "base/fields.h"

namespace varve::lake {

enum class ResourceKind {
  kFolder,
  kDatabase,
  kFileSet,
  kFile,
  kTable,
  kView,
  kLinked,
  kDataObject
};
constexpr auto Spellings(ResourceKind) {
  return Spelled("folder", "database", "file_set", "file", "table", "view", "linked",
                 "data_object");
}

}  // namespace varve::lake
