#include "formats/json/parse_records.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "base/limits.h"
#include "base/text.h"
#include "formats/json/scanner.h"
#include "formats/json/values.h"
#include "formats/json_text.h"

namespace varve::formats {
namespace {

namespace ondemand = simdjson::ondemand;

// Each nested field repeats its parents' keys, so their length needs a bound of its own.
constexpr size_t kPathBytes = 16 * limits::kKiB;

struct Storage {
  std::string records;
  std::deque<std::string> rewritten;  // Cells that are not spelled as in the file.
};

// A key at its place in the records.
struct Node {
  std::string key;
  std::string path;
  bool is_json = false;
  bool stays_whole = false;
  bool needs_escapes = false;
  std::optional<size_t> field;
  std::unordered_map<std::string_view, Node*> children;

  // Records mostly repeat the order of their keys, so these spare a look-up.
  Node* first_child = nullptr;
  Node* next_sibling = nullptr;
};

const char* Explain(simdjson::error_code code) {
  switch (code) {
    case simdjson::MEMALLOC:
      throw std::bad_alloc();
    case simdjson::STRING_ERROR:
      return "a string has an escape that is wrong, or is half of a pair";
    case simdjson::UNESCAPED_CHARS:
      return "a string holds a tab or another control character";
    default:
      return "a comma, colon, quote or bracket is missing or out of place";
  }
}

class RecordParser {
 public:
  RecordParser(RecordTexts& records, const KnownFields& known, std::string_view file)
      : known_(known), file_(file), block_{.lines = std::move(records.lines)} {
    storage_->records = std::move(records.text);
    storage_->records.append(simdjson::SIMDJSON_PADDING, ' ');
  }

  void Parse(uint32_t row, size_t begin, size_t end) {
    row_ = row;
    record_ = std::string_view(storage_->records).substr(begin, end - begin);
    if (!record_.starts_with('{')) return RejectRecord();
    ondemand::document document;
    const size_t readable = record_.size() + simdjson::SIMDJSON_PADDING;
    if (const auto code = parser_.iterate(record_, readable).get(document)) {
      throw BadJson(file_, block_.lines[row_], Explain(code));
    }
    try {
      ReadObject(document.get_object(), root_, 1);
      if (!document.at_end())
        throw BadJson(file_, LineOf(document), "something follows the record");
    } catch (const simdjson::simdjson_error& error) {
      throw BadJson(file_, LineOf(document), Explain(error.error()));
    } catch (const NotJson& error) {
      throw BadJson(file_, LineOf(document), error.reason);
    }
  }

  RawBlock Finish() && {
    // A null where other records have an object is no field of its own.
    std::erase_if(block_.fields, [&](const RawField& field) {
      const auto blank = [](const Cell& cell) { return cell.kind == CellKind::kBlank; };
      return std::ranges::all_of(field.cells, blank) &&
             (parents_.contains(field.header) || known_.HasFieldsUnder(field.header));
    });
    block_.storage = std::move(storage_);
    return std::move(block_);
  }

 private:
  // Gives whether the object had any field.
  bool ReadObject(ondemand::object object, Node& parent, size_t depth) {
    Node** expected = &parent.first_child;
    for (ondemand::field field : object) {
      if (*expected == nullptr || !Spells(field, **expected))
        *expected = &Child(parent, ReadKey(field));
      Node& node = **expected;
      expected = &node.next_sibling;
      ReadValue(field.value(), node, depth);
    }
    return expected != &parent.first_child;
  }

  bool Spells(ondemand::field& field, const Node& node) const {
    const std::string_view rest(field.key().raw(), std::to_address(record_.end()));
    return !node.needs_escapes && rest.size() > node.key.size() && rest[node.key.size()] == '"' &&
           rest.starts_with(node.key);
  }

  void ReadValue(JsonValue value, Node& node, size_t depth) {
    const char first = value.raw_json_token().front();
    if (first == '{' && !node.stays_whole) {
      if (!ReadObject(value.get_object(), node, depth + 1)) {
        Store(node, Keep("{}", CellKind::kNested));
      }
    } else if (first == '{' || first == '[' || (node.is_json && first != 'n')) {
      std::string json;
      AppendCanonical(value, NonFinite::kAccept, depth, json);
      Store(node, Keep(std::move(json), CellKind::kNested));
    } else {
      const Cell cell = ReadScalar(value, NonFinite::kAccept);
      const bool lasts = cell.data == nullptr || InRecord(cell.data);
      Store(node, lasts ? cell : Keep(std::string(cell.text()), cell.kind));
    }
  }

