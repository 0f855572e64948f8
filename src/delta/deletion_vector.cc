#include "delta/deletion_vector.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <roaring/roaring64.h>
#include <zlib.h>

#include <span>

#include "base/batch.h"
#include "base/text.h"
#include "delta/paths.h"
#include "delta/refusals.h"

namespace varve::delta {
namespace {

constexpr std::string_view kMagic = "\xD1\xD3\x39\x64";  // 1681511377, little-endian.
constexpr std::string_view kFileFormat = "\x01";
constexpr std::string_view kZ85Digits =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
constexpr size_t kUuidDigits = 20;
constexpr int64_t kWordBytes = 4;

std::string Describe(const DeletionVector& vector) {
  return fmt::format("The deletion vector \"{}\"", Shorten(vector.path_or_inline));
}

// Five digits make four bytes.
std::string DecodeZ85(std::string_view digits, const DeletionVector& vector) {
  if (digits.size() % 5 != 0 || digits.find_first_not_of(kZ85Digits) != std::string_view::npos) {
    throw Damaged(Describe(vector), "is not Z85");
  }
  std::string bytes;
  for (; !digits.empty(); digits.remove_prefix(5)) {
    uint64_t word = 0;
    for (const char digit : digits.substr(0, 5)) word = word * 85 + kZ85Digits.find(digit);
    if (word > UINT32_MAX) throw Damaged(Describe(vector), "is not Z85");
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

uint32_t BigEndianWord(std::string_view bytes) {
  uint32_t word = 0;
  for (const char byte : bytes.substr(0, kWordBytes)) {
    word = word << 8U | static_cast<unsigned char>(byte);
  }
  return word;
}

// An optional folder, then a UUID in Z85.
std::string RelativePath(const DeletionVector& vector) {
  const std::string_view text = vector.path_or_inline;
  if (text.size() < kUuidDigits) throw Damaged(Describe(vector), "names no file");
  const std::string_view folder = text.substr(0, text.size() - kUuidDigits);
  const std::string uuid = DecodeZ85(text.substr(folder.size()), vector);
  const auto hex = [&](size_t first, size_t count) {
    return fmt::join(std::span(reinterpret_cast<const uint8_t*>(uuid.data()) + first, count), "");
  };
  return fmt::format("{}{}deletion_vector_{:02x}-{:02x}-{:02x}-{:02x}-{:02x}.bin", folder,
                     folder.empty() ? "" : "/", hex(0, 4), hex(4, 2), hex(6, 2), hex(8, 2),
                     hex(10, 6));
}

// In a file, a vector lies between its length and its checksum.
std::string ReadFromFile(const Table& table, const std::string& key, const DeletionVector& vector) {
  const std::string location = table.storage->Locate(key);
  const std::shared_ptr<arrow::io::RandomAccessFile> file = table.storage->Open(key);
  if (!file) throw Damaged(location, "is missing");
  const int64_t offset = vector.offset.value_or(std::ssize(kFileFormat));
  const int64_t size = vector.size_in_bytes;
  if (offset + size + 2 * kWordBytes > Check(file->GetSize())) {
    throw Damaged(location, "is cut short");
  }
  const std::string framed = Check(file->ReadAt(offset, size + 2 * kWordBytes))->ToString();
  if (Check(file->ReadAt(0, 1))->ToString() != kFileFormat || BigEndianWord(framed) != size ||
      std::ssize(framed) != size + 2 * kWordBytes) {
    throw Damaged(location, "does not hold the deletion vector that the log describes");
  }
  std::string bytes = framed.substr(kWordBytes, size);
  if (crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) !=
      BigEndianWord(std::string_view(framed).substr(kWordBytes + size))) {
    throw Damaged(location, "fails its checksum");
  }
  return bytes;
}

std::string ReadBytes(const Table& table, const DeletionVector& vector) {
  if (vector.storage_type == "u") {
    return ReadFromFile(table, KeyOf(table, RelativePath(vector)), vector);
  }
  if (vector.storage_type == "p") {
    return ReadFromFile(table, KeyOfLogged(table, vector.path_or_inline), vector);
  }
  if (vector.storage_type == "i") {
    return DecodeZ85(vector.path_or_inline, vector).substr(0, vector.size_in_bytes);
  }
  throw Unsupported("read", fmt::format("deletion vectors of the storage type \"{}\"",
                                        Shorten(vector.storage_type)));
}

}  // namespace

std::vector<int64_t> DecodeDeletionVector(std::string_view bytes, int64_t rows,
                                          std::string_view source) {
  if (!bytes.starts_with(kMagic)) throw Damaged(source, "is not a deletion vector");
  bytes.remove_prefix(kMagic.size());
  const std::unique_ptr<roaring64_bitmap_t, void (*)(roaring64_bitmap_t*)> bitmap(
      roaring64_bitmap_portable_deserialize_safe(bytes.data(), bytes.size()),
      roaring64_bitmap_free);
  const char* reason = nullptr;
  if (!bitmap || !roaring64_bitmap_internal_validate(bitmap.get(), &reason)) {
    throw Damaged(source, "has a malformed bitmap");
  }
  const uint64_t count = roaring64_bitmap_get_cardinality(bitmap.get());
  if (count == 0) return {};
  if (std::cmp_greater_equal(roaring64_bitmap_maximum(bitmap.get()), rows)) {
    throw Damaged(source, "deletes a row that its file does not have");
  }
  std::vector<int64_t> positions(count);
  roaring64_bitmap_to_uint64_array(bitmap.get(), reinterpret_cast<uint64_t*>(positions.data()));
  return positions;
}

std::vector<int64_t> ReadDeletionVector(const Table& table, const DeletionVector& vector,
                                        int64_t rows) {
  std::vector<int64_t> positions =
      DecodeDeletionVector(ReadBytes(table, vector), rows, Describe(vector));
  if (std::ssize(positions) != vector.cardinality) {
    throw Damaged(Describe(vector),
                  fmt::format("deletes {}, but the log says {}",
                              Counted(std::ssize(positions), "row"), Grouped(vector.cardinality)));
  }
  return positions;
}

}  // namespace varve::delta
