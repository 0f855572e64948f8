#include "formats/columnar/parquet_footer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/limits.h"

namespace varve::formats {
namespace {

// The footer is in Thrift's compact protocol, which numbers its types so.
enum Wire : uint8_t {
  kStop,
  kTrue,
  kFalse,
  kByte,
  kI16,
  kI32,
  kI64,
  kDouble,
  kBinary,
  kList,
  kSet,
  kMap,
  kStruct
};

constexpr int64_t kSchemaField = 2;      // Of FileMetaData.
constexpr int64_t kChildCountField = 5;  // Of SchemaElement.
constexpr int kThriftDepth = 64;

class FooterWalker {
 public:
  FooterWalker(std::string_view file, std::string_view footer) : file_(file), rest_(footer) {}

  void Walk() {
    ForEachField([&](int64_t id, Wire type) {
      if (id == kSchemaField && type == kList) return WalkSchema();
      SkipField(type, 0);
    });
  }

 private:
  // The schema is a tree, listed depth first.
  void WalkSchema() {
    std::vector<int64_t> children_left;
    for (uint64_t count = ListHeader().first; count > 0; --count) {
      int64_t children = 0;
      ForEachField([&](int64_t id, Wire type) {
        if (id != kChildCountField || type != kI32) return SkipField(type, 0);
        children = Signed(static_cast<uint32_t>(Varint()));
      });
      while (!children_left.empty() && children_left.back() == 0) children_left.pop_back();
      if (!children_left.empty()) --children_left.back();
      if (children > 0) children_left.push_back(children);
      if (children_left.size() > limits::kJsonDepth) {
        throw Refusal("nested_too_deeply",
                      fmt::format("{} has columns that are nested over {} levels deep.", file_,
                                  limits::kJsonDepth),
                      "Flatten them.");
      }
    }
  }

  void ForEachField(const std::function<void(int64_t, Wire)>& read) {
    int16_t id = 0;
    for (uint8_t header = Byte(); TypeIn(header) != kStop; header = Byte()) {
      const int step = header >> 4U;
      id = static_cast<int16_t>(step != 0 ? id + step : Signed(static_cast<uint32_t>(Varint())));
      read(id, TypeIn(header));
    }
  }

  // A field's header is all there is of a boolean.
  void SkipField(Wire type, int depth) {
    if (type != kTrue && type != kFalse) Skip(type, depth);
  }

  void Skip(Wire type, int depth) {
    if (depth > kThriftDepth) throw Damaged();
    if (type == kTrue || type == kFalse || type == kByte) {
      Byte();
    } else if (type == kI16 || type == kI32 || type == kI64) {
      Varint();
    } else if (type == kDouble || type == kBinary) {
      Take(type == kDouble ? sizeof(double) : Varint());
    } else if (type == kList || type == kSet) {
      for (auto [count, item] = ListHeader(); count > 0; --count) Skip(item, depth + 1);
    } else if (type == kStruct) {
      ForEachField([&](int64_t, Wire field) { SkipField(field, depth + 1); });
    } else {
      throw Damaged();  // Parquet has no maps in its footer.
    }
  }

  std::pair<uint64_t, Wire> ListHeader() {
    constexpr uint64_t kCountFollows = 15;
    const uint8_t header = Byte();
    const uint64_t count = header >> 4U;
    return {count == kCountFollows ? Varint() : count, TypeIn(header)};
  }

  uint64_t Varint() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const uint64_t byte = Byte();
      value |= (byte & 0x7FU) << shift;
      if (byte < 0x80) return value;
    }
    throw Damaged();
  }

  static int64_t Signed(uint32_t zigzag) { return int64_t{zigzag >> 1U} ^ -int64_t{zigzag & 1U}; }
  static Wire TypeIn(uint8_t header) { return static_cast<Wire>(header & 0x0FU); }
  uint8_t Byte() { return Take(1).front(); }

  std::string_view Take(uint64_t size) {
    if (size > rest_.size()) throw Damaged();
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  Error Damaged() const {
    return Refusal("damaged_file",
                   fmt::format("{} cannot be read as Parquet: its footer is damaged.", file_),
                   "Get a fresh copy, or save it again.");
  }

  std::string_view file_;
  std::string_view rest_;
};

std::string BytesAt(const File& file, uint64_t offset, size_t size) {
  std::string bytes(size, '\0');
  file.ReadAt(offset, bytes);
  return bytes;
}

}  // namespace

void CheckParquetFooter(const Input& input) {
  constexpr size_t kTailBytes = 8;  // The footer's size, and the signature again.
  const File file = File::Open(input.path);
  const uint64_t footer_end = input.size - std::min<uint64_t>(input.size, kTailBytes);
  const std::string tail = BytesAt(file, footer_end, kTailBytes);
  if (tail.ends_with("PARE")) {
    throw Refusal("encrypted_file", fmt::format("{} is encrypted Parquet.", input.name),
                  "Save a copy without encryption, and load that.");
  }
  if (!tail.ends_with("PAR1")) {
    if (BytesAt(file, 0, 4) != "PAR1") {
      throw Refusal("damaged_file", fmt::format("{} is not a Parquet file.", input.name),
                    "Get a fresh copy, or say what it is with --format.");
    }
    throw Refusal(
        "truncated_file",
        fmt::format("{} is truncated: it starts as Parquet but has no footer.", input.name),
        "Copy it again, or wait until it has been written.");
  }
  uint32_t size = 0;
  std::memcpy(&size, tail.data(), sizeof(size));
  if (size > footer_end) size = 0;
  FooterWalker(input.name, BytesAt(file, footer_end - size, size)).Walk();
}

}  // namespace varve::formats
