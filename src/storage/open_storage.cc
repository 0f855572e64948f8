#include "storage/open_storage.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "storage/folder_storage.h"
#include "storage/s3/s3_storage.h"

namespace varve::storage {

std::unique_ptr<Storage> OpenStorage(std::string_view place) {
  if (IsInBucket(place)) return std::make_unique<S3Storage>(place);
  if (!place.contains("://")) return std::make_unique<FolderStorage>(place);
  throw Refusal("bad_location",
                fmt::format("varve keeps no tables at an address that starts with {}://.",
                            Shorten(place.substr(0, place.find("://")))),
                "Give a folder, or s3://BUCKET/PREFIX.");
}

}  // namespace varve::storage
