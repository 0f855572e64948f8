#include "operations/download.h"

#include "storage/transfer.h"

namespace varve::operations {

Downloaded SendFile(const Context& context, const std::string& name,
                    arrow::io::RandomAccessFile& file) {
  const uint64_t size = storage::SizeOf(file);
  if (context.call.open_stream)
    storage::ReadThrough(file, context.call.open_stream({name, "application/octet-stream", size}));
  return {name, static_cast<int64_t>(size)};
}

}  // namespace varve::operations
