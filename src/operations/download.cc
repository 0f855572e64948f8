#include "operations/download.h"

#include "base/file.h"
#include "base/limits.h"

namespace varve::operations {

Downloaded SendFile(const Context& context, const std::string& name,
                    const std::filesystem::path& path) {
  File file = File::Open(path);
  if (context.call.open_stream) {
    const ByteSink sink = context.call.open_stream({name, "application/octet-stream", file.Size()});
    std::string buffer(256 * limits::kKiB, '\0');
    while (const size_t size = file.Read(buffer)) sink({buffer.data(), size});
  }
  return {name, static_cast<int64_t>(file.Size())};
}

}  // namespace varve::operations
