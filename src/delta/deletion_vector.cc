#include "delta/deletion_vector.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <roaring/roaring64.h>
#include <zlib.h>

#include <span>

#include <charconv>
#include "base/batch.h"
#include "base/text.h"
#include "delta/data_file.h"
#include "delta/paths.h"
#include "delta/refusals.h"
#include "delta/statistics_json.h"

namespace varve::delta {
namespace {

constexpr std::string_view kMagic = "\xD1\xD3\x39\x64";  // 1681511377, little-endian.
constexpr std::string_view kFileFormat = "\x01";
constexpr std::string_view kZ85Digits =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
constexpr size_t kUuidDigits = 20;
constexpr int64_t kWordBytes = 4;

using Bitmap = std::unique_ptr<roaring64_bitmap_t, void (*)(roaring64_bitmap_t*)>;

void AppendBigEndian(uint64_t word, std::string& bytes) {
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(word >> shift);
}

uint32_t Crc32(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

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
    AppendBigEndian(word, bytes);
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

// Pads to whole words.
std::string EncodeZ85(std::string bytes) {
  bytes.resize((bytes.size() + kWordBytes - 1) / kWordBytes * kWordBytes);
  std::string digits;
  for (size_t at = 0; at < bytes.size(); at += kWordBytes) {
    const uint32_t word = BigEndianWord(std::string_view(bytes).substr(at));
    for (uint32_t unit = 85U * 85 * 85 * 85; unit > 0; unit /= 85) {
      digits += kZ85Digits[word / unit % 85];
    }
  }
  return digits;
}

std::string BytesOfUuid(std::string uuid) {
  std::erase(uuid, '-');
  std::string bytes;
  for (size_t at = 0; at < uuid.size(); at += 2) {
    uint8_t byte = 0;
    std::from_chars(uuid.data() + at, uuid.data() + at + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string EncodePositions(std::span<const int64_t> positions) {
  const Bitmap bitmap(roaring64_bitmap_of_ptr(positions.size(),
                                              reinterpret_cast<const uint64_t*>(positions.data())),
                      roaring64_bitmap_free);
  roaring64_bitmap_run_optimize(bitmap.get());
  std::string bytes(kMagic);
  bytes.resize(kMagic.size() + roaring64_bitmap_portable_size_in_bytes(bitmap.get()));
  roaring64_bitmap_portable_serialize(bitmap.get(), bytes.data() + kMagic.size());
  return bytes;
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
  if (Crc32(bytes) != BigEndianWord(std::string_view(framed).substr(kWordBytes + size))) {
    throw Damaged(location, "fails its checksum");
  }
  return bytes;
}

std::optional<std::string> KeyOfVector(const Table& table, const DeletionVector& vector) {
  if (vector.storage_type == "u") return KeyOf(table, RelativePath(vector));
  if (vector.storage_type == "p") return KeyOfLogged(table, vector.path_or_inline);
  return std::nullopt;
}

std::string ReadBytes(const Table& table, const DeletionVector& vector) {
  if (const auto key = KeyOfVector(table, vector)) return ReadFromFile(table, *key, vector);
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
  const Bitmap bitmap(roaring64_bitmap_portable_deserialize_safe(bytes.data(), bytes.size()),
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

DataFile WithDeletedRows(const Table& table, DataFile file, std::span<const int64_t> positions) {
  file.deletion_vector.reset();
  Json statistics = StatisticsOf(file);
  if (statistics.kind() != Json::Kind::kObject) statistics = Json::Object();
  statistics.Set("numRecords", CountRows(table, file));
  statistics.Set("tightBounds", false);  // A deleted row may have held a bound.
  file.stats = statistics.Dump();
  const std::string bytes = EncodePositions(positions);
  file.deletion_vector = {.storage_type = "i",
                          .path_or_inline = EncodeZ85(bytes),
                          .size_in_bytes = std::ssize(bytes),
                          .cardinality = std::ssize(positions)};
  return file;
}

bool HasInlineVector(const DataFile& file) {
  return file.deletion_vector && file.deletion_vector->storage_type == "i";
}

void StoreVectors(const Table& table, std::string_view uuid, std::span<DataFile> files) {
  std::string stored(kFileFormat);
  for (DataFile& file : files) {
    if (!file.deletion_vector || !HasInlineVector(file)) continue;
    DeletionVector& vector = *file.deletion_vector;
    const std::string bytes = ReadBytes(table, vector);
    vector.storage_type = "u";
    vector.path_or_inline = EncodeZ85(BytesOfUuid(std::string(uuid)));
    vector.offset = std::ssize(stored);
    AppendBigEndian(bytes.size(), stored);
    stored += bytes;
    AppendBigEndian(Crc32(bytes), stored);
  }
  table.storage->Put(KeyOf(table, VectorFileName(uuid)), stored);
}

std::string VectorFileName(std::string_view uuid) {
  return fmt::format("deletion_vector_{}.bin", uuid);
}

bool IsVectorFileName(std::string_view name) {
  return name.starts_with("deletion_vector_") && name.ends_with(".bin");
}

std::optional<std::string> VectorKey(const Table& table, const DataFile& file) {
  return file.deletion_vector ? KeyOfVector(table, *file.deletion_vector) : std::nullopt;
}

}  // namespace varve::delta
