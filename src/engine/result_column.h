// One column of an answer, from DuckDB's vectors to Arrow arrays of one of our types.
#pragma once

#include <memory>
#include <string>

#include "base/batch.h"

namespace duckdb {
class ClientContext;
struct LogicalType;
class Vector;
}  // namespace duckdb

namespace varve::engine {

// Whether it is, or is a list of, whole numbers that may not fit int64, as every sum of them is.
bool HoldsWideIntegers(const duckdb::LogicalType& type);
bool FitsInt64(const duckdb::Vector& vector, size_t rows);

class ResultColumn {
 public:
  // Wide integers come as decimal(38,0) if `wide`, and else as int64.
  ResultColumn(std::string name, const duckdb::LogicalType& type, bool wide);
  ResultColumn(ResultColumn&&) noexcept;
  ~ResultColumn();

  const Type& type() const { return type_; }

  // Gives about how many bytes that added. A value that the type cannot hold exactly is refused
  // with `query_failed`, and the hint names a cast.
  size_t Append(duckdb::ClientContext& context, duckdb::Vector& vector, size_t rows);

  // What was appended since the last call.
  Array Finish();

 private:
  std::string name_;
  Type type_;
  std::unique_ptr<arrow::ArrayBuilder> builder_;
};

}  // namespace varve::engine
