#include "formats/xlsx/package.h"

#include <fmt/format.h>
#include <zip.h>

#include "base/limits.h"
#include "base/text.h"

namespace varve::formats {
namespace {

using namespace std::string_view_literals;

struct Archive {
  Input input;
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip{nullptr, zip_discard};
  uint64_t produced = 0;  // By all of its parts, since many may be the same bytes.
};

Error PasswordProtected(const Input& input) {
  return Refusal("encrypted_file", fmt::format("{} is protected by a password.", input.name),
                 "Open it, save a copy with no password, and load that.");
}

Error ZipRefusal(const Input& input, zip_error_t* error) {
  const int code = zip_error_code_zip(error);
  if (code == ZIP_ER_MEMORY) throw std::bad_alloc();
  if (code == ZIP_ER_NOPASSWD || code == ZIP_ER_ENCRNOTSUPP) return PasswordProtected(input);
  return DamagedWorkbook(input.name, Lower(zip_error_strerror(error)));
}

// The name of the stream that holds an encrypted workbook may lie anywhere in the file.
bool HoldsEncryptedPackage(const File& file) {
  constexpr std::string_view kName = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e"sv;
  std::string piece(limits::kMiB, '\0');
  for (uint64_t at = 0; at < file.Size(); at += piece.size() - kName.size()) {
    if (std::string_view(piece.data(), file.ReadAt(at, piece)).contains(kName)) return true;
  }
  return false;
}

Error NotAnArchive(const Input& input) {
  File file = File::Open(input.path);
  const std::string start = file.ReadAll(kOfficeBinarySignature.size());
  if (start == kOfficeBinarySignature) {
    if (HoldsEncryptedPackage(file)) return PasswordProtected(input);
    return Refusal("unsupported_format",
                   fmt::format("{} is in an old Office format such as .xls, which varve does not "
                               "read.",
                               input.name),
                   "Open it and save it as .xlsx or CSV.");
  }
  if (!start.starts_with("PK")) {
    return Refusal("unsupported_format", fmt::format("{} is not a workbook.", input.name),
                   "Leave out --format, and its format will be found.");
  }
  return Refusal("truncated_file",
                 fmt::format("{} is a workbook or zip archive that is truncated.", input.name),
                 "Copy or download it again.");
}

class Part : public ByteStream {
 public:
  Part(std::shared_ptr<Archive> archive, zip_uint64_t index)
      : archive_(std::move(archive)),
        file_(zip_fopen_index(archive_->zip.get(), index, 0), zip_fclose) {
    if (!file_ || zip_stat_index(archive_->zip.get(), index, 0, &status_) != 0) {
      throw ZipRefusal(archive_->input, zip_get_error(archive_->zip.get()));
    }
  }

  size_t Read(std::span<char> buffer) override {
    size_t filled = 0;
    while (filled < buffer.size()) {
      const int64_t size = zip_fread(file_.get(), &buffer[filled], buffer.size() - filled);
      if (size < 0) throw ZipRefusal(archive_->input, zip_file_get_error(file_.get()));
      if (size == 0) break;
      filled += size;
    }
    produced_ += filled;
    archive_->produced += filled;
    CheckExpansion(archive_->input.name, archive_->input.size, archive_->produced);
    return filled;
  }

  // As if this part were the whole file.
  uint64_t file_position() const override {
    if (produced_ >= status_.size) return archive_->input.size;
    return static_cast<uint64_t>(1.0 * produced_ / status_.size * archive_->input.size);
  }

 private:
  std::shared_ptr<Archive> archive_;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
  zip_stat_t status_{};
  uint64_t produced_ = 0;
};

}  // namespace

Package OpenPackage(const Input& input) {
  const auto archive = std::make_shared<Archive>(input);
  int code = ZIP_ER_OK;
  archive->zip.reset(zip_open(input.path.c_str(), ZIP_RDONLY, &code));
  if (code == ZIP_ER_MEMORY) throw std::bad_alloc();
  if (!archive->zip) throw NotAnArchive(input);
  return [archive](const std::string& path) -> std::unique_ptr<ByteStream> {
    const int64_t index = zip_name_locate(archive->zip.get(), path.c_str(), ZIP_FL_NOCASE);
    return index < 0 ? nullptr : std::make_unique<Part>(archive, index);
  };
}

Error DamagedWorkbook(std::string_view file, std::string_view why) {
  return Refusal("damaged_file", fmt::format("{} cannot be read as a workbook: {}.", file, why),
                 "Get a fresh copy, or open it and save it again.");
}

}  // namespace varve::formats
