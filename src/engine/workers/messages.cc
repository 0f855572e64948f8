#include "engine/workers/messages.h"

#include <arrow/io/memory.h>
#include <arrow/ipc/dictionary.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/base64.h>
#include <fmt/format.h>

#include "base/text.h"
#include "engine/bucket_files.h"
#include "engine/parameters.h"
#include "storage/s3/aws.h"

namespace varve::engine {
namespace {

// JSON holds only UTF-8, and a hash key may be any bytes. So keys are in base64 here.
struct SentRequest {
  bool is_edit = false;
  std::string sql;
  Bindings bindings;
  Parameters parameters;

  // A worker starts with none, and is given these only once it has to read from a bucket.
  std::map<std::string, std::string> variables;

  void Fields(this auto& self, auto&& field) {
    field(self.is_edit, {"is_edit"});
    field(self.sql, {"sql"});
    field(self.bindings, {"bindings"});
    field(self.parameters, {"parameters"});
    field(self.variables, {"variables"});
  }
};

}  // namespace

std::string EncodeRequest(Request request) {
  CheckGivenParameters(request.parameters);
  SentRequest sent{.is_edit = request.is_edit,
                   .sql = std::move(request.sql),
                   .parameters = std::move(request.parameters)};
  if (ReadsFromBucket(request.bindings)) sent.variables = storage::AwsVariables();
  for (auto& [table, binding] : request.bindings) {
    if (auto& restriction = binding.restriction) {
      restriction->hash_key = arrow::util::base64_encode(restriction->hash_key);
    }
    sent.bindings[table] = std::move(binding);
  }
  return Encode(sent);
}

Request DecodeRequest(const Message& message) {
  auto sent = Decode<SentRequest>(message);
  for (const auto& [name, value] : sent.variables) setenv(name.c_str(), value.c_str(), 0);
  Request request{.is_edit = sent.is_edit,
                  .sql = std::move(sent.sql),
                  .parameters = std::move(sent.parameters)};
  for (auto& [table, binding] : sent.bindings) {
    if (auto& restriction = binding.restriction) {
      restriction->hash_key = arrow::util::base64_decode(restriction->hash_key);
    }
    request.bindings[table] = std::move(binding);
  }
  return request;
}

std::shared_ptr<arrow::Buffer> EncodeBatch(const Batch& batch) {
  int64_t bytes = 0;
  Check(arrow::ipc::GetRecordBatchSize(*batch, &bytes));
  CheckMessageSize(bytes);
  return Check(arrow::ipc::SerializeRecordBatch(*batch, arrow::ipc::IpcWriteOptions::Defaults()));
}

Batch DecodeBatch(const Message& message, const Columns& columns) {
  arrow::io::BufferReader input(message.body);
  const arrow::ipc::DictionaryMemo no_dictionaries;
  Batch batch = Check(arrow::ipc::ReadRecordBatch(ArrowSchema(columns), &no_dictionaries,
                                                  arrow::ipc::IpcReadOptions::Defaults(), &input));
  // A worker whose memory is corrupt must not make this process read out of bounds.
  Check(batch->ValidateFull());
  return batch;
}

Error QueryTooLarge(int64_t memory_mb) {
  return Refusal(
      "query_too_large",
      fmt::format("The query needs more than its {} MB of memory.", Grouped(memory_mb)),
      "Read fewer rows or columns, or make fewer groups. An admin can raise query_memory_mb.");
}

}  // namespace varve::engine
