#include "formats/write/xlsx_cells.h"

#include <arrow/array/array_base.h>
#include <fmt/format.h>
#include <simdutf.h>

#include <algorithm>
#include <array>

#include "base/calendar.h"
#include "base/cells.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/xlsx/numbers.h"

namespace varve::formats {
namespace {

constexpr size_t kExcelCellLength = 32'767;
constexpr int kExcelDecimalPlaces = 30;
constexpr int kFirstCustomFormat = 164;

// Positions in the list of styles. From kWhole on there is one for each number of decimal places.
enum Style { kGeneral, kDay, kClock, kMoment, kWhole };
constexpr std::array<std::string_view, kWhole> kFormatCodes = {"General", "yyyy-mm-dd", "hh:mm:ss",
                                                               "yyyy-mm-dd hh:mm:ss"};

// Whether Excel gives back a number with this spelling.
bool ExcelKeeps(std::string_view number) {
  const size_t e = number.find('e');
  if (number == "-0.0" || number.find_first_of("NI") != std::string_view::npos) return false;
  // Its range ends a little short of a double's, at both ends.
  if (e != std::string_view::npos && ParseInt(number.substr(e + 2)) > 307) return false;
  std::string digits(number.substr(0, e));
  std::erase(digits, '.');
  const size_t first = digits.find_first_not_of("-0");
  return first == std::string::npos || digits.find_last_not_of('0') - first < kExcelDigits;
}

// Nothing for a moment that Excel has no number for.
std::optional<double> SerialOf(const arrow::Array& array, int64_t row, const Column& column) {
  const bool is_date = column.type == Type::kDate;
  const int64_t micros = is_date ? 0 : array.data()->GetValues<int64_t>(1)[row];
  if (micros % 1000 != 0) return std::nullopt;
  if (column.type == Type::kTime) return 1.0 * micros / kMicrosPerDay;
  // A cell has no zone, so it would be read back in the column's.
  if (!is_date && !column.zone.empty() && column.zone != "UTC") return std::nullopt;
  const int64_t days =
      is_date ? array.data()->GetValues<int32_t>(1)[row] : FloorDivide(micros, kMicrosPerDay);
  const int64_t serial = days + kSerialOf1970;
  if (serial < kFirstTrueSerial || serial >= kSerialOfYear10000) return std::nullopt;
  return serial + (is_date ? 0 : 1.0 * (micros - days * kMicrosPerDay) / kMicrosPerDay);
}

void AppendNumber(std::string_view name, int style, std::string_view number, std::string& out) {
  out += fmt::format(R"(<c r="{}" s="{}"><v>{}</v></c>)", name, style, number);
}

void AppendEscaped(std::string_view text, std::string& out) {
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto c = static_cast<unsigned char>(text.front());
    if (c == '&' || c == '<' || c == '>') {
      out += c == '&' ? "&amp;" : (c == '<' ? "&lt;" : "&gt;");
    } else if ((c < ' ' && c != '\t' && c != '\n') ||
               (text.starts_with("_x") && text.size() > 6 && (text[6] == '_' || text[6] < ' '))) {
      out += fmt::format("_x{:04X}_", c);
    } else if (text.starts_with("\xef\xbf\xbe") || text.starts_with("\xef\xbf\xbf")) {
      out += text[2] == '\xbe' ? "_xFFFE_" : "_xFFFF_";
      text.remove_prefix(2);
    } else {
      out += text.front();
    }
  }
}

}  // namespace

std::string XlsxStyles() {
  std::string formats;
  std::string styles = R"(<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>)";
  for (int style = kDay; style <= kWhole + kExcelDecimalPlaces; ++style) {
    std::string code(style < kWhole ? kFormatCodes[style] : "0");
    if (style > kWhole) code.append(".").append(style - kWhole, '0');
    const int id = kFirstCustomFormat + style;
    formats += fmt::format(R"(<numFmt numFmtId="{}" formatCode="{}"/>)", id, code);
    styles += fmt::format(
        R"(<xf numFmtId="{}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>)",
        id);
  }
  return fmt::format(
      R"(<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">)"
      R"(<numFmts>{}</numFmts><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>)"
      R"(<fills><fill><patternFill patternType="none"/></fill>)"
      R"(<fill><patternFill patternType="gray125"/></fill></fills>)"
      R"(<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>)"
      R"(<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>)"
      R"(<cellXfs>{}</cellXfs>)"
      R"(<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)",
      formats, styles);
}

void AppendXlsxText(std::string_view name, std::string_view text, std::string& out) {
  if (text.size() > kExcelCellLength &&
      simdutf::utf16_length_from_utf8(text.data(), text.size()) > kExcelCellLength) {
    throw Refusal("too_large_for_xlsx",
                  fmt::format("Cell {} would have more than the {} characters that Excel allows.",
                              name, Grouped(kExcelCellLength)),
                  "Export as CSV or Parquet instead.");
  }
  out += fmt::format(R"(<c r="{}" t="inlineStr"><is><t xml:space="preserve">)", name);
  AppendEscaped(text, out);
  out += "</t></is></c>";
}

void AppendXlsxCell(std::string_view name, const arrow::Array& array, int64_t row,
                    const Column& column, std::string& out) {
  if (array.IsNull(row)) return;
  const Type& type = column.type;
  if (type == Type::kDate || type == Type::kTime || type == Type::kTimestamp) {
    if (const std::optional<double> serial = SerialOf(array, row, column)) {
      const Style style = type == Type::kDate ? kDay : (type == Type::kTime ? kClock : kMoment);
      return AppendNumber(name, style, fmt::to_string(*serial), out);
    }
  }
  const std::string text = CellText(array, row, type);
  if (type == Type::kBool) {
    out += fmt::format(R"(<c r="{}" t="b"><v>{:d}</v></c>)", name, text == "true");
  } else if (type.is_number() && type.scale() <= kExcelDecimalPlaces && ExcelKeeps(text)) {
    AppendNumber(name, type.is_float() ? kGeneral : kWhole + type.scale(), text, out);
  } else {
    AppendXlsxText(name, text, out);
  }
}

}  // namespace varve::formats
