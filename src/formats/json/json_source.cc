#include "formats/json/json_source.h"

#include <fmt/format.h>

#include <mutex>

#include "base/limits.h"
#include "base/text.h"
#include "formats/json/find_records.h"
#include "formats/json/parse_records.h"

namespace varve::formats {
namespace {

constexpr size_t kBlockBytes = 4 * limits::kMiB;

// Every field has a cell in every record, so this bounds a block of sparse records.
constexpr size_t kBlockRecords = 8192;

// Finds each record at a dotted path, passing through any arrays on the way.
class RecordWalker {
 public:
  RecordWalker(JsonScanner& scanner, const std::optional<std::string>& path)
      : scanner_(scanner), path_(path ? *path + "." : ""), found_(!path) {}

  // Leaves the scanner at the start of the next record, or gives false.
  bool Advance() {
    while (true) {
      if (matched_.empty()) {
        if (scanner_.Peek() == JsonScanner::kEnd) return false;
        if (Visit(0)) return true;
      } else if (!scanner_.NextItem()) {
        matched_.pop_back();
      } else if (scanner_.in_object()) {
        if (VisitMember(matched_.back())) return true;
      } else if (matched_.back() == path_.size() || Visit(matched_.back())) {
        return true;
      }
    }
  }

  bool found_path() const { return found_; }

 private:
  // Each gives whether the next value is a record, and otherwise enters it or skips it.
  bool VisitMember(size_t matched) {
    const std::string step = scanner_.ReadKey() + ".";
    if (path_.compare(matched, step.size(), step) == 0) return Visit(matched + step.size());
    scanner_.SkipValue();
    return false;
  }

  bool Visit(size_t matched) {
    const int first = scanner_.Peek();
    const bool arrived = matched == path_.size();
    found_ |= arrived;
    if (first == '[' || (first == '{' && !arrived)) {
      scanner_.Enter();
      matched_.push_back(matched);
      return false;
    }
    if (!arrived) scanner_.SkipValue();
    return arrived;
  }

  JsonScanner& scanner_;
  std::string path_;             // With a dot after each key.
  std::vector<size_t> matched_;  // For each open container, how much of the path leads to it.
  bool found_;
};

class JsonSource : public Source {
 public:
  JsonSource(const Input& input, const SourceContext& context, Format format)
      : input_(input),
        known_(context),
        format_(format),
        encoding_(FindEncoding(input, context.options.encoding)),
        path_(context.options.records) {
    JsonScanner scanner = Scan();
    if (scanner.Peek() == JsonScanner::kEnd) {
      throw Refusal("empty_file", fmt::format("{} is empty.", input.name),
                    "Check that it was saved or downloaded in full.");
    }
    if (scanner.Peek() == '[') format_ = Format::kJson;
    if (path_ || format == Format::kJsonLines || scanner.Peek() != '{') return;
    const RecordsPlace place = FindRecords(scanner, known_);
    if (place.many_objects) format_ = Format::kJsonLines;
    path_ = place.path;
    path_was_found_ = path_.has_value();
  }

  Format format() const override { return format_; }

  Json detected() const override {
    const std::string name = encoding();
    Json detected = Json::Object({{"encoding", name == kAsciiSoFar ? "utf-8" : name}});
    if (path_) detected.Set("records", *path_);
    return detected;
  }

  std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    if (const std::string name = encoding(); name != "utf-8" && name != kAsciiSoFar) {
      notes.push_back(fmt::format("{} was read as {}.", input_.name, name));
    }
    if (path_was_found_) {
      notes.push_back(fmt::format(
          "The records of {} are the list under \"{}\"; what lies outside it was not read.",
          input_.name, Shorten(*path_)));
    }
    return notes;
  }

  RawStream Open() const override {
    return [this, cursor = std::make_unique<Cursor>(*this)] { return NextTask(*cursor); };
  }

 private:
  struct Cursor {
    explicit Cursor(const JsonSource& source)
        : scanner(source.Scan()), walker(scanner, source.path_) {}

    JsonScanner scanner;
    RecordWalker walker;
    uint64_t position = 0;
    bool started = false;
  };

  std::string encoding() const {
    const std::lock_guard lock(encoding_mutex_);
    return encoding_;
  }

  JsonScanner Scan() const {
    const auto settle = [this](const std::string& name) {
      const std::lock_guard lock(encoding_mutex_);
      encoding_ = name;
    };
    return {input_.name, OpenText(input_, encoding(), settle)};
  }

  Task<RawBlock> NextTask(Cursor& cursor) const {
    RecordTexts records;
    while (records.text.size() < kBlockBytes && records.lines.size() < kBlockRecords &&
           cursor.walker.Advance()) {
      records.lines.push_back(cursor.scanner.line());
      cursor.scanner.AppendValue(records.text);
      records.ends.push_back(records.text.size());
    }
    if (!cursor.walker.found_path()) {
      throw Refusal("records_not_found",
                    fmt::format("{} has nothing at \"{}\".", input_.name, Shorten(*path_)),
                    "Give --records the keys that lead to the list, joined by dots, or leave it "
                    "out to have the list found.");
    }
    if (std::exchange(cursor.started, true) && records.lines.empty()) return nullptr;
    const uint64_t start = std::exchange(cursor.position, cursor.scanner.file_position());
    return [this, records = std::move(records), bytes = cursor.position - start] mutable {
      RawBlock block = ParseRecords(std::move(records), known_, input_.name);
      block.bytes = bytes;
      return block;
    };
  }

  Input input_;
  KnownFields known_;
  Format format_;
  mutable std::mutex encoding_mutex_;
  mutable std::string encoding_;  // A stream may be the first to learn it.
  std::optional<std::string> path_;
  bool path_was_found_ = false;
};

}  // namespace

std::unique_ptr<Source> OpenJson(const Input& input, const SourceContext& context, Format format) {
  return std::make_unique<JsonSource>(input, context, format);
}

}  // namespace varve::formats
