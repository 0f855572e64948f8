// The zip archive in which a workbook keeps its parts.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"
#include "formats/byte_stream.h"

namespace varve::formats {

// Starts both the old .xls files and the wrapper around a password-protected workbook.
constexpr std::string_view kOfficeBinarySignature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

// Opens a part by its path, such as "xl/workbook.xml". Null if there is none. It and its streams
// are for one thread at a time.
using Package = std::function<std::unique_ptr<ByteStream>(const std::string&)>;

// Refuses a file that is no zip archive, saying what it is instead. Reading a part refuses it if
// it is damaged, needs a password or expands too far.
Package OpenPackage(const Input& input);

Error DamagedWorkbook(std::string_view file, std::string_view why);

}  // namespace varve::formats