  Node& Child(Node& parent, std::string_view key) {
    if (const auto found = parent.children.find(key); found != parent.children.end()) {
      return *found->second;
    }
    if (parent.path.size() + key.size() > kPathBytes) {
      throw Refusal("cell_too_large",
                    fmt::format("A key on line {} of {} is over {} KiB long.", block_.lines[row_],
                                file_, kPathBytes / limits::kKiB),
                    "Shorten it.");
    }
    if (nodes_.size() > 4 * limits::kColumns) throw TooManyFields();
    Node& node = nodes_.emplace_back(std::string(key));
    node.path = &parent == &root_ ? node.key : parent.path + "." + node.key;
    node.is_json = known_.KindAt(node.path) == Type::kJson;
    node.stays_whole = known_.StaysWhole(node.path);
    node.needs_escapes = key.find_first_of("\"\\") != std::string_view::npos;
    parent.children.emplace(node.key, &node);
    if (&parent != &root_) parents_.insert(parent.path);
    return node;
  }

  // The key "a.b" and the key b within a share one field.
  size_t FieldFor(const std::string& path) {
    const auto [place, is_new] = fields_.emplace(path, block_.fields.size());
    if (is_new) {
      if (fields_.size() > limits::kColumns + 1) throw TooManyFields();
      block_.fields.push_back({.header = path, .cells = std::vector<Cell>(block_.lines.size())});
      rows_filled_.push_back(0);
    }
    return place->second;
  }

  [[gnu::always_inline]] void Store(Node& node, const Cell& cell) {
    if (!node.field) node.field = FieldFor(node.path);
    if (cell.size > limits::kCellBytes) throw TooLarge(node);
    Cell& stored = block_.fields[*node.field].cells[row_];
    if (std::exchange(rows_filled_[*node.field], row_ + 1) <= row_) {
      stored = cell;
    } else if (stored.kind != cell.kind || stored.text() != cell.text()) {
      AddFault(fmt::format("gives the field {} two different values", Shorten(node.path)));
    }
  }

  Cell Keep(std::string text, CellKind kind) {
    const std::string& kept = storage_->rewritten.emplace_back(std::move(text));
    return {.data = kept.data(), .size = static_cast<uint32_t>(kept.size()), .kind = kind};
  }

  void RejectRecord() {
    if (!CanonicalJson(record_)) {
      throw BadJson(file_, block_.lines[row_],
                    fmt::format("`{}` is not a record", Shorten(record_, 40)));
    }
    AddFault("is not a JSON object, as each record must be");
  }

  void AddFault(std::string detail) {
    if (!block_.faults.empty() && block_.faults.back().row == row_) return;
    block_.faults.push_back(
        {.row = row_, .value = std::string(record_), .rule = "shape", .detail = std::move(detail)});
  }

  bool InRecord(const char* at) const {
    return std::less_equal()(record_.data(), at) && std::less()(at, &record_.back() + 1);
  }

  int64_t LineOf(ondemand::document& document) const {
    const char* at = nullptr;
    if (document.current_location().get(at) != simdjson::SUCCESS || !InRecord(at)) {
      at = &record_.back();
    }
    return block_.lines[row_] + std::count(record_.data(), at, '\n');
  }

  Error TooLarge(const Node& node) const {
    return Refusal("cell_too_large",
                   fmt::format("The field {} on line {} of {} is over {} MiB.", Shorten(node.path),
                               block_.lines[row_], file_, limits::kCellBytes / limits::kMiB),
                   "If it is the list of records, name it with --records. Otherwise shorten it.");
  }

  Error TooManyFields() const {
    return Refusal("too_many_columns",
                   fmt::format("By line {}, {} has over {} different fields.", block_.lines[row_],
                               file_, Grouped(limits::kColumns)),
                   "If an object's keys are data, keep it whole with --type FIELD=json.");
  }

  const KnownFields& known_;
  std::string_view file_;
  RawBlock block_;
  std::shared_ptr<Storage> storage_ = std::make_shared<Storage>();
  ondemand::parser parser_;
  Node root_;
  std::deque<Node> nodes_;
  std::set<std::string> parents_;
  std::unordered_map<std::string, size_t> fields_;
  std::vector<uint32_t> rows_filled_;  // For each field, up to the last row that had it.
  uint32_t row_ = 0;
  std::string_view record_;
};

}  // namespace

RawBlock ParseRecords(RecordTexts records, const KnownFields& known, std::string_view file) {
  RecordParser parser(records, known, file);
  for (uint32_t row = 0; row < records.ends.size(); ++row) {
    parser.Parse(row, row == 0 ? 0 : records.ends[row - 1], records.ends[row]);
  }
  return std::move(parser).Finish();
}

}  // namespace varve::formats
