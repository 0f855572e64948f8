#include "formats/columnar/columnar_source.h"

#include <arrow/array/builder_binary.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/cells.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/byte_stream.h"
#include "formats/columnar/batch_file.h"
#include "formats/columnar/flat_fields.h"
#include "formats/columnar/parquet_footer.h"
#include "formats/known_fields.h"

namespace varve::formats {
namespace {

bool IsTimeOrTimestamp(const Type& type) { return type == Type::kTime || type == Type::kTimestamp; }

// Text can hold the nanoseconds and the years that were faults as times.
void SpellOut(RawField& field) {
  arrow::StringBuilder texts;
  auto fault = field.faults.begin();
  for (int64_t row = 0; row < field.typed->length(); ++row) {
    if (fault != field.faults.end() && fault->row == row) {
      Check(texts.Append((fault++)->value));
    } else if (field.typed->IsNull(row)) {
      Check(texts.AppendNull());
    } else {
      std::string text = CellText(*field.typed, row, field.type);
      if (field.zoneless) text.pop_back();
      Check(texts.Append(text));
    }
  }
  field = {.header = std::move(field.header), .typed = Check(texts.Finish()), .type = Type::kText};
}

class ColumnarSource : public Source {
 public:
  ColumnarSource(const Input& input, const SourceContext& context, Format format)
      : size_on_disk_(input.size), input_(Decompressed(input)), known_(context), format_(format) {
    if (format == Format::kParquet) CheckParquetFooter(input_);
    const Batch empty = Decoding([&] { return OpenFile()->Empty(); });
    const size_t columns = Split(*empty, 0).fields.size();
    if (columns == 0) {
      throw Refusal("empty_file", fmt::format("{} has no columns.", input.name),
                    "Check what wrote it.");
    }
    if (columns > limits::kColumns + 1) {
      throw Refusal("too_many_columns",
                    fmt::format("{} has {} columns, and the limit is {}.", input.name,
                                Grouped(columns), Grouped(limits::kColumns)),
                    "Leave some out, or keep a struct whole with --type FIELD=json.");
    }
  }

  Format format() const override { return format_; }
  Json detected() const override { return Json::Object(); }
  std::vector<std::string> notes() const override { return {}; }

  RawStream Open() const override {
    return [this, file = Decoding([&] { return OpenFile(); }), started = false, rows = int64_t{0},
            position = uint64_t{0}] mutable -> Task<RawBlock> {
      Batch batch = Decoding([&] { return file->Next(); });
      if (!std::exchange(started, true) && !batch) batch = file->Empty();
      if (!batch) return nullptr;
      const double progress = file->progress();
      const uint64_t start = position;
      position = progress > 0 && progress < 1 ? progress * size_on_disk_ : size_on_disk_;
      position = std::max(position, start);
      const int64_t rows_before = std::exchange(rows, rows + batch->num_rows());
      return [this, batch, rows_before, bytes = position - start] {
        RawBlock block = Split(*batch, rows_before);
        block.bytes = bytes;
        return block;
      };
    };
  }

 private:
  std::unique_ptr<BatchFile> OpenFile() const {
    return format_ == Format::kParquet ? OpenParquetFile(input_.path) : OpenIpcFile(input_.path);
  }

  RawBlock Split(const arrow::RecordBatch& batch, int64_t rows_before) const {
    RawBlock block{
        .fields = FlatFields(batch, [&](std::string_view path) { return known_.StaysWhole(path); }),
        .lines = std::vector<int64_t>(batch.num_rows())};
    std::iota(block.lines.begin(), block.lines.end(), rows_before + 1);
    for (RawField& field : block.fields) {
      if (!IsUtf8(field.header)) throw Damaged("a column's name is not UTF-8");
      if (!IsTimeOrTimestamp(field.type)) continue;
      const std::optional<Type::Kind> kind = known_.KindAt(field.header);
      if (kind == Type::kText) SpellOut(field);
      if (kind) continue;
      for (Fault& fault : field.faults) fault.flags = {"--type", field.header + "=text"};
    }
    return block;
  }

  template <class Step>
  std::invoke_result_t<Step> Decoding(Step step) const {
    try {
      return step();
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& failure) {
      throw Damaged(failure.what());
    }
  }

  Error Damaged(std::string_view why) const {
    why = Trim(why.substr(0, why.find('\n')));
    if (why.ends_with('.')) why.remove_suffix(1);
    return Refusal("damaged_file",
                   fmt::format("{} cannot be read as {}: {}.", input_.name,
                               format_ == Format::kParquet ? "Parquet" : "Arrow",
                               Shorten(RepairUtf8(why), 200)),
                   "It may be damaged or cut short. Get a fresh copy, or save it again.");
  }

  uint64_t size_on_disk_;
  Input input_;
  KnownFields known_;
  Format format_;
};

}  // namespace

std::unique_ptr<Source> OpenColumnar(const Input& input, const SourceContext& context,
                                     Format format) {
  return std::make_unique<ColumnarSource>(input, context, format);
}

}  // namespace varve::formats
