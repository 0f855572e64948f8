#include "formats/json/given_records.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace varve::formats {
namespace {

class GivenSource : public Source {
 public:
  GivenSource(std::function<RecordsStream()> open, const SourceContext& context)
      : open_(std::move(open)), known_(context) {}

  Format format() const override { return Format::kJsonLines; }
  Json detected() const override { return Json::Object(); }
  std::vector<std::string> notes() const override { return {}; }

  RawStream Open() const override {
    return [this, next = open_(), started = false] mutable -> Task<RawBlock> {
      std::optional<RecordTexts> records = next();
      if (std::exchange(started, true) && !records) return nullptr;
      return
          [this, records = std::move(records).value_or(RecordTexts())] { return Parse(records); };
    };
  }

 private:
  RawBlock Parse(const RecordTexts& records) const {
    try {
      if (IsUtf8(records.text)) return ParseRecords(records, known_, kName);
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;
    }
    return ParseEachFirst(records);
  }

  RawBlock ParseEachFirst(const RecordTexts& records) const {
    RecordTexts sound{.lines = records.lines};
    std::vector<Fault> faults;
    for (uint32_t row = 0; row < records.ends.size(); ++row) {
      const size_t start = row == 0 ? 0 : records.ends[row - 1];
      std::string text = records.text.substr(start, records.ends[row] - start);
      if (std::string why = WhyUnreadable(text); !why.empty()) {
        faults.push_back(
            {.row = row, .value = RepairUtf8(text), .rule = "shape", .detail = std::move(why)});
        text = "{}";
      }
      sound.ends.push_back(sound.text.append(text).size());
    }
    RawBlock block = ParseRecords(std::move(sound), known_, kName);
    std::ranges::move(faults, std::back_inserter(block.faults));
    std::ranges::stable_sort(block.faults, {}, &Fault::row);
    return block;
  }

  std::string WhyUnreadable(const std::string& text) const {
    if (!IsUtf8(text)) return "is not UTF-8";
    try {
      ParseRecords({text, {text.size()}, {1}}, known_, kName);
      return "";
    } catch (const Error& error) {
      if (error.blame == Blame::kMachine) throw;
      return error.code == "bad_json" ? "is not valid JSON" : "is past a limit: " + error.code;
    }
  }

  static constexpr std::string_view kName = "the batch";

  std::function<RecordsStream()> open_;
  KnownFields known_;
};

}  // namespace

Input GivenRecords(std::string name, std::function<RecordsStream()> open) {
  return {.name = std::move(name), .open = [open = std::move(open)](const SourceContext& context) {
            return std::make_unique<GivenSource>(open, context);
          }};
}

}  // namespace varve::formats
