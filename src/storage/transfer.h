// What is done with objects in one way in a folder, and in another in a bucket.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "storage/storage.h"

namespace varve::storage {

using Sink = std::function<void(std::string_view)>;

// As Storage::Put, for what `fill` gives its sink, which is never held whole. If `fill` throws,
// nothing is stored.
void PutStream(Storage& storage, std::string_view key,
               const std::function<void(const Sink&)>& fill);

// Fails with `io_failed` if there is no such object.
std::shared_ptr<arrow::io::RandomAccessFile> RequireOpen(Storage& storage, std::string_view key);

uint64_t SizeOf(arrow::io::RandomAccessFile& file);

// Gives `sink` all of it, piece by piece.
void ReadThrough(arrow::io::RandomAccessFile& file, const Sink& sink);
void ReadThrough(const std::filesystem::path& path, const Sink& sink);

// The keys ascend. A bucket is asked once, and lists what lies between them.
bool AnyExists(Storage& storage, std::span<const std::string> keys);

}  // namespace varve::storage
