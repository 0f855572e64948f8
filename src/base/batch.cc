#include "base/batch.h"

#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/util.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/record_batch.h>

#include "base/error.h"

namespace varve {

void Check(const arrow::Status& status) {
  if (status.ok()) return;
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  throw MachineFailure(status.IsIOError() ? "io_failed" : "internal", status.message(),
                       "Check the disk and try again. If it happens again, please report it.");
}

std::shared_ptr<arrow::DataType> ArrowType(const Type& type) {
  switch (type.kind()) {
    case Type::kText:
    case Type::kJson:
      return arrow::utf8();
    case Type::kInt16:
      return arrow::int16();
    case Type::kInt32:
      return arrow::int32();
    case Type::kInt64:
      return arrow::int64();
    case Type::kFloat32:
      return arrow::float32();
    case Type::kFloat64:
      return arrow::float64();
    case Type::kDecimal:
      return arrow::decimal128(type.precision(), type.scale());
    case Type::kBool:
      return arrow::boolean();
    case Type::kDate:
      return arrow::date32();
    case Type::kTime:
      return arrow::time64(arrow::TimeUnit::MICRO);
    case Type::kTimestamp:
      return arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
    case Type::kList:
      return arrow::list(arrow::field("element", ArrowType(type.element())));
    case Type::kBinary:
      return arrow::binary();
  }
  std::unreachable();
}

std::shared_ptr<arrow::Schema> ArrowSchema(std::span<const Column> columns) {
  arrow::FieldVector fields;
  for (const Column& column : columns) {
    fields.push_back(arrow::field(column.name, ArrowType(column.type)));
  }
  return arrow::schema(std::move(fields));
}

Batch MakeBatch(std::span<const Column> columns, std::vector<Array> arrays, int64_t rows) {
  return arrow::RecordBatch::Make(ArrowSchema(columns), rows, std::move(arrays));
}

Array NullArray(const Type& type, int64_t rows) {
  return Check(arrow::MakeArrayOfNull(ArrowType(type), rows));
}

Array TextArray(std::span<const std::string> values) {
  arrow::StringBuilder builder;
  for (const std::string& value : values) Check(builder.Append(value));
  return Check(builder.Finish());
}

Batch TakeRows(const Batch& batch, std::span<const uint32_t> positions) {
  if (positions.empty()) return batch->Slice(0, 0);
  const arrow::UInt32Array indices(std::ssize(positions),
                                   arrow::Buffer::Wrap(positions.data(), positions.size()));
  return Check(arrow::compute::Take(arrow::Datum(batch), arrow::Datum(indices.data())))
      .record_batch();
}

}  // namespace varve
