#include "datasets/objects/blobs.h"

#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <sodium.h>

#include "base/cells.h"
#include "base/limits.h"
#include "delta/data_file.h"

namespace varve::datasets {
namespace {

namespace fs = std::filesystem;

std::string HashWhileCopying(const fs::path& path, DraftFile* copy) {
  File file = File::Open(path);
  std::string buffer(limits::kMiB, '\0');
  crypto_hash_sha256_state state;
  crypto_hash_sha256_init(&state);
  while (const size_t size = file.Read(buffer)) {
    crypto_hash_sha256_update(&state, reinterpret_cast<const unsigned char*>(buffer.data()), size);
    if (copy != nullptr) copy->Write({buffer.data(), size});
  }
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

std::string Sha256Of(const fs::path& file) { return HashWhileCopying(file, nullptr); }

void StoreBlob(storage::Storage& storage, const catalog::Entry& entry, const formats::Input& input,
               const std::string& sha256) {
  const fs::path blob = storage.Locate(BlobKey(entry, sha256));
  std::error_code absent;
  fs::last_write_time(blob, fs::file_time_type::clock::now(), absent);
  if (!absent) return;
  MakeFolders(blob.parent_path());
  DraftFile draft(blob);
  if (HashWhileCopying(input.path, &draft) != sha256) {
    throw Refusal("file_changed", fmt::format("{} changed while it was being stored.", input.name),
                  "Load it again when it is complete.");
  }
  draft.Publish();
  SyncFolder(blob.parent_path());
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
