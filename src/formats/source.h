// One file split into records and cells, before any value has its column's type. Each format has
// a Source, and only the Reader uses them.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <optional>
#include "base/json.h"
#include "base/pipeline.h"
#include "formats/block.h"
#include "formats/input.h"
#include "formats/read_options.h"

namespace varve::formats {

// What the format itself says about a cell.
enum class CellKind : uint8_t {
  kBlank,     // An unquoted empty cell, a JSON null or an absent field.
  kBare,      // Unquoted in a text file. It could be anything.
  kQuoted,    // Quoted in a text file, or text in a workbook. Anything too, but "" is empty text.
  kString,    // A JSON string. It is inferred as text, a date or a time, never as a number.
  kNumber,    // From JSON or a workbook, spelled as in JSON.
  kBool,      // "true" or "false".
  kTemporal,  // A workbook's date, time of day or zoneless timestamp, in ISO 8601.
  kNested,    // A JSON array or object, as canonical JSON.
};

// Valid UTF-8, with quotes and escapes already taken out.
struct Cell {
  const char* data = nullptr;
  uint32_t size = 0;
  CellKind kind = CellKind::kBlank;

  std::string_view text() const { return {data, size}; }
};

// A field's values in one block: `cells`, or for a format with types of its own, `typed`.
struct RawField {
  std::string header;  // As the file spells it; a dotted path if nested. May be empty or repeated.
  std::vector<Cell> cells;
  Array typed;
  Type type;
  bool zoneless = false;      // Typed timestamps that are wall-clock times, held as if in UTC.
  std::vector<Fault> faults;  // Typed values that were lost on the way in.
};

struct RawBlock {
  std::vector<RawField> fields;  // In JSON, those that this block has. Otherwise always the same.
  std::vector<int64_t> lines;    // One for each record.
  std::vector<Fault> faults;     // Records that do not fit the file.
  uint64_t bytes = 0;
  std::shared_ptr<const void> storage;  // Keeps the cells' text alive.
  std::string_view text;                // Where most of that lies, if in one place.
};

// Gives the task that splits the next few megabytes, and an empty task at the end. Tasks run in
// parallel. A file with a header and no records gives one block with no lines.
using RawStream = std::move_only_function<Task<RawBlock>()>;

// What a source is told besides its file.
struct SourceContext {
  const ReadOptions& options;
  const Columns& known;  // Help to find the header, and say which nested fields are whole json.
  bool had_no_header = false;  // Whether the dataset's last text file or workbook had none.
};

// Holds no open file between streams, since a load may have thousands of sources.
class Source {
 public:
  virtual ~Source() = default;

  virtual Format format() const = 0;

  // How the file is read, keyed like the flags, and sentences on what a person might not expect.
  virtual Json detected() const = 0;
  virtual std::vector<std::string> notes() const = 0;

  // For a source that costs much to open, and whose fields all have types: a block of them with
  // no records. It is then opened only to be read.
  virtual std::optional<RawBlock> Declared() const { return std::nullopt; }

  // From the first record. May be called again. The source must outlive the stream and its tasks.
  virtual RawStream Open() const = 0;
};

}  // namespace varve::formats
