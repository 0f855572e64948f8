// OpenIpcFile.
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>

#include <algorithm>

#include "formats/columnar/batch_file.h"

namespace varve::formats {
namespace {

// The file is mapped, so that a batch of any size takes no memory of its own unless it is
// compressed.
class IpcFile : public BatchFile {
 public:
  explicit IpcFile(const std::filesystem::path& path)
      : bytes_(Decoded(arrow::io::MemoryMappedFile::Open(path, arrow::io::FileMode::READ))) {
    arrow::ipc::IpcReadOptions options;
    options.use_threads = false;
    if (Decoded(bytes_->ReadAt(0, 6))->ToString() == "ARROW1") {
      file_ = Decoded(arrow::ipc::RecordBatchFileReader::Open(bytes_, options));
    } else {
      stream_ = Decoded(arrow::ipc::RecordBatchStreamReader::Open(bytes_, options));
    }
  }

  Batch Empty() override {
    const std::shared_ptr<arrow::Schema> schema = file_ ? file_->schema() : stream_->schema();
    std::vector<Array> arrays;
    for (const auto& field : schema->fields()) {
      arrays.push_back(Decoded(arrow::MakeArrayOfNull(field->type(), 0)));
    }
    return arrow::RecordBatch::Make(schema, 0, std::move(arrays));
  }

  Batch Next() override {
    while (!whole_ || given_ == whole_->num_rows()) {
      whole_ = ReadWhole();
      if (!whole_) return nullptr;
      // The offsets in a batch are the file's own, and might point anywhere.
      Decoded(whole_->ValidateFull());
      given_ = 0;
    }
    const int64_t rows = std::clamp<int64_t>(kBatchBytes / BytesPerRow(*whole_), 1, kBatchRows);
    Batch slice = whole_->Slice(given_, rows);
    given_ += slice->num_rows();
    return slice;
  }

  double progress() const override {
    if (stream_) return 1.0 * Decoded(bytes_->Tell()) / Decoded(bytes_->GetSize());
    if (!whole_) return 1;
    return (batches_read_ - 1 + 1.0 * given_ / whole_->num_rows()) / file_->num_record_batches();
  }

 private:
  Batch ReadWhole() {
    if (stream_) return Decoded(stream_->Next());
    if (batches_read_ == file_->num_record_batches()) return nullptr;
    return Decoded(file_->ReadRecordBatch(batches_read_++));
  }

  std::shared_ptr<arrow::io::MemoryMappedFile> bytes_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> file_;
  std::shared_ptr<arrow::ipc::RecordBatchStreamReader> stream_;
  int batches_read_ = 0;
  Batch whole_;
  int64_t given_ = 0;
};

}  // namespace

std::unique_ptr<BatchFile> OpenIpcFile(const std::filesystem::path& path) {
  return std::make_unique<IpcFile>(path);
}

}  // namespace varve::formats
