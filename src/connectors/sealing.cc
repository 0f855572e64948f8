#include "connectors/sealing.h"

#include <arrow/util/base64.h>
#include <sodium.h>

#include <array>
#include <cstdlib>
#include <filesystem>

#include "access/secrets.h"
#include "base/binding.h"
#include "base/error.h"
#include "base/file.h"
#include "base/file_lock.h"
#include "base/text.h"

namespace varve::connectors {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kKeyFile = "secret.key";

using Key = std::array<unsigned char, crypto_secretbox_KEYBYTES>;

unsigned char* BytesOf(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

void MakeKeyFile(const fs::path& path) {
  MakeFolders(path.parent_path() / "locks");
  const FileLock turn(path.parent_path() / "locks/secret-key");
  if (fs::exists(path)) return;
  const fs::path draft = path.string() + ".new";
  File file = File::Create(draft);
  fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write);
  file.Write(access::NewSecret() + "\n");
  file.Sync();
  fs::rename(draft, path);
  SyncFolder(path.parent_path());
}

// Whoever made it, and whether or not its maker was told so, all read the same one back.
std::string EstablishedPhrase(storage::Storage& storage) {
  if (storage.IsFolder()) {
    MakeKeyFile(storage.Locate(kKeyFile));
  } else if (!storage.Exists(kKeyFile)) {
    storage.PutIfAbsent(kKeyFile, access::NewSecret() + "\n");
  }
  if (std::optional<std::string> phrase = storage.Read(kKeyFile)) return *std::move(phrase);
  throw MachineFailure("storage_failed", "The key that seals secrets could not be stored.",
                       "Try again.");
}

Key KeyOf(storage::Storage& storage, bool may_make) {
  Invariant(sodium_init() >= 0, "libsodium starts");
  const char* const given = std::getenv("VARVE_SECRET_KEY");
  std::string phrase = given == nullptr ? "" : given;
  if (phrase.empty())
    phrase = may_make ? EstablishedPhrase(storage) : storage.Read(kKeyFile).value_or("");
  phrase = std::string(Trim(phrase));
  Key key{};
  crypto_generichash(key.data(), key.size(), BytesOf(phrase), phrase.size(), nullptr, 0);
  return key;
}

}  // namespace

std::string Seal(storage::Storage& storage, const Secrets& secrets) {
  if (secrets == Secrets()) return "";
  const Key key = KeyOf(storage, true);
  std::string plain = ToJson(secrets).Dump();
  std::string box(crypto_secretbox_NONCEBYTES + crypto_secretbox_MACBYTES + plain.size(), '\0');
  randombytes_buf(box.data(), crypto_secretbox_NONCEBYTES);
  crypto_secretbox_easy(BytesOf(box) + crypto_secretbox_NONCEBYTES, BytesOf(plain), plain.size(),
                        BytesOf(box), key.data());
  return arrow::util::base64_encode(box);
}

Secrets Unseal(storage::Storage& storage, const std::string& sealed) {
  if (sealed.empty()) return {};
  constexpr size_t kOverhead = crypto_secretbox_NONCEBYTES + crypto_secretbox_MACBYTES;
  std::string box = arrow::util::base64_decode(sealed);
  box.resize(std::max(box.size(), kOverhead));
  std::string plain(box.size() - kOverhead, '\0');
  if (crypto_secretbox_open_easy(BytesOf(plain), BytesOf(box) + crypto_secretbox_NONCEBYTES,
                                 box.size() - crypto_secretbox_NONCEBYTES, BytesOf(box),
                                 KeyOf(storage, false).data()) != 0) {
    throw Refusal("secret_key_changed", "The connection's secrets were sealed with another key.",
                  "Put back secret.key or VARVE_SECRET_KEY, or enter the secrets again.");
  }
  return FromJson<Secrets>(Json::Parse(plain, "A secret"), "A secret", UnknownFields::kIgnore);
}

}  // namespace varve::connectors
