// Parquet and Arrow IPC.
#include <arrow/array/util.h>
#include <arrow/extension/json.h>
#include <arrow/io/interfaces.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/writer.h>

#include <exception>

#include "base/limits.h"
#include "formats/write/writers.h"

namespace varve::formats {
namespace {

// A row group is held in memory until it is complete.
constexpr int64_t kRowGroupBytes = 64 * limits::kMiB;

// Carries a sink's exception around Arrow, which expects none.
class SinkStream : public arrow::io::OutputStream {
 public:
  explicit SinkStream(ByteSink sink) : sink_(std::move(sink)) {}

  using arrow::io::OutputStream::Write;
  arrow::Status Write(const void* data, int64_t size) override {
    try {
      if (!failure_ && !closed_) sink_({static_cast<const char*>(data), static_cast<size_t>(size)});
    } catch (...) {
      failure_ = std::current_exception();
    }
    position_ += size;
    return arrow::Status::OK();
  }

  arrow::Status Close() override {
    closed_ = true;
    return arrow::Status::OK();
  }

  arrow::Result<int64_t> Tell() const override { return position_; }
  bool closed() const override { return closed_; }

  void RethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  ByteSink sink_;
  std::exception_ptr failure_;
  int64_t position_ = 0;
  bool closed_ = false;
};

// Like ArrowType, but json is marked as such.
std::shared_ptr<arrow::DataType> MarkedType(const Type& type) {
  if (type == Type::kJson) return arrow::extension::json();
  if (type.kind() != Type::kList) return ArrowType(type);
  return arrow::list(arrow::field("element", MarkedType(type.element())));
}

std::shared_ptr<arrow::ArrayData> Marked(const arrow::ArrayData& data, const Type& type) {
  std::shared_ptr<arrow::ArrayData> marked = data.Copy();
  marked->type = MarkedType(type);
  for (auto& items : marked->child_data) items = Marked(*items, type.element());
  return marked;
}

class ColumnarWriter : public Writer {
 public:
  ColumnarWriter(const WriteOptions& options, Columns columns, ByteSink sink)
      : columns_(std::move(columns)), stream_(std::make_shared<SinkStream>(std::move(sink))) {
    arrow::FieldVector fields;
    for (const Column& column : columns_) {
      fields.push_back(arrow::field(column.name, MarkedType(column.type)));
    }
    schema_ = arrow::schema(std::move(fields));
    if (options.format == Format::kArrow) {
      ipc_ = Check(options.as_stream ? arrow::ipc::MakeStreamWriter(stream_, schema_)
                                     : arrow::ipc::MakeFileWriter(stream_, schema_));
      return;
    }
    parquet::WriterProperties::Builder properties;
    properties.compression(arrow::Compression::SNAPPY)->enable_page_checksum();
    parquet_ = Check(parquet::arrow::FileWriter::Open(*schema_, arrow::default_memory_pool(),
                                                      stream_, properties.build()));
  }

  // Parquet's writer would finish the file as it goes, and make a part look like the whole.
  ~ColumnarWriter() override { static_cast<void>(stream_->Close()); }

  void Write(const Batch& batch) override {
    if (batch->num_rows() == 0) return;
    std::vector<Array> arrays;
    arrays.reserve(columns_.size());
    for (int i = 0; i < std::ssize(columns_); ++i) {
      arrays.push_back(arrow::MakeArray(Marked(*batch->column_data(i), columns_[i].type)));
    }
    const Batch marked = arrow::RecordBatch::Make(schema_, batch->num_rows(), std::move(arrays));
    if (parquet_ && group_bytes_ >= kRowGroupBytes) {
      Check(parquet_->NewBufferedRowGroup());
      group_bytes_ = 0;
    }
    group_bytes_ += Check(arrow::util::ReferencedBufferSize(*batch));
    Check(parquet_ ? parquet_->WriteRecordBatch(*marked) : ipc_->WriteRecordBatch(*marked));
    stream_->RethrowFailure();
  }

  void Finish() override {
    Check(parquet_ ? parquet_->Close() : ipc_->Close());
    stream_->RethrowFailure();
  }

 private:
  Columns columns_;
  std::shared_ptr<SinkStream> stream_;
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<parquet::arrow::FileWriter> parquet_;
  std::shared_ptr<arrow::ipc::RecordBatchWriter> ipc_;
  int64_t group_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Writer> MakeColumnarWriter(const WriteOptions& options, Columns columns,
                                           ByteSink sink) {
  return std::make_unique<ColumnarWriter>(options, std::move(columns), std::move(sink));
}

}  // namespace varve::formats
