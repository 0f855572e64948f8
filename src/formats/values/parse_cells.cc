#include "formats/values/parse_cells.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/util/bit_util.h>
#include <fmt/format.h>
#include <simdutf.h>

#include <cmath>
#include <cstring>
#include <utility>

#include "base/text.h"
#include "formats/json_text.h"
#include "formats/values/cell_store.h"
#include "formats/values/plain.h"
#include "formats/values/scalar.h"
#include "formats/values/words.h"

namespace varve::formats {
namespace {

using Buffer = std::shared_ptr<arrow::Buffer>;

constexpr auto kPowersOfTen = [] {
  std::array<uint64_t, 20> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

Buffer Allocate(size_t bytes) { return Check(arrow::AllocateBuffer(static_cast<int64_t>(bytes))); }

Buffer Bitmap(size_t bits, bool value) {
  Buffer bitmap = Allocate((bits + 7) / 8);
  std::memset(bitmap->mutable_data(), value ? 0xFF : 0, bitmap->size());
  return bitmap;
}

// Only a text file or a workbook leaves it open whether a cell is text.
bool IsLoose(const Cell& cell) {
  return cell.kind == CellKind::kBare || cell.kind == CellKind::kQuoted;
}

class ColumnParser {
 public:
  ColumnParser(std::span<const Cell> cells, const Column& column, const Forms& forms,
               std::string_view around)
      : cells_(cells),
        around_(around),
        column_(column),
        forms_(forms),
        mark_(CharacterOf(forms.mark.value_or(Mark::kPoint))),
        scalar_(column, forms),
        validity_(Bitmap(cells.size(), true)) {}

  Parsed Parse() && {
    switch (column_.type.kind()) {
      case Type::kText:
        return Finish(Texts());
      case Type::kInt16:
        return Finish(Integers<int16_t>());
      case Type::kInt32:
        return Finish(Integers<int32_t>());
      case Type::kInt64:
        return Finish(Integers<int64_t>());
      case Type::kFloat32:
        return Finish(Floats<float>());
      case Type::kFloat64:
        return Finish(Floats<double>());
      case Type::kDecimal:
        return Finish(Decimals());
      case Type::kBool:
        return Finish(Bools());
      case Type::kDate:
        return Finish(Dates());
      case Type::kTime:
        return Finish(Times());
      case Type::kTimestamp:
        return Finish(Timestamps());
      case Type::kBinary:
        return Finish(Rewritten(&ColumnParser::AppendBinary));
      case Type::kJson:
        return Finish(Rewritten(&ColumnParser::AppendJson));
      case Type::kList:
        return Lists();
    }
    std::unreachable();
  }

 private:
  void SetNull(size_t row) {
    arrow::bit_util::ClearBit(validity_->mutable_data(), static_cast<int64_t>(row));
    ++nulls_;
  }

  bool MeansBlank(const Cell& cell) const {
    return Trim(cell.text()).empty() || (forms_.null_markers && NullMarkerOf(cell.text()) != 0);
  }

  // For a cell that gave no value. That is a fault unless it stands for a blank.
  void Reject(uint32_t row, Misfit misfit) {
    SetNull(row);
    if (MeansBlank(cells_[row])) return;
    parsed_.faults.push_back({.row = row,
                              .value = std::string(cells_[row].text()),
                              .rule = std::move(misfit.rule),
                              .detail = std::move(misfit.detail),
                              .flags = std::move(misfit.flags)});
  }

  Parsed Finish(arrow::BufferVector buffers, arrow::ArrayDataVector children = {}) {
    buffers.insert(buffers.begin(), nulls_ > 0 ? validity_ : nullptr);
    parsed_.values =
        arrow::MakeArray(arrow::ArrayData::Make(ArrowType(column_.type), std::ssize(cells_),
                                                std::move(buffers), std::move(children), nulls_));
    return std::move(parsed_);
  }

  // Tries `plain` on each cell, and leaves the few that it does not take to `general`.
  template <class T>
  arrow::BufferVector Fixed(auto plain, auto general) {
    Buffer buffer = Allocate(cells_.size() * sizeof(T));
    T* const values = buffer->mutable_data_as<T>();
    const std::span<const Cell> cells = cells_;
    for (uint32_t row = 0; row < cells.size(); ++row) {
      if (cells[row].kind == CellKind::kBlank) {
        values[row] = 0;
        SetNull(row);
      } else if (!plain(cells[row], values[row])) {
        parsed_.unusual.push_back(row);
      }
    }
    for (const uint32_t row : parsed_.unusual) {
      auto value = general(cells[row]);
      values[row] = static_cast<T>(value.value_or(0));
      if (!value) Reject(row, std::move(value.error()));
    }
    return {std::move(buffer)};
  }

  [[gnu::always_inline]] bool ReadNumber(const Cell& cell, PlainNumber& number) const {
    return cell.kind != CellKind::kString &&
           ReadPlainNumber(cell.text(), around_, cell.kind == CellKind::kNumber ? '.' : mark_,
                           number);
  }

  template <class T>
  arrow::BufferVector Integers() {
    return Fixed<T>(
        [this](const Cell& cell, T& value) {
          PlainNumber number;
          if (!ReadNumber(cell, number) || number.places > 0 || !number.fits_int64()) return false;
          value = static_cast<T>(number.unscaled());
          return value == number.unscaled();
        },
        [this](const Cell& cell) { return scalar_.Integer(cell); });
  }

  arrow::BufferVector Decimals() {
    const size_t scale = column_.type.scale();
    const uint64_t limit = kPowersOfTen[std::min(column_.type.precision(), 19)];
    return Fixed<__int128_t>(
        [=, this](const Cell& cell, __int128_t& value) {
          PlainNumber number;
          if (!ReadNumber(cell, number) || number.places != scale) return false;
          value = number.unscaled();
          return number.fits_int64() && number.magnitude < limit;
        },
        [this](const Cell& cell) { return scalar_.Decimal(cell); });
  }

  template <class T>
  arrow::BufferVector Floats() {
    return Fixed<T>(
        [this](const Cell& cell, T& value) {
          PlainNumber number;
          if (!ReadNumber(cell, number)) return false;
          if (number.digits > std::numeric_limits<T>::digits10) {
            const Exact<T> exact = scalar_.Float<T>(cell);
            value = exact.value_or(0);
            return exact.has_value();
          }
          // Both sides are exact, so the quotient is the nearest float.
          value = static_cast<T>(static_cast<int64_t>(number.magnitude)) /
                  static_cast<T>(static_cast<int64_t>(kPowersOfTen[number.places]));
          value = std::copysign(value, static_cast<T>(-static_cast<int>(number.negative)));
          return true;
        },
        [this](const Cell& cell) { return scalar_.Float<T>(cell); });
  }

  arrow::BufferVector Bools() {
    const arrow::BufferVector bytes = Fixed<uint8_t>(
        [](const Cell& cell, uint8_t& value) {
          if (cell.kind == CellKind::kString || cell.size - 4 > 1) return false;
          value = 5 - cell.size;
          // Which of the two it is cannot be foreseen, so nothing branches on it.
          const char* const word = &"falsetrue"[value * 5];
          return std::memcmp(cell.data, word, 4) == 0 && cell.data[cell.size - 1] == 'e';
        },
        ScalarParser::Bool);
    Buffer bits = Bitmap(cells_.size(), false);
    uint8_t* const packed = bits->mutable_data();
    const uint8_t* const values = bytes.front()->data();
    for (size_t row = 0; row < cells_.size(); ++row) packed[row / 8] |= values[row] << (row % 8);
    return {std::move(bits)};
  }

  // A pattern may read an ISO date in another way.
  bool takes_plain_dates() const { return forms_.date_format.pattern.empty(); }

  arrow::BufferVector Dates() {
    return Fixed<int32_t>(
        [this](const Cell& cell, int32_t& days) {
          return takes_plain_dates() && ReadPlainDate(cell.text(), days);
        },
        [this](const Cell& cell) { return scalar_.Date(cell); });
  }

  arrow::BufferVector Times() {
    return Fixed<int64_t>(
        [this](const Cell& cell, int64_t& micros) {
          return takes_plain_dates() && ReadPlainTime(cell.text(), micros);
        },
        [this](const Cell& cell) { return scalar_.Time(cell); });
  }

  arrow::BufferVector Timestamps() {
    PlainTimestamps plain;
    return Fixed<int64_t>(
        [&](const Cell& cell, int64_t& micros) {
          std::string_view text = cell.text();
          const bool in_utc = text.ends_with('Z');
          text.remove_suffix(in_utc ? 1 : 0);
          if (!takes_plain_dates() || !plain.Read(text, micros)) return false;
          if (in_utc) return true;
          const Offsets offsets = scalar_.zone().At(micros);
          micros -= offsets.before;
          return offsets.before == offsets.after;
        },
        [this](const Cell& cell) { return scalar_.Timestamp(cell); });
  }

  arrow::BufferVector Texts() {
    size_t bytes = 0;
    for (const Cell& cell : cells_) bytes += cell.size;
    Buffer offsets = Allocate((cells_.size() + 1) * sizeof(int32_t));
    Buffer text = Allocate(bytes);
    auto* const ends = offsets->mutable_data_as<int32_t>();
    char* const out = text->mutable_data_as<char>();
    int32_t end = ends[0] = 0;
    for (uint32_t row = 0; row < cells_.size(); ++row) {
      const Cell cell = cells_[row];
      if (cell.kind == CellKind::kBlank) {
        SetNull(row);
      } else {
        if (!IsLoose(cell) && cell.kind != CellKind::kString) parsed_.unusual.push_back(row);
        if (cell.size > 0) std::memcpy(out + end, cell.data, cell.size);
        end += static_cast<int32_t>(cell.size);
      }
      ends[row + 1] = end;
    }
    return {std::move(offsets), std::move(text)};
  }

  void AppendBinary(uint32_t row, std::string& out) {
    const std::string_view text = cells_[row].text();
    const size_t start = out.size();
    out.resize(start + simdutf::maximal_binary_length_from_base64(text.data(), text.size()));
    const simdutf::result result = simdutf::base64_to_binary(
        text.data(), text.size(), out.data() + start, simdutf::base64_default,
        simdutf::last_chunk_handling_options::strict);
    const bool valid = result.error == simdutf::SUCCESS;
    out.resize(start + (valid ? result.count : 0));
    if (!valid) Reject(row, {.detail = "is not base64"});
  }

  void AppendJson(uint32_t row, std::string& out) {
    if (!IsLoose(cells_[row])) return AppendAsJson(cells_[row], out);
    const std::optional<std::string> json = CanonicalJson(cells_[row].text());
    if (!json) return Reject(row, {.detail = "is not JSON"});
    if (*json == "null") return SetNull(row);
    out += *json;
  }

  arrow::BufferVector Rewritten(void (ColumnParser::*append)(uint32_t, std::string&)) {
    std::vector<int32_t> offsets = {0};
    std::string bytes;
    for (uint32_t row = 0; row < cells_.size(); ++row) {
      if (cells_[row].kind == CellKind::kBlank) {
        SetNull(row);
      } else {
        parsed_.unusual.push_back(row);
        (this->*append)(row, bytes);
      }
      offsets.push_back(static_cast<int32_t>(bytes.size()));
    }
    return {arrow::Buffer::FromVector(std::move(offsets)),
            arrow::Buffer::FromString(std::move(bytes))};
  }

  Parsed Lists() {
    std::vector<int32_t> offsets = {0};
    CellStore store;
    std::vector<std::pair<CellKind, std::string>> items;
    for (uint32_t row = 0; row < cells_.size(); ++row) {
      items.clear();
      if (cells_[row].kind != CellKind::kBlank) parsed_.unusual.push_back(row);
      if (cells_[row].kind != CellKind::kBlank && SplitJsonArray(cells_[row].text(), items)) {
        for (const auto& [kind, text] : items) store.Add(kind, text);
      } else {
        Reject(row, {.detail = "is not a list, written as in JSON"});
      }
      offsets.push_back(static_cast<int32_t>(store.size()));
    }
    Column element = column_;
    element.type = column_.type.element();
    const Parsed parsed =
        ParseCells(store.cells(), element, {.ambiguous_time = forms_.ambiguous_time});
    for (const Fault& fault : parsed.faults) RejectListOf(fault, offsets);
    std::ranges::stable_sort(parsed_.faults, {}, &Fault::row);
    return Finish({arrow::Buffer::FromVector(std::move(offsets))}, {parsed.values->data()});
  }

  void RejectListOf(const Fault& item, const std::vector<int32_t>& offsets) {
    const auto row =
        std::ranges::upper_bound(offsets, static_cast<int32_t>(item.row)) - offsets.begin() - 1;
    if (!arrow::bit_util::GetBit(validity_->data(), row)) return;
    Reject(row, {fmt::format("holds {}, which {}", Shorten(item.value, 40), item.detail), item.rule,
                 item.flags});
  }

  std::span<const Cell> cells_;
  std::string_view around_;
  const Column& column_;
  const Forms& forms_;
  char mark_;
  ScalarParser scalar_;
  Buffer validity_;
  int64_t nulls_ = 0;
  Parsed parsed_;
};

}  // namespace

Parsed ParseCells(std::span<const Cell> cells, const Column& column, const Forms& forms,
                  std::string_view around) {
  return ColumnParser(cells, column, forms, around).Parse();
}

void AppendAsJson(const Cell& cell, std::string& out) {
  if (IsLoose(cell) || cell.kind == CellKind::kString || cell.kind == CellKind::kTemporal) {
    AppendJsonString(cell.text(), out);
  } else {
    out += cell.text();
  }
}

}  // namespace varve::formats
