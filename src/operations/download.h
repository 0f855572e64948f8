// Giving a stored file to the caller.
#pragma once

#include <string>

#include "operations/context.h"

namespace varve::operations {

struct Downloaded {
  std::string name;
  int64_t bytes = 0;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The file."});
    field(self.bytes, {"bytes", "Its size."});
  }
};

// As plain bytes, which no browser runs, whatever they are.
Downloaded SendFile(const Context& context, const std::string& name,
                    arrow::io::RandomAccessFile& file);

}  // namespace varve::operations
