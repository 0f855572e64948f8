#include "datasets/objects/blobs.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <sodium.h>

#include "base/cells.h"
#include "delta/data_file.h"
#include "delta/refusals.h"
#include "storage/transfer.h"

namespace varve::datasets {
namespace {

namespace fs = std::filesystem;

// Of what `fill` gives its sink.
std::string HashOf(const std::function<void(const storage::Sink&)>& fill) {
  crypto_hash_sha256_state state;
  crypto_hash_sha256_init(&state);
  fill([&](std::string_view bytes) {
    crypto_hash_sha256_update(&state, reinterpret_cast<const unsigned char*>(bytes.data()),
                              bytes.size());
  });
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256_final(&state, digest.data());
  std::array<char, 2 * crypto_hash_sha256_BYTES + 1> text{};
  return sodium_bin2hex(text.data(), text.size(), digest.data(), digest.size());
}

}  // namespace

std::string BlobFolder(const catalog::Entry& entry) { return "blobs/" + entry.id; }

std::string BlobKey(const catalog::Entry& entry, std::string_view sha256) {
  // Another engine could write anything into the table.
  Invariant(sha256.find_first_not_of("0123456789abcdef") == std::string::npos,
            "a hash is hexadecimal");
  return fmt::format("{}/{}", BlobFolder(entry), sha256);
}

std::string Sha256Of(const fs::path& file) {
  return HashOf([&](const storage::Sink& hash) { storage::ReadThrough(file, hash); });
}

std::string Sha256Of(storage::Storage& storage, std::string_view key) {
  return HashOf([&](const storage::Sink& hash) {
    storage::ReadThrough(*storage::RequireOpen(storage, key), hash);
  });
}

void StoreBlob(storage::Storage& storage, const catalog::Entry& entry, const formats::Input& input,
               const std::string& sha256) {
  const std::string key = BlobKey(entry, sha256);
  if (storage.Touch(key)) return;
  storage.PutStream(key, [&](const storage::Sink& store) {
    const std::string stored = HashOf([&](const storage::Sink& hash) {
      storage::ReadThrough(input.path, [&](std::string_view bytes) {
        hash(bytes);
        store(bytes);
      });
    });
    if (stored == sha256) return;
    throw Refusal("file_changed", fmt::format("{} changed while it was being stored.", input.name),
                  "Load it again when it is complete.");
  });
}

uint64_t CopyBlob(storage::Storage& from, storage::Storage& to, const catalog::Entry& entry,
                  const std::string& sha256) {
  const std::string key = BlobKey(entry, sha256);
  const auto blob = from.Open(key);
  if (!blob) throw delta::Damaged(from.Locate(key), "is missing");
  to.PutStream(key, [&](const storage::Sink& store) {
    const std::string found = HashOf([&](const storage::Sink& hash) {
      storage::ReadThrough(*blob, [&](std::string_view bytes) {
        hash(bytes);
        store(bytes);
      });
    });
    if (found != sha256) throw delta::Damaged(from.Locate(key), "is not what was stored");
  });
  return storage::SizeOf(*blob);
}

void CollectHashes(const delta::Table& table, const delta::DataFile& file,
                   std::set<std::string>& hashes) {
  const Columns column = {{.name = "sha256"}};
  delta::BatchStream batches = delta::ReadDataFile(table, file, column);
  while (const Batch batch = batches()) {
    const Array values = batch->column(0);
    for (int64_t row = 0; row < values->length(); ++row)
      hashes.insert(CellText(*values, row, Type::kText));
  }
}

}  // namespace varve::datasets
