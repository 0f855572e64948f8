// Decides once, for each field of a file, how its numbers and dates are written.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/column.h"
#include "base/error.h"
#include "formats/reading/rules.h"
#include "formats/values/profile.h"

namespace varve::formats {

// What a form was decided from, best first.
enum class Basis : uint8_t {
  kStated,
  kValues,  // The field's own.
  kFile,    // Its other fields.
  kMemory,
  kDefault,  // What is usual in such a file, or what makes no difference to this field.
  kOpen,     // Nothing: it reads two ways.
};

struct Settled {
  Forms forms;
  Basis mark_basis = Basis::kDefault;
  Basis order_basis = Basis::kDefault;

  Mark mark() const { return forms.mark.value_or(Mark::kPoint); }
};

struct FieldToSettle {
  const Profile* profile = nullptr;
  const Column* column = nullptr;  // None for a field that is left out.
  bool has_type = false;           // Whether the column's type is given, and not yet to be found.
};

// `delimiter` is as the flag spells it, and empty for a file that has none.
std::vector<Settled> Settle(std::span<const FieldToSettle> fields, std::string_view delimiter,
                            const Rules& rules);

// Whether a column of this type cannot be read until a person says how.
bool IsOpenFor(const Settled& settled, const Type& type);

// The refusal for that, with the flag that settles it.
Error ReadsTwoWays(const Profile& profile, const Column& column, std::string_view file);

bool IsDated(const Type& type);

}  // namespace varve::formats
