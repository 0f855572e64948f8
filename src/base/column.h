// A named, typed column, with what a reader needs to know to fill it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/type.h"

namespace varve {

// The hidden json column that keeps each field for which a dataset has no column.
constexpr std::string_view kExtraColumn = "_extra";

enum class EpochUnit { kSeconds, kMilliseconds };
constexpr auto Spellings(EpochUnit) { return Spelled("seconds", "milliseconds"); }

struct Column {
  std::string name;
  Type type;
  bool required = false;
  std::string alias;
  std::string description;
  std::string zone;
  std::optional<EpochUnit> epoch;
  std::string header;
  bool guessed = false;
  bool always_blank = false;

  bool operator==(const Column&) const = default;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "An ASCII identifier, or several joined by dots.", kNeeded});
    field(self.type, {"type", "Such as `text`, `int64` or `decimal(12,2)`.", kNeeded});
    field(self.required, {"required", "Every row must have a value.", kSparse});
    field(self.alias, {"alias", "A name for people, in any script.", kSparse});
    field(self.description, {"description", "What the column means.", kSparse});
    field(self.zone, {"zone", "The zone of timestamps that name none; else UTC.", kSparse});
    field(self.epoch, {"epoch", "Read plain numbers as this unit since 1970.", kSparse});
    field(self.header, {"header", "How files spell the column, if not by its name.", kSparse});
    field(self.guessed, {"guessed", "The type was inferred, and may give way.", kSparse});
    field(
        self.always_blank,
        {"always_blank", "It has had no value yet, and will take the first one's type.", kSparse});
  }
};

using Columns = std::vector<Column>;

Column ExtraColumn();

std::vector<std::string> NamesOf(std::span<const Column> columns);

// The position of the column that a person means by `label`: its name, header or alias, exactly
// or else ignoring case.
std::optional<size_t> FindColumn(std::span<const Column> columns, std::string_view label);

// The same, but refuses with `unknown_column` and a suggestion. `user` starts the message:
// "--key" gives "--key names ...".
size_t RequireColumn(std::span<const Column> columns, std::string_view label,
                     std::string_view user);

}  // namespace varve
