// The writer of each format, among which MakeWriter chooses.
#pragma once

#include "formats/writer.h"

namespace varve::formats {

std::unique_ptr<Writer> MakeDelimitedWriter(const WriteOptions& options, Columns columns,
                                            ByteSink sink);
std::unique_ptr<Writer> MakeJsonWriter(Format format, Columns columns, ByteSink sink);
std::unique_ptr<Writer> MakeColumnarWriter(const WriteOptions& options, Columns columns,
                                           ByteSink sink);
std::unique_ptr<Writer> MakeXlsxWriter(Columns columns, ByteSink sink);

}  // namespace varve::formats
