// One cell to one value of a fixed size, in any spelling, exactly or with the reason why not.
#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <vector>

#include "base/column.h"
#include "formats/source.h"
#include "formats/values/forms.h"
#include "formats/values/zone.h"

namespace varve::formats {

// The part of a Fault that does not depend on where the cell is.
struct Misfit {
  std::string detail;
  std::string rule = "type";
  std::vector<std::string> flags;
};

template <class T>
using Exact = std::expected<T, Misfit>;

// The column and the forms must outlive it. For one thread at a time.
class ScalarParser {
 public:
  ScalarParser(const Column& column, const Forms& forms);

  Exact<int64_t> Integer(const Cell& cell) const;
  Exact<__int128_t> Decimal(const Cell& cell) const;  // Unscaled.
  template <std::floating_point T>
  Exact<T> Float(const Cell& cell) const;
  static Exact<bool> Bool(const Cell& cell);
  Exact<int32_t> Date(const Cell& cell) const;
  Exact<int64_t> Time(const Cell& cell) const;
  Exact<int64_t> Timestamp(const Cell& cell);

  Zone& zone() { return zone_; }

 private:
  // A moment with a real date, in microseconds from 1970 on its own clock.
  struct WallClock {
    __int128_t micros = 0;
    std::optional<int64_t> offset;
  };

  Exact<Number> ReadNumber(const Cell& cell) const;
  Exact<Moment> ReadMoment(const Cell& cell) const;
  Exact<WallClock> ReadWallClock(const Cell& cell) const;
  Exact<int64_t> OffsetInZone(int64_t wall_clock);

  const Column& column_;
  const Forms& forms_;
  Zone zone_;
};

}  // namespace varve::formats
