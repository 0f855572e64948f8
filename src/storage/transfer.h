// Reading objects and files of any size, without holding them whole.
#pragma once

#include <memory>
#include <string_view>

#include "storage/storage.h"

namespace varve::storage {

// Fails with `io_failed` if there is no such object.
std::shared_ptr<arrow::io::RandomAccessFile> RequireOpen(Storage& storage, std::string_view key);

uint64_t SizeOf(arrow::io::RandomAccessFile& file);

// Gives `sink` all of it, piece by piece.
void ReadThrough(arrow::io::RandomAccessFile& file, const Sink& sink);
void ReadThrough(const std::filesystem::path& path, const Sink& sink);

}  // namespace varve::storage
